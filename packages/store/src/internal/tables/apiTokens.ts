import type { Tables } from "./Tables.js"

export const apiTokens: Tables = ({ int }) => [
  `CREATE TABLE api_tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    principal TEXT NOT NULL,
    roles TEXT NOT NULL,
    created_at ${int} NOT NULL,
    expires_at ${int},
    last_used_at ${int},
    revoked_at ${int}
  )`,
  `CREATE TABLE revoked_users (principal TEXT PRIMARY KEY, revoked_at ${int} NOT NULL)`
]
