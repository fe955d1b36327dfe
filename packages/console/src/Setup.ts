/** What the console needs from the program that serves it, besides the store's services. */
import type * as Authenticator from "@signalbox/core/Authenticator"
import type * as Server from "@signalbox/core/Server"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

export interface Options {
  readonly version: string
  /** The folder of the built page. */
  readonly page: URL
  readonly authenticator: Authenticator.Service
  /** On a person's own machine, the name that their decisions are kept under. Absent on a team's server. */
  readonly user: string | undefined
  /** Where "Try a tool" sends its calls. It is not run before somebody opens that view. */
  readonly server: Effect.Effect<Server.Service, { readonly message: string }>
}

export class Setup extends Context.Tag("signalbox/console/Setup")<Setup, Options>() {}
