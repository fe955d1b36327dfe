import type { Tables } from "./Tables.js"

export const spend: Tables = ({ int, real }) => [
  // `reserved` is what is held until the bill comes, and `cost` is null until then.
  `CREATE TABLE spend (
    id TEXT PRIMARY KEY,
    day TEXT NOT NULL,
    principal TEXT NOT NULL,
    project TEXT NOT NULL,
    conversation TEXT NOT NULL,
    model TEXT NOT NULL,
    reserved ${real} NOT NULL,
    input_tokens ${int} NOT NULL DEFAULT 0,
    output_tokens ${int} NOT NULL DEFAULT 0,
    cost ${real}
  )`,
  "CREATE INDEX spend_by_day ON spend (day)",
  "CREATE INDEX spend_by_conversation ON spend (conversation, principal, project)"
]

/** `estimated` is 1 where the provider did not report the usage that was booked. */
export const spendEstimates: Tables = ({ int }) => [`ALTER TABLE spend ADD COLUMN estimated ${int} NOT NULL DEFAULT 0`]
