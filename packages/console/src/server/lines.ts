import * as Response from "@effect/platform/HttpServerResponse"
import { printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Visitor } from "../api/Api.js"

/** Answers with one line of JSON for each value, until the stream ends or the visitor's token is revoked. */
export const asLines = <A>(values: Stream.Stream<A>): Effect.Effect<Response.HttpServerResponse, never, Visitor> =>
  Effect.map(Visitor, ({ lapsed }) =>
    Response.stream(
      values.pipe(
        Stream.interruptWhen(lapsed),
        Stream.map((value) => `${printJson(value)}\n`),
        Stream.encodeText
      ),
      { contentType: "application/x-ndjson", headers: { "x-accel-buffering": "no" } }
    )
  )
