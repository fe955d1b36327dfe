import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { Database } from "../src/Database.js"
import { migrate, type Version } from "../src/internal/migrate.js"
import type { Tables } from "../src/internal/tables/Tables.js"
import { backends } from "./support/backends.js"

const first: Tables = () => ["CREATE TABLE notes (body TEXT)", "INSERT INTO notes VALUES ('kept')"]
const second: Tables = ({ int }) => [`ALTER TABLE notes ADD COLUMN stars ${int} NOT NULL DEFAULT 3`]
const broken: Tables = () => ["DELETE FROM notes", "NOT SQL"]

describe.each(backends)("migrations on $name", ({ layer }) => {
  it.effect("run once each, all or nothing, and refuse a newer format", () =>
    Effect.gen(function* () {
      const database = yield* Database
      const { sql, read, write } = database
      yield* write(null, sql`CREATE TABLE reached (version INTEGER)`)
      const version: Version = {
        get: Effect.map(sql<{ at: number | null }>`SELECT max(version) AS at FROM reached`, ([row]) => row?.at ?? 0),
        set: (to) => sql`INSERT INTO reached VALUES (${to})`
      }
      const upTo = (...steps: Array<Tables>) =>
        migrate(
          database,
          version,
          steps.map((step) => [step])
        )
      const notes = read(sql`SELECT * FROM notes`)

      yield* Effect.all([upTo(first), upTo(first)], { concurrency: 2 })
      expect((yield* Effect.flip(upTo(first, second, broken))).reason).toBe("Failed")
      expect(yield* notes).toEqual([{ body: "kept" }])
      yield* upTo(first, second)
      expect((yield* Effect.flip(upTo(first))).reason).toBe("NewerVersion")
      expect(yield* notes).toEqual([{ body: "kept", stars: 3 }])
    }).pipe(Effect.provide(layer))
  )
})
