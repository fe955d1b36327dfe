import type { Tables } from "./Tables.js"

export const jobs: Tables = ({ int, serial }) => [
  // `saved` comes last, so that reading a job does not read past a prompt.
  `CREATE TABLE jobs (
    position ${serial},
    id TEXT NOT NULL UNIQUE,
    principal TEXT NOT NULL,
    join_key TEXT NOT NULL,
    expires_at ${int} NOT NULL,
    job TEXT NOT NULL,
    saved TEXT
  )`,
  "CREATE INDEX jobs_by_key ON jobs (principal, join_key)"
]
