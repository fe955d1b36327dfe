/** What somebody who knows another language meant by a condition that does not compile. */
import { didYouMean } from "@signalbox/shared/Suggest"

const habits: ReadonlyArray<readonly [RegExp, string]> = [
  [/(?<![.\w])(and|or|not)\b/i, " CEL writes and, or and not as &&, || and !."],
  [/(?<![=!<>])=(?!=)|[=!]==|<>/, " Compare with == or !=."]
]

const methods = ["matches", "contains", "startsWith", "endsWith", "lowerAscii", "upperAscii", "size", "exists", "all"]

/** With its leading space, or empty. The condition comes without the text of its strings. */
export const hintFor = (condition: string, summary: string): string => {
  const method = /no matching overload for '[^(]*\.(\w+)\(/.exec(summary)?.[1]
  if (method !== undefined) return methods.includes(method) ? "" : didYouMean(method, methods)
  return habits.find(([habit]) => habit.test(condition))?.[1] ?? ""
}
