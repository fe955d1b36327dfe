import type { Tables } from "./Tables.js"

/** One row for each process, with the health of all its upstream servers as JSON. */
export const upstreams: Tables = ({ int }) => [
  `CREATE TABLE upstreams (
    owner TEXT PRIMARY KEY,
    pid ${int} NOT NULL,
    servers TEXT NOT NULL,
    updated_at ${int} NOT NULL
  )`
]
