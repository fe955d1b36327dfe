import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { Database } from "./Database.js"
import * as Store from "./Store.js"

export interface Options {
  /** `postgres://user:password@host/database`. Tables live in the schema `signalbox`, or that of `?schema=`. */
  readonly url: string | Redacted.Redacted
  /** The size of the pool, 10 by default. One more connection listens for signals. */
  readonly maxConnections?: number
}

/**
 * The store in PostgreSQL, which processes on several machines may share. The driver loads when this is built.
 *
 * @example
 * import { Postgres, SqlServices } from "signalbox/store"
 *
 * const services = SqlServices.layer(Postgres.layer({ url: "postgres://signalbox@db.example.com/signalbox" }))
 */
export const layer = ({ url, maxConnections = 10 }: Options): Layer.Layer<Store.Store, StoreError> =>
  Store.over(
    Layer.scoped(
      Database,
      Effect.flatMap(
        Effect.promise(() => import("./internal/postgres.js")),
        ({ open }) => open(typeof url === "string" ? url : Redacted.value(url), maxConnections)
      )
    )
  )
