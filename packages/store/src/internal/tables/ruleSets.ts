import type { Tables } from "./Tables.js"

/** One row for each process, with the rules that it has in force as JSON. */
export const ruleSets: Tables = ({ int }) => [
  `CREATE TABLE rule_sets (
    owner TEXT PRIMARY KEY,
    pid ${int} NOT NULL,
    updated_at ${int} NOT NULL,
    report TEXT NOT NULL
  )`
]
