import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { hasRole } from "@signalbox/core/Access"
import * as Rules from "@signalbox/core/Rules"
import { printJson } from "@signalbox/shared/Json"
import { History } from "@signalbox/store/SqlHistory"
import * as SqlRuleSets from "@signalbox/store/SqlRuleSets"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { Api, Visitor } from "../api/Api.js"
import { Forbidden, Invalid, Unavailable } from "../api/Refusal.js"
import type { Trial } from "../api/Shapes.js"
import { DraftReader } from "../DraftReader.js"
import { ownUnlessViewer } from "./signIn.js"

const maxTried = 10_000
const maxShown = 100
const previewLength = 200

const inForce = Effect.gen(function* () {
  if (hasRole(yield* Visitor, "viewer")) return yield* SqlRuleSets.list
  return yield* new Forbidden({ message: "The rules are part of the server's config, so they need the viewer role." })
})

const tryOnHistory = Effect.fnUntraced(function* (history: History["Type"], read: DraftReader["Type"], text: string) {
  const rehearse = yield* read(text).pipe(
    Effect.flatMap(Rules.rehearse),
    Effect.mapError(({ message }) => new Invalid({ message }))
  )
  const counts = { tried: 0, acted: 0, failed: 0 }
  const messages: Array<Trial["messages"][number]> = []
  yield* Stream.runForEach(history.forRules.latest(maxTried, yield* ownUnlessViewer), (entry) =>
    Effect.sync(() => {
      const verdicts = rehearse(entry).map(({ message: _, ...verdict }) => verdict)
      counts.tried++
      if (verdicts.length === 0) return
      counts[verdicts.some(({ action }) => action === "fail") ? "failed" : "acted"]++
      const { id, at, method, tool, params } = entry
      const preview = printJson(params.arguments ?? params).slice(0, previewLength)
      if (messages.unshift({ id, at, method, tool, preview, verdicts }) > maxShown) messages.pop()
    })
  )
  return { ...counts, messages }
})

const noReader = "This server has no config to write rules in. Try them with Rules.rehearse, or in signalbox console."

export const layer = HttpApiBuilder.group(
  Api,
  "rules",
  Effect.fnUntraced(function* (handlers) {
    const history = yield* History
    const read = Option.getOrUndefined(yield* Effect.serviceOption(DraftReader))
    return handlers
      .handle("inForce", () => inForce)
      .handle("tallies", ({ urlParams }) =>
        Effect.flatMap(ownUnlessViewer, (own) => history.forRules.tallies({ ...urlParams, ...own }))
      )
      .handle("trial", ({ payload }) =>
        read === undefined ? new Unavailable({ message: noReader }) : tryOnHistory(history, read, payload.text)
      )
  })
)
