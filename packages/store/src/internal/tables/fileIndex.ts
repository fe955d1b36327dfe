import type { Tables } from "./Tables.js"

/** A cache of the server's own disk, so rows have no principal: each consultation sees only the paths it attached. */
export const fileIndex: Tables = ({ dialect, int, serial }) => [
  `CREATE TABLE indexed_files (
    id ${serial},
    path TEXT ${dialect === "pg" ? 'COLLATE "C"' : ""} NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    tokens ${int} NOT NULL,
    withheld TEXT,
    indexed_at ${int} NOT NULL
  )`,
  ...(dialect === "pg"
    ? [
        // A tsvector holds at most 1 MB, so a file's terms may take several rows.
        `CREATE TABLE file_terms (
          file ${int} NOT NULL REFERENCES indexed_files ON DELETE CASCADE,
          terms TSVECTOR NOT NULL
        )`,
        "CREATE INDEX file_terms_by_file ON file_terms (file)",
        "CREATE INDEX file_terms_by_term ON file_terms USING GIN (terms)"
      ]
    : [
        // Terms arrive split and folded, so the tokenizer need only cut at spaces. The rowid is the file's id.
        "CREATE VIRTUAL TABLE file_terms USING fts5(terms, content='', contentless_delete=1, tokenize='ascii')",
        `CREATE TRIGGER file_terms_follow AFTER DELETE ON indexed_files
          BEGIN DELETE FROM file_terms WHERE rowid = old.id; END`
      ])
]

/** Takes the place of the two tables above, whose rows are left to expire. */
export const fileProfiles: Tables = ({ bytes, dialect, int, real }) => [
  `CREATE TABLE file_profiles (
    path TEXT ${dialect === "pg" ? 'COLLATE "C"' : ""} NOT NULL PRIMARY KEY,
    indexed_at ${int} NOT NULL,
    stamp TEXT NOT NULL,
    tokens ${int} NOT NULL,
    withheld TEXT,
    profile ${bytes} NOT NULL
  )`,
  `CREATE TABLE token_scales (model TEXT NOT NULL PRIMARY KEY, scale ${real} NOT NULL)`
]
