import type { Tables } from "./Tables.js"

export const pauses: Tables = ({ int, serial }) => [
  `CREATE TABLE pauses (
    position ${serial},
    id TEXT NOT NULL UNIQUE,
    principal TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT,
    rejoin_key TEXT,
    created_at ${int} NOT NULL,
    expires_at ${int} NOT NULL,
    ended_at ${int},
    decision TEXT,
    details TEXT NOT NULL
  )`,
  "CREATE INDEX pauses_waiting ON pauses (principal, expires_at) WHERE status = 'waiting'",
  "CREATE INDEX pauses_by_key ON pauses (rejoin_key) WHERE rejoin_key IS NOT NULL",
  "CREATE INDEX pauses_by_end ON pauses (ended_at)",
  `CREATE TABLE spent_approvals (nonce TEXT PRIMARY KEY, expires_at ${int} NOT NULL)`
]

/** What lists show of a pause. It is a table apart so that they read past no message. */
export const pauseBriefs: Tables = () => [
  `CREATE TABLE pause_briefs (
    pause TEXT PRIMARY KEY REFERENCES pauses (id) ON DELETE CASCADE,
    brief TEXT NOT NULL
  )`
]
