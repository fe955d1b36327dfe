/** What the console needs from the program that serves it, besides the store's services. */
import { randomBytes, timingSafeEqual } from "node:crypto"
import { local as localIdentity } from "@signalbox/core/Access"
import * as Authenticator from "@signalbox/core/Authenticator"
import type * as Server from "@signalbox/core/Server"
import { approver } from "@signalbox/node/approver"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/** Who may use the console. */
export interface Access {
  readonly authenticator: Authenticator.Service
  /** On a person's own machine, the name that their decisions are kept under. Absent on a team's server. */
  readonly user: string | undefined
  /** The console's address on the server that `url` belongs to. */
  link(url: string): URL
}

export interface Options extends Access {
  /** Where "Try a tool" sends its calls. It is not run before somebody opens that view. */
  readonly server: Effect.Effect<Server.Service, { readonly message: string }>
}

export class Setup extends Context.Tag("signalbox/console/Setup")<Setup, Options>() {}

/** Everybody signs in with the token that they use for MCP. */
export const team = (authenticator: Authenticator.Service): Access => ({
  authenticator,
  user: undefined,
  link: (url) => new URL("console/", url)
})

const notOurs = new Authenticator.SignInError({
  reason: "Invalid",
  message: "This token is not the current one. Each start of Signalbox prints a new link."
})

/** Only whoever has the link. Its token is written nowhere, and ends with the process. */
export const local: Effect.Effect<Access> = Effect.map(approver, (user) => {
  const token = randomBytes(24).toString("base64url")
  const isOurs = (given: Buffer) => given.length === token.length && timingSafeEqual(given, Buffer.from(token))
  return {
    user,
    authenticator: { authenticate: (given) => (isOurs(Buffer.from(given)) ? Effect.succeed(localIdentity) : notOurs) },
    link: (url) => new URL(`console/#token=${token}`, url)
  }
})
