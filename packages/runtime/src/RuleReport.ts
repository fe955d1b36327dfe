/** Tells the console, through the store, which rules this process has in force, and of a config that it refused. */
import { InterceptorChain } from "@signalbox/core/InterceptorChain"
import * as Redaction from "@signalbox/core/Redaction"
import { objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { shorten } from "@signalbox/shared/Wording"
import * as SqlRuleSets from "@signalbox/store/SqlRuleSets"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import * as Stream from "effect/Stream"
import { knownSecrets } from "./Recording.js"
import { type Reading, Settings } from "./Settings.js"

/** Keeps the report out of start-up, and out of a command that is soon over. */
const firstAfter = "500 millis"
const maxRuleLength = 12_000
const maxRefusalLength = 10_000

/** A pattern may be the very text that its rule keeps out of the store. */
const withoutPatterns = (written: unknown): unknown => {
  const rule = objectOrEmpty(written)
  return Array.isArray(rule.patterns) ? { ...rule, patterns: rule.patterns.map(() => Redaction.placeholder) } : rule
}

const reportOf = Effect.fnUntraced(function* ({ loaded, refusal }: Reading) {
  const { file } = yield* Settings
  const names = (yield* InterceptorChain).current().map(({ name }) => name)
  if (names.length === 0 && refusal === undefined) return { file, rules: [] }
  // A server's env file can be gone by now, and that may be the very refusal to report.
  const redaction = yield* Effect.orElseSucceed(Effect.scoped(knownSecrets), () => Redaction.make())
  const { rules = [] } = loaded.config
  const written = Array.isArray(loaded.unexpanded.rules) ? loaded.unexpanded.rules : []
  const describe = (name: string) => {
    const index = rules.findIndex((rule) => rule.name === name && rule.enabled !== false)
    if (index < 0) return { name }
    const json = printJson(redaction.value(withoutPatterns(written[index])), 2)
    return { name: redaction.value(name), action: rules[index]?.action, json: shorten(json, maxRuleLength) }
  }
  return { file, rules: names.map(describe), refusal: refusal && shorten(redaction.value(refusal), maxRefusalLength) }
})

const keepCurrent = Effect.gen(function* () {
  const { readings, file } = yield* Settings
  // A process that never has rules writes nothing.
  let stored = JSON.stringify({ file, rules: [] })
  const publish = Effect.fnUntraced(function* (reading: Reading) {
    const report = yield* reportOf(reading)
    const text = JSON.stringify(report)
    if (text !== stored) yield* Effect.retry(SqlRuleSets.publish(report), Schedule.spaced("2 seconds"))
    stored = text
  })
  yield* Stream.runForEach(readings, publish)
})

export const layer: Layer.Layer<never, never, Settings | InterceptorChain | Store> = Layer.scopedDiscard(
  Effect.forkScoped(Effect.interruptible(Effect.delay(keepCurrent, firstAfter)))
)
