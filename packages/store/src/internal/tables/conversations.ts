import type { Tables } from "./Tables.js"

export const conversations: Tables = ({ int, real, serial }) => [
  `CREATE TABLE conversations (
    ref ${serial},
    principal TEXT NOT NULL,
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    model TEXT NOT NULL,
    turns ${int} NOT NULL,
    input_tokens ${int} NOT NULL,
    output_tokens ${int} NOT NULL,
    cost ${real} NOT NULL,
    created_at ${int} NOT NULL,
    updated_at ${int} NOT NULL,
    UNIQUE (principal, project, id)
  )`,
  "CREATE INDEX conversations_by_age ON conversations (updated_at)",
  // The text to search comes before the turn, so that a search does not read past megabytes of files.
  `CREATE TABLE conversation_turns (
    conversation ${int} NOT NULL,
    position ${int} NOT NULL,
    search TEXT NOT NULL,
    turn TEXT NOT NULL,
    PRIMARY KEY (conversation, position)
  )`,
  `CREATE TABLE conversation_holds (
    name TEXT PRIMARY KEY,
    owner TEXT NOT NULL
  )`
]
