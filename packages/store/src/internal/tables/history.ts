import type { Tables } from "./Tables.js"

/** A row's `position` is the number of bytes ever stored up to its end, so it orders the rows and also weighs them. */
export const history: Tables = ({ int }) => [
  `CREATE TABLE history (
    position ${int} PRIMARY KEY,
    id TEXT NOT NULL,
    parent TEXT,
    principal TEXT NOT NULL,
    method TEXT NOT NULL,
    began_at ${int} NOT NULL,
    summary TEXT NOT NULL,
    payload TEXT NOT NULL
  )`,
  "CREATE UNIQUE INDEX history_by_id ON history (id)",
  "CREATE INDEX history_by_time ON history (began_at)",
  "CREATE INDEX history_by_principal ON history (principal, position)",
  "CREATE INDEX history_by_parent ON history (parent, position) WHERE parent IS NOT NULL",
  "CREATE INDEX history_by_method ON history (method, position) WHERE method <> 'tools/call'",
  `CREATE TABLE history_end (position ${int} NOT NULL)`,
  "INSERT INTO history_end VALUES (0)",
  `CREATE TABLE history_folders (process TEXT PRIMARY KEY, folder TEXT NOT NULL, noted_at ${int} NOT NULL)`
]

/** Calls that have been in flight for a while. Those of a process that has died stay, as lost. */
export const runningCalls: Tables = ({ int }) => [
  `CREATE TABLE running_calls (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    principal TEXT NOT NULL,
    began_at ${int} NOT NULL,
    status TEXT NOT NULL,
    summary TEXT NOT NULL,
    payload TEXT NOT NULL
  )`
]
