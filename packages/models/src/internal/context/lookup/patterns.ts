/** The ways to match a line. Each takes time in proportion to the line, whatever the model asks for. */

import { escapeRegExp } from "@signalbox/shared/Quoting"
import { grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { RE2JS } from "re2js"
import type { ContextError } from "../../../Errors.js"
import { limits } from "../limits.js"
import { refuse } from "./tool.js"

export interface Pattern {
  /** A quick test of a whole file, which may err towards yes. */
  readonly mayBeIn: (text: string) => boolean
  /** Where in the line it first matches, or -1. */
  readonly find: (line: string) => number
}

/** Only for expressions that we write, which repeat nothing and so cannot backtrack far. */
const native = (expression: RegExp): Pattern => ({
  mayBeIn: (text) => expression.test(text),
  find: (line) => line.search(expression)
})

export const exact = (text: string, ignoreCase: boolean): Pattern =>
  native(new RegExp(escapeRegExp(text), ignoreCase ? "iu" : ""))

/** The name where it is not part of a longer one. */
export const identifier = (name: string): Pattern => ({
  ...native(new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegExp(name)}(?![\\p{L}\\p{N}_])`, "u")),
  mayBeIn: (text) => text.includes(name)
})

/** Every word of the text, in any order and case, with `retry_budget` also as `retryBudget` and `retry-budget`. */
export const loose = (text: string): Pattern | undefined => {
  const words = (text.match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? [])
    .map((word) => word.split(/[_-]+|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean))
    .filter((parts) => parts.length > 0)
    .map((parts) => new RegExp(parts.join("[_ -]?"), "iu"))
  const holdsAll = (text: string) => words.every((word) => word.test(text))
  const [first] = words
  return first && { mayBeIn: holdsAll, find: (line) => (holdsAll(line) ? line.search(first) : -1) }
}

export const regular = Effect.fnUntraced(function* (
  source: string,
  ignoreCase: boolean
): Effect.fn.Return<Pattern, ContextError> {
  const expression = yield* Effect.try({
    try: () => RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0),
    catch: (error) => refuse(`${(error as Error).message}. The syntax is RE2's, without lookaround or backreferences.`)
  })
  if (expression.programSize() > limits.regexSteps) {
    return yield* refuse(`The expression has more than ${grouped(limits.regexSteps)} steps. Use smaller counts in {}.`)
  }
  const find = (line: string) => {
    if (!expression.test(line)) return -1
    const matcher = expression.matcher(line)
    return matcher.find() ? matcher.start() : 0
  }
  return { mayBeIn: () => true, find }
})
