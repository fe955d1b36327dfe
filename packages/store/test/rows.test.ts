import { describe, expect, it } from "@effect/vitest"
import { PauseController } from "@signalbox/core/PauseController"
import { SessionManager } from "@signalbox/core/SessionManager"
import type { StoreError } from "@signalbox/core/StoreError"
import { Jobs } from "@signalbox/models/Jobs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ApiTokens from "../src/ApiTokens.js"
import { Database, IsShared } from "../src/Database.js"
import * as SqlHistory from "../src/SqlHistory.js"
import * as SqlJobs from "../src/SqlJobs.js"
import * as SqlPauseController from "../src/SqlPauseController.js"
import * as SqlSessionManager from "../src/SqlSessionManager.js"
import { backends } from "./support/backends.js"

const features = Layer.mergeAll(
  ApiTokens.layer,
  SqlHistory.layerReader,
  SqlJobs.layer,
  SqlPauseController.layer,
  SqlSessionManager.layer
)
const later = 4e12

const cases: ReadonlyArray<{
  readonly table: string
  readonly row: Record<string, string | number>
  readonly read: Effect.Effect<unknown, StoreError, Layer.Layer.Success<typeof features>>
  readonly path: string
}> = [
  {
    table: "api_tokens",
    row: { id: "x", hash: "h", principal: "p", roles: '["hunter2"]', createdAt: 1 },
    read: Effect.flatMap(ApiTokens.ApiTokens, (tokens) => tokens.list),
    path: "roles.0"
  },
  {
    table: "sessions",
    row: { id: "x", principal: "p", details: '{"hunter2', createdAt: 1, lastActiveAt: 1, expiresAt: later },
    read: Effect.flatMap(SessionManager, (sessions) => sessions.get("x")),
    path: "details"
  },
  {
    table: "jobs",
    row: { id: "x", principal: "p", joinKey: "k", expiresAt: later, job: '{"id":["hunter2"]}' },
    read: Effect.flatMap(Jobs, (jobs) => jobs.get("x")),
    path: "job.id"
  },
  {
    table: "pauses",
    row: { id: "x", principal: "p", status: "hunter2", createdAt: 1, expiresAt: later, details: "{}" },
    read: Effect.flatMap(PauseController, (pauses) => pauses.get("x")),
    path: "status"
  },
  {
    table: "history",
    row: { position: 7, id: "x", principal: "p", method: "m", beganAt: later, summary: '"hunter2"', payload: "{}" },
    read: Effect.flatMap(SqlHistory.History, (history) => history.page({})),
    path: "summary"
  }
]

describe.each(backends)("a damaged row on $name", ({ layer }) => {
  it.live.each(cases)("of $table is named, without its content", ({ table, row, read, path }) =>
    Effect.gen(function* () {
      const { sql, write } = yield* Database
      yield* write(null, sql`INSERT INTO ${sql(table)} ${sql.insert(row)}`)
      const { reason, message } = yield* Effect.flip(read)
      expect(reason).toBe("Corrupt")
      expect(message).toMatch(/^The row with (id "x"|position 7) /)
      expect(message).toContain(`table ${table} is damaged: "${path}" is missing or has the wrong form`)
      expect(message).not.toContain("hunter2")
    }).pipe(Effect.provide(Layer.provideMerge(features, layer)), Effect.provideService(IsShared, false))
  )
})
