import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import * as Response from "@effect/platform/HttpServerResponse"
import * as Condition from "@signalbox/core/Condition"
import * as Tape from "@signalbox/core/Tape"
import { History } from "@signalbox/store/SqlHistory"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Api } from "../api/Api.js"
import { Invalid, NotFound } from "../api/Refusal.js"
import { Entry, type Page, Running } from "../api/Shapes.js"
import { exactResponse } from "./exact.js"
import { ownUnlessViewer } from "./signIn.js"

const RunningCalls = Schema.Array(Running)

const filterOf = Effect.fnUntraced(function* (source: string | undefined) {
  const compiled = source?.trim() ? Condition.onEntry(source) : Effect.succeed(undefined)
  const where = yield* Effect.mapError(compiled, ({ message }) => new Invalid({ message }))
  return { ...(yield* ownUnlessViewer), where }
})

export const layer = HttpApiBuilder.group(
  Api,
  "traffic",
  Effect.fnUntraced(function* (handlers) {
    const history = yield* History
    return handlers
      .handle("page", ({ urlParams: { filter, ...range } }) =>
        filterOf(filter).pipe(
          Effect.flatMap((chosen) => history.page({ ...range, ...chosen })),
          // Checking a thousand rows against their Schema would hold up the calls that this process serves.
          Effect.map((page) => Response.unsafeJson(page satisfies Page))
        )
      )
      .handle(
        "one",
        Effect.fnUntraced(function* ({ path }) {
          const found = yield* history.get(path.id, yield* ownUnlessViewer)
          if (found !== undefined) return exactResponse(Entry)({ ...found.entry, parts: found.children })
          return yield* new NotFound({
            message: "The history has no such call. One that has not ended is under /running."
          })
        })
      )
      .handle(
        "running",
        Effect.fnUntraced(function* ({ urlParams: { filter, id } }) {
          const found = yield* history.unfinished({ ...(yield* filterOf(filter)), id })
          const calls = found.map(({ params, modifiedParams, decisions, ...call }) => ({
            ...call,
            ...(id !== undefined && call.withheld === undefined && { params, modifiedParams }),
            rules: [...new Set(decisions.map(({ rule }) => rule))]
          }))
          return exactResponse(RunningCalls)(calls)
        })
      )
      .handle("tape", ({ payload: { filter, ids } }) =>
        Effect.map(filterOf(filter), (chosen) => {
          const text = Tape.encode(history.forTape({ ...chosen, ids }))
          return Response.stream(Stream.encodeText(text), { contentType: "application/x-ndjson" })
        })
      )
  })
)
