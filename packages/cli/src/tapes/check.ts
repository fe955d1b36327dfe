/** `signalbox rules check`: what the config's rules would have done to recorded traffic. */

import * as Rules from "@signalbox/core/Rules"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { CommandError } from "@signalbox/runtime/Failure"
import { problemOf } from "@signalbox/runtime/Interception"
import { Settings } from "@signalbox/runtime/Settings"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { printAll, printAsJson } from "../StreamOutput.js"
import { brief, headline, requestText, withTimes } from "./timeline.js"
import { Warnings } from "./Warnings.js"

const verdictText = (entry: Entry, { rule, action, phase, reason, message }: Rules.Verdict): string => {
  const isEdit = phase !== "response" && action !== "mock" && message !== undefined
  const detail = isEdit ? requestText({ ...entry, params: message.params }) : reason
  const what = phase === "response" ? `${action} the response` : action
  return `  ${Output.oneLine(rule)}: ${what}${detail === undefined ? "" : `: ${brief(detail, 300)}`}`
}

export const check = Effect.fnUntraced(function* (
  entries: Stream.Stream<Entry, unknown>,
  options: { readonly json: boolean; readonly placeOf: (entry: Entry) => string }
) {
  const { current, reject } = yield* Settings
  const rules = ((yield* current).rules ?? []).filter(({ enabled }) => enabled !== false)
  const rehearse = yield* Effect.mapError(Rules.rehearse((yield* current).rules ?? []), (e) => reject(problemOf(e)))
  const tallies = new Map(rules.map(({ name, action }) => [name, { name, action, acted: 0, failed: 0 }]))
  const warnings = new Warnings()
  let total = 0
  const affected = Stream.mapConcat(entries, (entry) => {
    const verdicts = rehearse(entry)
    total++
    warnings.note(entry, verdicts)
    for (const { rule, action } of verdicts) {
      const tally = tallies.get(rule)
      if (tally !== undefined) tally[action === "fail" ? "failed" : "acted"]++
    }
    return verdicts.length === 0 ? [] : [{ entry, verdicts }]
  })
  if (options.json) {
    yield* printAsJson(
      Stream.mapConcat(affected, ({ entry, verdicts }) => {
        const { id, at, principal, server, method, tool, params } = withTimes(entry)
        return verdicts.map((verdict) => ({ ...verdict, entry: { id, at, principal, server, method, tool, params } }))
      })
    )
  } else {
    const count = yield* printAll(
      Stream.map(affected, ({ entry, verdicts }) =>
        [`${options.placeOf(entry)}: ${headline(entry)}`, ...verdicts.map((v) => verdictText(entry, v))].join("\n")
      )
    )
    if (count > 0) yield* Output.print("")
    yield* Output.list([...tallies.values()], {
      json: false,
      empty: "The config has no rules.",
      columns: { rule: (r) => r.name, action: (r) => r.action, acts: (r) => r.acted, fails: (r) => r.failed }
    })
    yield* Output.print(`The rules would have acted on ${count} of ${counted(total, "message")}.`)
  }
  yield* Effect.forEach(warnings.all, Output.note)
  const broken = [...tallies.values()].filter(({ failed }) => failed > 0).map(({ name }) => `'${name}'`)
  if (broken.length > 0) {
    const message = `${broken.join(", ")} could not be evaluated on some messages, and would have refused them.`
    return yield* new CommandError({ message })
  }
})
