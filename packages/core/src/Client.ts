import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ClientTransport } from "./ClientTransport.js"
import type { Core, Failure, Options } from "./internal/client/types.js"

export { ClientError } from "./ClientError.js"
export type { CallOptions, Failure, Log, Options } from "./internal/client/types.js"

export interface Service extends Core {}

/** A Client on its own: no interceptor sees its messages and nothing records them. It closes with the scope. */
export declare const connect: (
  transport: ClientTransport,
  options?: Options
) => Effect.Effect<Service, Failure, Scope.Scope>
