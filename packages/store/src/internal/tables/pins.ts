import type { Tables } from "./Tables.js"

/** Each version of a tool that a person has accepted, and for each tool the one version that waits, if any. */
export const pins: Tables = ({ int }) => [
  `CREATE TABLE pins (
    digest TEXT PRIMARY KEY,
    server TEXT NOT NULL,
    tool TEXT NOT NULL,
    definition TEXT NOT NULL,
    seen_at ${int} NOT NULL,
    accepted_at ${int},
    accepted_by TEXT
  )`,
  "CREATE INDEX pins_by_server ON pins (server)"
]
