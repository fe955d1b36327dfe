import type { Tables } from "./Tables.js"

export const events: Tables = ({ int }) => [
  `CREATE TABLE event_streams (
    session TEXT NOT NULL,
    stream TEXT NOT NULL,
    owner TEXT NOT NULL,
    newest ${int} NOT NULL,
    total_bytes ${int} NOT NULL,
    finished ${int} NOT NULL,
    followed ${int} NOT NULL DEFAULT 0,
    written_at_micros ${int} NOT NULL,
    PRIMARY KEY (session, stream)
  )`,
  `CREATE TABLE events (
    session TEXT NOT NULL,
    stream TEXT NOT NULL,
    seq ${int} NOT NULL,
    bytes_before ${int} NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, stream, seq),
    FOREIGN KEY (session, stream) REFERENCES event_streams ON DELETE CASCADE
  )`
]
