/** Every request of the API passes here first. No body is read for a caller without a token. */

import * as Request from "@effect/platform/HttpServerRequest"
import { hasRole } from "@signalbox/core/Access"
import type * as Authenticator from "@signalbox/core/Authenticator"
import { bearerOf, lapsed } from "@signalbox/core/HttpEndpoint"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SignIn, Visitor } from "../api/Api.js"
import { Forbidden, Unauthorized, Unavailable } from "../api/Refusal.js"
import { Setup } from "../Setup.js"
import { checkBody } from "./body.js"

const refusalOf = ({ reason, message }: Authenticator.SignInError) => {
  if (reason === "Unavailable") return new Unavailable({ message })
  return reason === "InsufficientScope" ? new Forbidden({ message }) : new Unauthorized({ message })
}

/** A stream goes by the roles that it began with, so it must end with any of them, as it does with its token. */
const lapsedOrDemoted = Effect.fnUntraced(function* (
  authenticator: Authenticator.Service,
  token: string,
  { roles }: Authenticator.Identity
) {
  const demoted = yield* Effect.makeLatch()
  const compare = (now: Authenticator.Identity) => {
    if (!roles.every((role) => hasRole(now, role))) demoted.unsafeOpen()
  }
  yield* Effect.raceFirst(lapsed(authenticator, token, undefined, compare), demoted.await)
})

export const layer: Layer.Layer<SignIn, never, Setup> = Layer.effect(
  SignIn,
  Effect.map(Setup, ({ authenticator }) => ({
    token: Effect.fnUntraced(function* () {
      const request = yield* Request.HttpServerRequest
      const token = yield* Effect.mapError(bearerOf(request.headers.authorization), refusalOf)
      const identity = yield* Effect.mapError(authenticator.authenticate(token), refusalOf)
      if (request.method === "POST") yield* checkBody(request)
      return { ...identity, lapsed: lapsedOrDemoted(authenticator, token, identity) }
    })
  }))
)

/** The filter that keeps a listing to what the visitor may see. */
export const ownUnlessViewer: Effect.Effect<{ readonly principal: string | undefined }, never, Visitor> = Effect.map(
  Visitor,
  (visitor) => ({ principal: hasRole(visitor, "viewer") ? undefined : visitor.principal })
)
