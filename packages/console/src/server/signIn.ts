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

export const layer: Layer.Layer<SignIn, never, Setup> = Layer.effect(
  SignIn,
  Effect.map(Setup, ({ authenticator }) => ({
    token: Effect.fnUntraced(function* () {
      const request = yield* Request.HttpServerRequest
      const token = yield* Effect.mapError(bearerOf(request.headers.authorization), refusalOf)
      const identity = yield* Effect.mapError(authenticator.authenticate(token), refusalOf)
      if (request.method === "POST") yield* checkBody(request)
      return { ...identity, lapsed: lapsed(authenticator, token) }
    })
  }))
)

/** The filter that keeps a listing to what the visitor may see. */
export const ownUnlessViewer: Effect.Effect<{ readonly principal: string | undefined }, never, Visitor> = Effect.map(
  Visitor,
  (visitor) => ({ principal: hasRole(visitor, "viewer") ? undefined : visitor.principal })
)
