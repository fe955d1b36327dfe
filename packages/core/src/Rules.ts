/** Rules: interceptors written as data, with conditions in CEL. CEL and RE2 load only if there is a rule. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import type { TimeSpan } from "@signalbox/shared/TimeSpan"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Interceptor, Message, PauseOptions, Phase } from "./Interceptor.js"
import * as InterceptorChain from "./InterceptorChain.js"
import type { Compiled } from "./internal/rules/compile.js"
import type { InvalidRule } from "./internal/rules/errors.js"
import type { Entry } from "./TapeRecorder.js"

export { InvalidRule } from "./internal/rules/errors.js"

interface Common {
  /** Refusals, pauses and tapes name the rule by it. */
  readonly name: string
  /** CEL. Without it the rule always applies. */
  readonly when?: string | undefined
  /** "tools/call" by default, and "*" for all. */
  readonly method?: string | undefined
  /** By default requests and notifications. */
  readonly phase?: Phase | undefined
  readonly enabled?: boolean | undefined
}

export interface Block extends Common {
  readonly action: "block"
  readonly reason?: string | undefined
}

/** `args`, `params` and `result` are JSON merge patches. */
export interface Modify extends Common {
  readonly action: "modify"
  readonly args?: JsonObject | undefined
  readonly params?: JsonObject | undefined
  readonly result?: JsonObject | undefined
  /** What the agent is told, or `false` for nothing. By default, which arguments changed. */
  readonly notice?: string | false | undefined
}

export interface Mock extends Common {
  readonly action: "mock"
  readonly result: Mcp.Result
}

export interface Pause extends Common, PauseOptions {
  readonly action: "pause"
}

export interface Delay extends Common {
  readonly action: "delay"
  readonly duration: TimeSpan
}

export interface Redact extends Common {
  readonly action: "redact"
  /** RE2 patterns, replaced wherever they occur in a string. */
  readonly patterns?: ReadonlyArray<string> | undefined
  /** Keys whose values are replaced, at any depth and in any case. */
  readonly fields?: ReadonlyArray<string> | undefined
  /** "[redacted]" by default. */
  readonly replacement?: string | undefined
}

/** Lets each principal through `max` times in any stretch of `per`. */
export interface Limit extends Common {
  readonly action: "limit"
  readonly max: number
  readonly per: TimeSpan
  readonly reason?: string | undefined
}

export type Rule = Block | Modify | Mock | Pause | Delay | Redact | Limit

const compileAll = (rules: ReadonlyArray<Rule>): Effect.Effect<ReadonlyArray<Compiled>, InvalidRule> =>
  rules.length === 0
    ? Effect.succeed([])
    : Effect.flatMap(
        Effect.promise(() => import("./internal/rules/compile.js")),
        (loaded) => loaded.compileAll(rules)
      )

/**
 * One interceptor for each rule that is enabled, under the rule's name.
 *
 * @example
 * import { Effect } from "effect"
 * import { InterceptorChain, Rules } from "signalbox/core"
 *
 * const useRules = Effect.gen(function* () {
 *   const interceptors = yield* Rules.compile([{ name: "read-only", when: "!readOnly", action: "block" }])
 *   return yield* (yield* InterceptorChain.InterceptorChain).register(interceptors)
 * })
 */
export const compile = (rules: ReadonlyArray<Rule>): Effect.Effect<ReadonlyArray<Interceptor>, InvalidRule> =>
  Effect.zipWith(compileAll(rules), Effect.clock, (compiled, clock) => {
    const now = () => clock.unsafeCurrentTimeMillis()
    return compiled.map(({ rule, judge }) => ({
      name: rule.name,
      exactNumbers: true,
      givesNotices: rule.action === "pause" || (rule.action === "modify" && rule.notice !== false),
      intercept: (context) => judge(context, now)
    }))
  })

/**
 * Adds rules to the chain that is provided, for as long as this Layer lives.
 *
 * @example
 * import { Layer } from "effect"
 * import { Rules, Services } from "signalbox/core"
 *
 * const rules = Rules.layer([{ name: "approve-deploys", when: "tool == 'deploy'", action: "pause" }])
 * const services = Layer.provideMerge(rules, Services.layerMemory)
 */
export const layer = (rules: ReadonlyArray<Rule>): Layer.Layer<never, InvalidRule, InterceptorChain.InterceptorChain> =>
  Layer.unwrapEffect(Effect.map(compile(rules), InterceptorChain.layer))

/** What one rule would have done to a recorded message. */
export interface Verdict {
  readonly rule: string
  readonly phase: Phase
  /** The rule's action, or "fail" if its condition has no answer, which refuses the message. */
  readonly action: Rule["action"] | "fail"
  readonly reason: string | undefined
  /** The message as the rule would have left it, if it would have changed or answered it. */
  readonly message: Message | undefined
}

/**
 * Makes a function that tells what the rules would have done to an entry, and runs, holds and delays nothing. A pause
 * counts as approved. Rate limits go by the entries' own times, so give it the entries in order.
 *
 * @example
 * import { Effect, Stream } from "effect"
 * import { Rules, Tape } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const verdicts = Effect.gen(function* () {
 *   const judge = yield* Rules.rehearse([{ name: "read-only", when: "!readOnly", action: "block" }])
 *   return yield* Stream.runCollect(Stream.mapConcat(Tape.entries(TapeFile.read("day.jsonl")), judge))
 * })
 */
export const rehearse = (
  rules: ReadonlyArray<Rule>
): Effect.Effect<(entry: Entry) => ReadonlyArray<Verdict>, InvalidRule> =>
  Effect.zipWith(
    compileAll(rules),
    Effect.promise(() => import("./internal/rules/rehearse.js")),
    (compiled, loaded) => (entry: Entry) => loaded.rehearse(compiled, entry)
  )
