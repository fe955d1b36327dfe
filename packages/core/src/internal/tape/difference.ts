/** How a value differs from a recorded one, in which a redacted part matches any other secret. */
import { isNumber, isObject, isSameJson, printJson } from "@signalbox/protocol/internal/Json"
import { placeholder } from "../../Redaction.js"
import { embeddedJson } from "../embeddedJson.js"

type Path = ReadonlyArray<string>

export interface Difference {
  readonly path: Path
  readonly recorded: unknown
  readonly actual: unknown
}

export type Ignores = (path: Path) => boolean

/** A field is the end of a path, such as `requestId` or `filter.since`. `*` stands for one key or index. */
export const ignoring = (fields: ReadonlyArray<string>): Ignores => {
  const endings = fields.flatMap((field) => [field, field.replace(/^args\./, "arguments.")]).map((f) => f.split("."))
  return (path) =>
    endings.some(
      (ending) =>
        ending.length <= path.length &&
        ending.every((key, index) => key === "*" || key === path[path.length - ending.length + index])
    )
}

export const without = (value: unknown, ignores: Ignores, path: Path = []): unknown => {
  if (!isObject(value) && !Array.isArray(value)) return value
  const kept = Object.entries(value)
    .filter(([key]) => !ignores([...path, key]))
    .map(([key, child]) => [key, without(child, ignores, [...path, key])] as const)
  return Array.isArray(value) ? kept.map(([, child]) => child) : Object.fromEntries(kept)
}

/** Inside a longer text, a secret is one word. Anything wider would let a different statement pass for the recorded. */
const oneSecret = /^(?:(?:Bearer|Basic|Token) )?[^\s;"'`]+$/

const fits = (recorded: string, actual: string): boolean => {
  const [first = "", ...middle] = recorded.split(placeholder)
  const last = middle.pop()
  if (last === undefined || !actual.startsWith(first)) return false
  let from = first.length
  for (const part of middle) {
    const at = actual.indexOf(part, from + 1)
    if (at < 0 || !oneSecret.test(actual.slice(from, at))) return false
    from = at + part.length
  }
  return actual.endsWith(last) && oneSecret.test(actual.slice(from, actual.length - last.length))
}

const maxDepth = 400

const memberOf = (holder: object, key: string): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value

/** `essence` gives the part of a text that must match. */
export const differences = (
  recorded: unknown,
  actual: unknown,
  ignores: Ignores,
  essence: (text: string) => string = (text) => text,
  path: Path = []
): ReadonlyArray<Difference> => {
  if (recorded === actual || ignores(path) || (recorded === placeholder && actual !== undefined)) return []
  if (isNumber(recorded) && isSameJson(recorded, actual)) return []
  if (typeof recorded === "string" && typeof actual === "string") {
    const [expected, found] = [essence(recorded), essence(actual)]
    if (expected === found || fits(expected, found)) return []
    const [before, now] = [embeddedJson(recorded), embeddedJson(actual)]
    if (before !== undefined && now !== undefined) return differences(before, now, ignores, essence, path)
    return [{ path, recorded: expected, actual: found }]
  }
  const isAlike = (isObject(recorded) && isObject(actual)) || (Array.isArray(recorded) && Array.isArray(actual))
  if (!isAlike || path.length > maxDepth) return [{ path, recorded, actual }]
  return [...new Set([...Object.keys(recorded), ...Object.keys(actual)])].flatMap((key) =>
    differences(memberOf(recorded, key), memberOf(actual, key), ignores, essence, [...path, key])
  )
}

const shown = 10
const width = 120

/** Long values are cut to where they part. */
const excerpts = ({ recorded, actual }: Difference): ReadonlyArray<string> => {
  const [a = "", b = ""] = [recorded, actual].map((value) => printJson(value) ?? "nothing")
  let same = 0
  while (same < a.length && a[same] === b[same]) same++
  const from = same < width - 20 ? 0 : same - 40
  return [a, b].map((t) => `${from > 0 ? "…" : ""}${t.slice(from, from + width)}${t.length > from + width ? "…" : ""}`)
}

export const describe = (all: ReadonlyArray<Difference>): ReadonlyArray<string> => [
  ...all.slice(0, shown).map((each) => {
    const [recorded, actual] = excerpts(each)
    return `  ${each.path.join(".").slice(0, 200)}: recorded ${recorded}, got ${actual}`
  }),
  ...(all.length > shown ? [`  and ${all.length - shown} more`] : [])
]
