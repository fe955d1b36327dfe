import type { Tables } from "./Tables.js"

export const signals: Tables = ({ int, serial }) => [
  `CREATE TABLE signals (
    id ${serial},
    topic TEXT NOT NULL,
    owner TEXT,
    payload TEXT NOT NULL,
    created_at ${int} NOT NULL
  )`
]
