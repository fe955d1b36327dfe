import type { StoreError } from "@signalbox/core/StoreError"
import * as Layer from "effect/Layer"
import type { Database } from "./internal/Database.js"
import * as Lease from "./internal/Lease.js"
import * as Signals from "./internal/Signals.js"

/** What `Sqlite.layer` and `Postgres.layer` provide, and what the SQL Layer of a feature may ask for. */
export type Store = Database | Lease.Lease | Signals.Signals

export const over = (database: Layer.Layer<Database, StoreError>): Layer.Layer<Store, StoreError> =>
  Signals.layer.pipe(Layer.provideMerge(Lease.layer), Layer.provideMerge(database))
