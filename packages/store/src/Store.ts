import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database, IsShared } from "./Database.js"
import { concealing } from "./internal/failures.js"
import * as Lease from "./internal/Lease.js"
import { replacingNul } from "./internal/nul.js"
import * as Signals from "./internal/Signals.js"

/** What `Sqlite.layer` and `Postgres.layer` provide, and what the SQL Layer of a feature may ask for. */
export type Store = Database | Lease.Lease | Signals.Signals

const adapted = Effect.gen(function* () {
  const opened = yield* Database
  const isPostgres = opened.dialect === "pg"
  const database = isPostgres ? replacingNul(opened) : opened
  return ((yield* IsShared) ?? isPostgres) ? concealing(database) : database
})

export const over = (database: Layer.Layer<Database, StoreError>): Layer.Layer<Store, StoreError> =>
  Signals.layer.pipe(
    Layer.provideMerge(Lease.layer),
    Layer.provide(Layer.provide(Layer.effect(Database, adapted), database))
  )
