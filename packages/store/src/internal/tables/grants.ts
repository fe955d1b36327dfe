import type { Tables } from "./Tables.js"

/** `server` is a digest, since a URL may hold a key. */
export const grants: Tables = ({ int }) => [
  `CREATE TABLE grants (server TEXT PRIMARY KEY, body TEXT NOT NULL, locked_until ${int} NOT NULL DEFAULT 0)`
]
