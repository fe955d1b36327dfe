import type { ErrorObject } from "@signalbox/protocol/McpError"
import { messageOf } from "@signalbox/shared/Errors"
import { embeddedJson, isObject, type JsonObject, mapItems, mapMembers } from "@signalbox/shared/Json"
import {
  type Found,
  findMembers,
  findThroughEscapes,
  isColoured,
  maxLayers,
  replaceFound,
  type Span
} from "@signalbox/shared/Secrets"
import * as Either from "effect/Either"
import * as Interceptor from "../../Interceptor.js"
import { placeholder } from "../../Redaction.js"
import type { Redact } from "../../Rules.js"
import type { Act } from "./actions.js"
import type { Objection } from "./objections.js"
import { Pattern } from "./Pattern.js"

/** Keys whose values are the user's data throughout. Outside them, an object is the protocol's own. */
const dataKeys: ReadonlySet<string> = new Set(["arguments", "structuredContent", "data", "_meta"])
const structuralKeys: ReadonlySet<string> = new Set(["type", "mimeType", "role", "resultType", "requestState", "blob"])

/** Signalbox's own words for a consultation. Approvals and tapes tell one from another by them. */
const consultationKeys = ["model", "provider", "tools", "digest"]

/** Whether changing this part of a protocol object would break the message. */
const isStructural = (holder: JsonObject, key: string): boolean =>
  structuralKeys.has(key) || (key === "data" && (holder.type === "image" || holder.type === "audio"))

/** Such keys of `_meta` are read by the receiver, and hold nobody's data. */
const isMetaKey = (key: string): boolean => /^(?:io\.modelcontextprotocol|signalbox)\/|^progressToken$/.test(key)

class TooDeep extends Error {}

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g

/** In JSON, a number that a pattern has matched goes whole, and becomes a string. */
const withWholeNumbers = (text: string, found: ReadonlyArray<Found>): ReadonlyArray<Found> => {
  if (!/^\s*[[{]/.test(text)) return found
  const starts = found.filter(({ start, end }) => /^[\d.-]+$/.test(text.slice(start, end))).map(({ start }) => start)
  if (starts.length === 0 || embeddedJson(text) === undefined) return found
  const isStart = new Set(starts)
  const numbers = [...text.matchAll(stringOrNumber)].flatMap(({ 1: number = "", index }) =>
    [...number].some((_, offset) => isStart.has(index + offset))
      ? { start: index, end: index + number.length, quote: '"' }
      : []
  )
  return [...numbers, ...found]
}

/** The text as a JSON string, escaped as often as `quote` is. */
const between = (quote: string, text: string): string => {
  let escaped = text
  for (let length = 1; length <= quote.split("\\").length; length *= 2) escaped = JSON.stringify(escaped).slice(1, -1)
  return quote + escaped + quote
}

/** Makes a function, for one message, that gives back the very same value where there is nothing to hide. */
const scrubber = (patterns: ReadonlyArray<Pattern>, fields: ReadonlySet<string>, replacement: string) => {
  const isField = (key: string): boolean => fields.has(key.toLowerCase())

  const findFields = (text: string, depth: number): ReadonlyArray<Span> => {
    if (depth === maxLayers && text.includes('\\"')) throw new TooDeep()
    return isColoured(text) ? [] : findMembers(text, isField)
  }

  const withoutFields = (text: string): string =>
    fields.size === 0
      ? text
      : replaceFound(text, findThroughEscapes(text, findFields), ({ quote }) => between(quote, replacement))

  const withoutPattern = (text: string, pattern: Pattern): string => {
    const found = findThroughEscapes(text, (reading) => pattern.findAll(reading))
    if (found.length === 0) return text
    return replaceFound(text, withWholeNumbers(text, found), ({ quote }) =>
      quote === "" ? replacement : between(quote, replacement)
    )
  }

  const withoutPatterns = (text: string): string => patterns.reduce(withoutPattern, text)

  /** Records repeat their keys. */
  const keys = new Map<string, string>()
  const scrubKey = (key: string): string => {
    if (!keys.has(key)) keys.set(key, isMetaKey(key) ? key : withoutPatterns(key))
    return keys.get(key) as string
  }

  const scrubMember = (holder: JsonObject, key: string, isData: boolean): readonly [string, unknown] => {
    const value = holder[key]
    if (isData) return [scrubKey(key), isField(key) ? replacement : scrub(value, true)]
    if (isStructural(holder, key)) return [key, value]
    return [key, scrub(value, dataKeys.has(key) || (key === "content" && "action" in holder))]
  }

  const scrub = (value: unknown, isData: boolean): unknown => {
    if (typeof value === "string") return withoutPatterns(withoutFields(value))
    if (Array.isArray(value)) return mapItems(value, (item) => scrub(item, isData))
    return isObject(value) ? mapMembers(value, (key) => scrubMember(value, key, isData)) : value
  }

  return <A extends JsonObject | ErrorObject>(part: A) => scrub(part, false) as A
}

const refusingTooDeep =
  (act: Act): Act =>
  (context, now) => {
    try {
      return act(context, now)
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error
      return Interceptor.Block(`JSON in a string nests too deep to be redacted: more than ${maxLayers - 1} levels.`)
    }
  }

export const redact = ({
  patterns = [],
  fields = [],
  replacement = placeholder
}: Redact): Either.Either<Act, Objection> =>
  Either.try({
    try: (): Act => {
      const compiled = patterns.map((pattern) => new Pattern(pattern))
      const names = new Set(fields.map((field) => field.toLowerCase()))
      return refusingTooDeep(({ phase, message }) => {
        const scrub = scrubber(compiled, names, replacement)
        if (phase === "response") {
          const [result, error] = [message.result && scrub(message.result), message.error && scrub(message.error)]
          const isSame = result === message.result && error === message.error
          return isSame ? undefined : Interceptor.Modify({ result, error, conceal: true })
        }
        // The name says where the request goes.
        const kept = message.method === "signalbox/consult" ? consultationKeys : ["name"]
        const rest = Object.fromEntries(Object.entries(message.params).filter(([key]) => !kept.includes(key)))
        const scrubbed = scrub(rest)
        return scrubbed === rest
          ? undefined
          : Interceptor.Modify({ params: { ...message.params, ...scrubbed }, conceal: true })
      })
    },
    catch: (error) => ({ field: "patterns", message: `${messageOf(error)}.` })
  })
