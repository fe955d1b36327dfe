import type { Dialect } from "../../Database.js"

/** Column types that behave alike in both databases. `TEXT` needs no entry. */
export interface Types {
  readonly dialect: Dialect
  /** 64 bits: counts, epoch milliseconds, and booleans as 0 or 1. */
  readonly int: string
  readonly real: string
  readonly bytes: string
  /** A primary key that counts up and is never reused. */
  readonly serial: string
}

/** The statements that create or change one feature's tables, one statement per string. */
export type Tables = (types: Types) => ReadonlyArray<string>

export const types: Record<Dialect, Types> = {
  sqlite: {
    dialect: "sqlite",
    int: "INTEGER",
    real: "REAL",
    bytes: "BLOB",
    serial: "INTEGER PRIMARY KEY AUTOINCREMENT"
  },
  pg: { dialect: "pg", int: "BIGINT", real: "DOUBLE PRECISION", bytes: "BYTEA", serial: "BIGSERIAL PRIMARY KEY" }
}
