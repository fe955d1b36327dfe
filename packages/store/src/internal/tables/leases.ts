import type { Tables } from "./Tables.js"

export const leases: Tables = ({ int }) => [
  `CREATE TABLE leases (
    id TEXT PRIMARY KEY,
    machine TEXT NOT NULL,
    pid ${int} NOT NULL,
    expires_at ${int} NOT NULL
  )`
]
