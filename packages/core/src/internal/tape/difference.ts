/** How a value differs from a recorded one, in which a redacted part matches any other secret. */

import { asText, embeddedJson, isNumber, isObject, isSameJson, printJson } from "@signalbox/shared/Json"
import { placeholder } from "@signalbox/shared/Secrets"
import { distance } from "fastest-levenshtein"

export type Path = ReadonlyArray<string>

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

/** What stands in `actual` for each placeholder, or `undefined` if the text around them differs. */
export const holesIn = (recorded: string, actual: string): ReadonlyArray<string> | undefined => {
  const [first = "", ...middle] = recorded.split(placeholder)
  const last = middle.pop()
  if (last === undefined || !actual.startsWith(first) || !actual.endsWith(last)) return undefined
  const holes: Array<string> = []
  let from = first.length
  for (const part of middle) {
    const at = actual.indexOf(part, from + 1)
    if (at < 0) return undefined
    holes.push(actual.slice(from, at))
    from = at + part.length
  }
  return [...holes, actual.slice(from, actual.length - last.length)]
}

const fits = (recorded: string, actual: string): boolean =>
  holesIn(recorded, actual)?.every((hole) => oneSecret.test(hole)) ?? false

const maxDepth = 400

const memberOf = (holder: object, key: string): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value

/** `normalise` gives the part of a text that must match. */
export const differences = (
  recorded: unknown,
  actual: unknown,
  ignores: Ignores,
  normalise: (text: string) => string = (text) => text,
  path: Path = []
): ReadonlyArray<Difference> => {
  if (recorded === actual || ignores(path) || (recorded === placeholder && actual !== undefined)) return []
  if (isNumber(recorded) && isSameJson(recorded, actual)) return []
  if (typeof recorded === "string" && typeof actual === "string") {
    const [expected, found] = [normalise(recorded), normalise(actual)]
    if (expected === found || fits(expected, found)) return []
    const [before, now] = [embeddedJson(recorded), embeddedJson(actual)]
    if (before !== undefined && now !== undefined) return differences(before, now, ignores, normalise, path)
    return [{ path, recorded: expected, actual: found }]
  }
  const isAlike = (isObject(recorded) && isObject(actual)) || (Array.isArray(recorded) && Array.isArray(actual))
  if (!isAlike || path.length > maxDepth) return [{ path, recorded, actual }]
  return [...new Set([...Object.keys(recorded), ...Object.keys(actual)])].flatMap((key) =>
    differences(memberOf(recorded, key), memberOf(actual, key), ignores, normalise, [...path, key])
  )
}

const maxCompared = 300

/** The share of two texts that differs. Between their common start and end, only the first part is compared. */
const textDistance = (a: string, b: string): number => {
  const shorter = Math.min(a.length, b.length)
  let [start, end] = [0, 0]
  while (start < shorter && a[start] === b[start]) start++
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++
  const [restOfA, restOfB] = [a.slice(start, a.length - end), b.slice(start, b.length - end)]
  const rest = Math.max(restOfA.length, restOfB.length)
  const edits = distance(restOfA.slice(0, maxCompared), restOfB.slice(0, maxCompared))
  return (edits * Math.max(1, rest / maxCompared)) / Math.max(a.length, b.length, 1)
}

const valueDistance = ({ recorded, actual }: Difference): number => {
  if (recorded === undefined || actual === undefined) return 1
  if (typeof recorded !== "number" || typeof actual !== "number") return textDistance(asText(recorded), asText(actual))
  return Math.abs(recorded - actual) / (Math.abs(recorded) + Math.abs(actual))
}

/** Each difference counts a little, and up to ten times more the less alike its values are. */
export const weightOf = (all: ReadonlyArray<Difference>): number =>
  all.reduce((sum, each) => sum + 0.1 + 0.9 * valueDistance(each), 0)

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
