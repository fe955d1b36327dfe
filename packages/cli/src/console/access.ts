/** Who may use the console. */

import { randomBytes, timingSafeEqual } from "node:crypto"
import type { Options } from "@signalbox/console/Setup"
import { local as localIdentity } from "@signalbox/core/Access"
import * as Authenticator from "@signalbox/core/Authenticator"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import { approver } from "../interception/approver.js"

export interface Access extends Omit<Options, "server"> {
  /** The console's address on the server that `url` belongs to. */
  link(url: string): URL
}

// This module runs from the bundle in dist/bin.
const installed = { version, page: new URL("../console/", import.meta.url) }

/** Everybody signs in with the token that they use for MCP. */
export const team = (authenticator: Authenticator.Service): Access => ({
  ...installed,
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
    ...installed,
    user,
    authenticator: {
      authenticate: (given) => (isOurs(Buffer.from(given)) ? Effect.succeed(localIdentity) : notOurs)
    },
    link: (url) => new URL(`console/#token=${token}`, url)
  }
})
