/** HttpApi reads and writes bodies with `JSON`, which rounds numbers. Routes that carry messages use these instead. */
import * as Request from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { keepSpellingDeep, parseJson, printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** The request's body, which HttpApi has already checked against `schema`. */
export const exactPayload = <A, I>(schema: Schema.Schema<A, I>): Effect.Effect<A, never, Request.HttpServerRequest> =>
  Effect.gen(function* () {
    const request = yield* Request.HttpServerRequest
    const body = parseJson(yield* request.text)
    return keepSpellingDeep(yield* Schema.decodeUnknown(schema)(body), body)
  }).pipe(Effect.orDie)

export const exactResponse =
  <A, I>(schema: Schema.Schema<A, I>) =>
  (value: A): Response.HttpServerResponse => {
    const encoded = keepSpellingDeep(Schema.encodeSync(schema)(value), value)
    return Response.text(printJson(encoded), { contentType: "application/json" })
  }
