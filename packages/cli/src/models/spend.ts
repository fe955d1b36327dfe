import * as Command from "@effect/cli/Command"
import { dayBefore, dayOf, dollars, isUnpriced, spentText, sum } from "@signalbox/models/Amounts"
import { Ledger, type Total } from "@signalbox/models/Ledger"
import { storeNamedIn } from "@signalbox/runtime/Store"
import { didYouMean } from "@signalbox/shared/Suggest"
import { counted } from "@signalbox/shared/Wording"
import * as SqlLedger from "@signalbox/store/SqlLedger"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"
import { filterOf } from "../tapes/options.js"

const DAYS = 30

const options = {
  ...Flags.source,
  since: Flags.text(
    "since",
    "TIME",
    `From the UTC day of this long ago, such as 7d, or from this day, such as 2026-03-01. Default: ${DAYS}d`
  ),
  project: Flags.text("project", "NAME", "Only the spend of this project. Default: all projects"),
  principal: Flags.principal("Only the spend of this principal"),
  json: Flags.json
}

/** A line of its own tells of estimates. */
const spentIn = (totals: ReadonlyArray<Total>): string => spentText(totals.map(({ estimated: _, ...bill }) => bill))

const summary = (totals: ReadonlyArray<Total>, since: string): string => {
  const principals = Arr.dedupe(totals.map(({ principal }) => principal)).sort()
  const own = principals.map((name) => `  ${name}: ${spentIn(totals.filter(({ principal }) => principal === name))}`)
  const estimated = sum(totals.map((total) => total.estimated ?? 0))
  const unpriced = sum(totals.filter(isUnpriced).map((total) => total.requests))
  return [
    `Spent since ${since}: ${spentIn(totals)}`,
    ...(own.length > 1 ? own : []),
    ...(unpriced > 0 ? [`Not counted, because the model has no price: ${counted(unpriced, "request")}.`] : []),
    ...(estimated > 0
      ? [`Estimated, because the provider reported no usage: ${counted(estimated, "request")} (~).`]
      : [])
  ].join("\n")
}

export const spend = Command.make("spend", options, (flags) =>
  Effect.gen(function* () {
    const { json, principal, project } = flags
    const asked = yield* filterOf({ since: flags.since, until: undefined, where: undefined })
    const since = asked.since === undefined ? dayBefore(yield* Clock.currentTimeMillis, DAYS) : dayOf(asked.since)
    const all = yield* (yield* Ledger).totals({ since, project })
    const totals = all.filter((total) => (principal ?? total.principal) === total.principal)
    const hint = principal === undefined ? "" : didYouMean(principal, new Set(all.map((total) => total.principal)))
    yield* Output.list(totals, {
      json,
      empty: `Nothing was spent since ${since}.${hint}`,
      columns: {
        day: (row) => row.day,
        model: (row) => row.model,
        principal: (row) => row.principal,
        requests: (row) => row.requests,
        "tokens in": (row) => row.inputTokens,
        "tokens out": (row) => row.outputTokens,
        spent: (row) => spentText([row]),
        reserved: (row) => dollars(row.reserved)
      }
    })
    if (!json && totals.length > 0) yield* Output.note(summary(totals, since))
  }).pipe(Effect.provide(Layer.provide(SqlLedger.layer, storeNamedIn(flags))))
).pipe(Command.withDescription("List what was spent on models, by day, model and principal"))
