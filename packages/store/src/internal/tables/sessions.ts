import type { Tables } from "./Tables.js"

export const sessions: Tables = ({ int, serial }) => [
  `CREATE TABLE sessions (
    position ${serial},
    id TEXT NOT NULL UNIQUE,
    principal TEXT NOT NULL,
    owner TEXT,
    details TEXT NOT NULL,
    created_at ${int} NOT NULL,
    last_active_at ${int} NOT NULL,
    expires_at ${int} NOT NULL
  )`,
  "CREATE INDEX sessions_by_expiry ON sessions (expires_at)"
]
