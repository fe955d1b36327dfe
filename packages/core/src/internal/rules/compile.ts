/** Turns rules into functions. Only `import()` leads here, since this loads CEL and RE2. */
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Either from "effect/Either"
import type { Action, Context } from "../../Interceptor.js"
import type { Rule } from "../../Rules.js"
import { actionOf } from "./actions.js"
import { onMessage } from "./cel.js"
import { type ConditionFailed, InvalidRule } from "./errors.js"
import { type Objection, objectionTo } from "./objections.js"

export interface Compiled {
  readonly rule: Rule
  /** `undefined` if the rule leaves the message alone. */
  judge(context: Context, now: () => number): Action | ConditionFailed | undefined
}

const maxRules = 1000

/** A result that asks the client a question is no answer yet. Rules meet the question as a request of its own. */
const isInterim = ({ message }: Context): boolean => message.result !== undefined && Mcp.isInputRequired(message.result)

const compile = (rule: Rule): Either.Either<Compiled, Objection> =>
  Either.gen(function* () {
    const objection = objectionTo(rule)
    if (objection !== undefined) return yield* Either.left(objection)
    const { method = "tools/call", phase, when = "true" } = rule
    const holds = yield* Either.mapLeft(onMessage(when), ({ message }) => ({ field: "when", message }))
    const act = yield* actionOf(rule)
    const judge: Compiled["judge"] = (context, now) => {
      if (phase === undefined ? context.phase === "response" : context.phase !== phase) return undefined
      if ((method !== "*" && method !== context.message.method) || isInterim(context)) return undefined
      const verdict = holds(context)
      if (verdict._tag === "Left") return verdict.left
      return verdict.right ? act(context, now) : undefined
    }
    return { rule, judge }
  })

export const compileAll = (rules: ReadonlyArray<Rule>): Either.Either<ReadonlyArray<Compiled>, InvalidRule> => {
  const compileAt = (rule: Rule, index: number): Either.Either<Compiled, Objection> => {
    if (index >= maxRules) return Either.left({ field: "name", message: `There may be ${maxRules} rules at most.` })
    const isFirst = rules.findIndex(({ name }) => name === rule.name) === index
    return isFirst ? compile(rule) : Either.left({ field: "name", message: "An earlier rule has this name." })
  }
  const compiled: Array<Compiled> = []
  for (const [index, rule] of rules.entries()) {
    if (rule.enabled === false) continue
    const result = compileAt(rule, index)
    if (Either.isLeft(result)) {
      const { field, message } = result.left
      return Either.left(new InvalidRule({ index, field, message: `Rule '${rule.name}': ${message}` }))
    }
    compiled.push(result.right)
  }
  return Either.right(compiled)
}
