/** A rule for the config, made from a call in the traffic. */
import { ExactNumber } from "@signalbox/shared/ExactNumber"
import { bigIntOf, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import type { Entry } from "../../../api/Shapes.js"

export type Action = "mock" | "pause"

/** The history hides secrets, so a condition on such a value would never hold. */
const isHidden = (value: unknown) => JSON.stringify(value).includes("[redacted]")

/** In single quotes, which need no escape inside the config's JSON. */
const quoted = (text: string) => `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`

const literal = (value: unknown): string => {
  if (typeof value === "string") return quoted(value)
  if (value instanceof ExactNumber) return `${bigIntOf(value) ?? value}`
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : `${value}`
}

const members = (path: string, object: JsonObject): ReadonlyArray<string> =>
  Object.entries(object).flatMap(([key, item]) => [
    `${quoted(key)} in ${path}`,
    ...equal(`${path}[${quoted(key)}]`, item)
  ])

/** Each step is checked before it is taken, because a condition that has no answer refuses the call. */
const equal = (path: string, value: unknown): ReadonlyArray<string> => {
  if (Array.isArray(value)) {
    const items = value.flatMap((item, index) => equal(`${path}[${index}]`, item))
    return [`type(${path}) == list`, `size(${path}) == ${value.length}`, ...items]
  }
  if (isObject(value)) return [`type(${path}) == map`, ...members(path, value)]
  return isHidden(value) ? [] : [`${path} == ${literal(value)}`]
}

export const argumentsOf = ({ params }: Pick<Entry, "params">): JsonObject => objectOrEmpty(params.arguments)

type Source = Pick<Entry, "method" | "tool" | "params" | "result" | "originalAnswer">

export const ruleFrom = (call: Source, action: Action, withArguments: boolean): JsonObject => {
  const { method, tool, params, result, originalAnswer } = call
  const naming = ["name", "uri", "model"].flatMap((key) => (key in params ? equal(`params.${key}`, params[key]) : []))
  const conditions = [
    ...(tool === undefined ? naming : equal("tool", tool)),
    ...(withArguments ? members("args", argumentsOf(call)) : [])
  ]
  // A mock stands in for the server, so it holds the answer from before any rule changed it.
  const { _meta, resultType: _, ...answer } = originalAnswer?.result ?? result ?? { content: [] }
  return {
    name: `${action}-${tool ?? method}`,
    ...(method !== "tools/call" && { method }),
    ...(conditions.length > 0 && { when: conditions.join(" && ") }),
    action,
    ...(action === "mock" ? { result: answer } : { timeout: "10m" })
  }
}
