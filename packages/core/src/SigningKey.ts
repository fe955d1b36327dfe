import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import type { StoreError } from "./StoreError.js"

export interface Service {
  readonly bytes: Effect.Effect<Redacted.Redacted<Uint8Array>, StoreError>
}

/**
 * The 32 secret bytes that seal `requestState`, read when first needed. Processes that share them can continue each
 * other's calls.
 */
export class SigningKey extends Context.Tag("signalbox/SigningKey")<SigningKey, Service>() {}

/**
 * A random key, so that only this process can continue its calls.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server, SigningKey } from "signalbox/core"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(Layer.provide(SigningKey.layerMemory))
 */
export const layerMemory: Layer.Layer<SigningKey> = Layer.effect(
  SigningKey,
  Effect.map(Effect.cached(Effect.sync(() => Redacted.make(crypto.getRandomValues(new Uint8Array(32))))), (bytes) => ({
    bytes
  }))
)
