/** Every request of the API passes here first. No body is read for a caller without a token. */
import * as Request from "@effect/platform/HttpServerRequest"
import * as Authenticator from "@signalbox/core/Authenticator"
import { isDeeperThan } from "@signalbox/protocol/Json"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SignIn, Visitor } from "../api/Api.js"
import { Forbidden, Invalid, TooLarge, Unauthorized, Unavailable } from "../api/Refusal.js"
import { Setup } from "../Setup.js"

const maxBodyBytes = 8 * 1024 * 1024
const maxDepth = 100

const refusalOf = ({ reason, message }: Authenticator.SignInError) => {
  if (reason === "Unavailable") return new Unavailable({ message })
  return reason === "InsufficientScope" ? new Forbidden({ message }) : new Unauthorized({ message })
}

/** HttpApi would take a body of any size, and answer broken JSON with 500. */
const checkBody = Effect.fnUntraced(function* (request: Request.HttpServerRequest) {
  const { "content-length": length, "content-type": type = "" } = request.headers
  if (length === undefined || !/^application\/json\s*(;|$)/i.test(type)) {
    return yield* new Invalid({ message: "Send JSON, with Content-Type: application/json and a Content-Length." })
  }
  if (Number(length) > maxBodyBytes) return yield* new TooLarge({ message: "A request may be 8 MiB at most." })
  const body = yield* Effect.mapError(request.json, () => new Invalid({ message: "The body is not valid JSON." }))
  if (isDeeperThan(body, maxDepth)) return yield* new Invalid({ message: `JSON may be ${maxDepth} deep at most.` })
})

export const layer: Layer.Layer<SignIn, never, Setup> = Layer.effect(
  SignIn,
  Effect.map(Setup, ({ authenticator }) => ({
    token: Effect.fnUntraced(function* () {
      const request = yield* Request.HttpServerRequest
      const token = yield* Effect.mapError(Authenticator.bearerOf(request.headers.authorization), refusalOf)
      const identity = yield* Effect.mapError(authenticator.authenticate(token), refusalOf)
      if (request.method === "POST") yield* checkBody(request)
      return { ...identity, lapsed: Authenticator.lapsed(authenticator, token) }
    })
  }))
)

/** The filter that keeps a listing to what the visitor may see. */
export const ownUnlessViewer: Effect.Effect<{ readonly principal: string | undefined }, never, Visitor> = Effect.map(
  Visitor,
  (visitor) => ({ principal: Authenticator.hasRole(visitor, "viewer") ? undefined : visitor.principal })
)
