/** Takes secrets out of what is recorded. */
import { isNumber, isObject, type JsonObject, keepSpelling } from "@signalbox/protocol/internal/Json"
import { isSecretKey, quotedMember, shapes } from "./internal/tape/shapes.js"
import type { Entry } from "./TapeRecorder.js"

/** What stands in a secret's place. In a replay it matches any other secret. */
export const placeholder = "[redacted]"

export interface Redaction {
  /** Adds values to hide wherever they occur. Those under six characters would match all over, and are left out. */
  add(secrets: Iterable<string>): void
  /** Both give back the very same value where there is nothing to hide. */
  value<A>(value: A): A
  entry(entry: Entry): Entry
}

const shortest = 6
const maxEchoes = 100
const maxKeysRemembered = 5000

/** Under these, `password` names a field and holds no secret. */
const schemaKeys: ReadonlySet<string> = new Set(["inputSchema", "outputSchema", "requestedSchema"])

/** Inside a schema, in ordinary data, or somewhere under a key that sounds secret. */
type Place = "schema" | "data" | "secret"

/** A secret that happens to be one of these words is no reason to break every message. */
const protocolWords: ReadonlySet<string> = new Set(
  "arguments complete content contents description message messages object properties required resource result string".split(
    " "
  )
)

const isDistinct = (secret: string): boolean =>
  secret.length >= shortest && !placeholder.includes(secret) && !protocolWords.has(secret)

const isBytes = (holder: JsonObject, key: string): boolean =>
  key === "blob" ? "uri" in holder : key === "data" && (holder.type === "image" || holder.type === "audio")

const questionMethods: ReadonlySet<unknown> = new Set(["elicitation/create", "sampling/createMessage", "roots/list"])

/** A listed tool's name, or the method of a question. Without them nothing could be called or answered. */
const isName = (holder: JsonObject, key: string): boolean =>
  key === "name" ? "inputSchema" in holder : key === "method" && questionMethods.has(holder.method)

/** A secret also travels inside JSON text and inside URLs. */
const spellings = (secret: string): ReadonlyArray<string> => [
  secret,
  JSON.stringify(secret).slice(1, -1),
  new URLSearchParams({ _: secret }).toString().slice(2).replaceAll("+", "%20")
]

const longestFirst = (texts: Iterable<string>) => [...new Set(texts)].sort((a, b) => b.length - a.length)

/** Changes every string, copying only what holds a changed one. */
const mapStrings = (
  value: unknown,
  place: Place,
  change: (text: string, place: Place) => string,
  placeOf: (key: string, place: Place) => Place
): unknown => {
  if (typeof value === "string") return change(value, place)
  if (isNumber(value)) return place === "secret" ? placeholder : value
  if (Array.isArray(value)) {
    const items = value.map((item) => mapStrings(item, place, change, placeOf))
    return items.every((item, index) => item === value[index]) ? value : keepSpelling(items, value)
  }
  if (!isObject(value)) return value
  let changed: Map<string, readonly [string, unknown]> | undefined
  for (const key in value) {
    if (isBytes(value, key) || isName(value, key)) continue
    const name = change(key, "schema")
    const child = mapStrings(value[key], placeOf(key, place), change, placeOf)
    if (name === key && Object.is(child, value[key])) continue
    changed ??= new Map()
    changed.set(key, [name, child])
  }
  const members = changed
  return members === undefined
    ? value
    : keepSpelling(Object.fromEntries(Object.entries(value).map((m) => members.get(m[0]) ?? m)), value)
}

/** Hides the given secrets, values under keys such as `password`, and tokens of well-known shapes. */
export const make = (secrets: Iterable<string> = []): Redaction => {
  const [anyShape, everyShape] = [new RegExp(shapes), new RegExp(shapes, "g")]
  const verdicts = new Map<string, boolean>()
  let known: ReadonlyArray<string> = []

  const soundsSecret = (key: string): boolean => {
    let verdict = verdicts.get(key)
    if (verdict === undefined) {
      verdict = isSecretKey(key.slice(-40))
      if (verdicts.size < maxKeysRemembered && key.length <= 40) verdicts.set(key, verdict)
    }
    return verdict
  }

  const placeOf = (key: string, place: Place): Place =>
    place !== "data" ? place : schemaKeys.has(key) ? "schema" : soundsSecret(key) ? "secret" : "data"

  const without = (text: string, hidden: ReadonlyArray<string>): string => {
    let left = text
    for (const secret of hidden) if (left.includes(secret)) left = left.replaceAll(secret, placeholder)
    return left
  }

  const value = <A>(given: A): A => {
    const found: Array<string> = []
    const hide = (secret: string): string => {
      if (isDistinct(secret) && found.length < maxEchoes) found.push(secret)
      return secret === "" ? secret : placeholder
    }
    const scrub = (text: string, place: Place): string => {
      if (place === "secret") return hide(text)
      if (text.length < shortest) return text
      let left = without(text, known)
      if (place === "data" && left.includes('"')) {
        left = left.replace(quotedMember, (all, opening, key, held) => (soundsSecret(key) ? opening + hide(held) : all))
      }
      if (!anyShape.test(left)) return left
      return left.replace(everyShape, (_, ...groups) => groups.slice(0, -2).join("") + placeholder)
    }
    const scrubbed = mapStrings(given, "data", scrub, placeOf)
    if (found.length === 0) return scrubbed as A
    // A tool may repeat in its answer what it was given as a password.
    const echoes = longestFirst(found.flatMap(spellings))
    const unecho = (text: string, place: Place) => (place === "schema" ? text : without(text, echoes))
    return mapStrings(scrubbed, "data", unecho, (key, place) => (schemaKeys.has(key) ? "schema" : place)) as A
  }

  const entry = (given: Entry): Entry => {
    const { params, modifiedParams, result, error, originalAnswer, decisions } = given
    const parts = { params, modifiedParams, result, error, originalAnswer, decisions }
    const scrubbed = value(parts)
    if (scrubbed === parts) return given
    if (given.tool === undefined) return { ...given, ...scrubbed }
    // The name says which tool ran.
    return {
      ...given,
      ...scrubbed,
      params: { ...scrubbed.params, name: params.name },
      modifiedParams: modifiedParams && { ...scrubbed.modifiedParams, name: modifiedParams.name }
    }
  }

  const add = (more: Iterable<string>): void => {
    known = longestFirst([...known, ...[...more].filter(isDistinct).flatMap(spellings)])
  }
  add(secrets)
  return { add, value, entry }
}
