/** Takes secrets out of what is recorded. */
import { isNumber, isObject, type JsonObject, mapItems, mapMembers } from "@signalbox/shared/Json"
import {
  endsInKey,
  findKeyLines,
  findSecrets,
  isCurrency,
  isPlain,
  isSecretHeader,
  type Kind,
  Known,
  kindOf,
  labelOf,
  looksRandom
} from "@signalbox/shared/Secrets"
import { Fingerprinter } from "./internal/tape/fingerprints.js"
import type { Entry } from "./TapeRecorder.js"

/** What stands in a secret's place. In a replay it matches any other secret. */
export const placeholder: "[redacted]" = Known.placeholder

export interface Redaction {
  /** Adds values to hide wherever they occur. Those under six characters would match all over, and are left out. */
  add(secrets: Iterable<string>): void
  /** Both give back the very same value where there is nothing to hide. */
  value<A>(value: A): A
  /** It also gives a call the `fingerprints` that tell it from one with other secrets. */
  entry(entry: Entry): Entry
}

const maxEchoes = 100
const maxKeysRemembered = 5000

/** Under these, `password` names a field and holds no secret. */
const schemaKeys: ReadonlySet<string> = new Set(["inputSchema", "outputSchema", "requestedSchema"])

/** Inside a schema, in ordinary data, or somewhere under a name that sounds secret. */
type Place = "schema" | "data" | Kind

/** A secret that happens to be one of these words is no reason to break every message. */
const protocolWords: ReadonlySet<string> = new Set(
  "arguments complete content contents description message messages object properties required resource result string".split(
    " "
  )
)

const isDistinct = (secret: string): boolean => secret.length >= Known.shortest && !protocolWords.has(secret)

/** Quotes around a value would match those of JSON, and a password that is "password" would match its own name. */
const asEcho = (spelling: string): ReadonlyArray<string> => {
  const bare = spelling.replace(/^[\\"]{1,99}|[\\"]{1,99}$/g, "")
  return isDistinct(bare) && !/^(?:password|secret)$/i.test(bare) ? [bare] : []
}

const isBytes = (holder: JsonObject, key: string): boolean =>
  key === "blob" ? "uri" in holder : key === "data" && (holder.type === "image" || holder.type === "audio")

const questionMethods: ReadonlySet<unknown> = new Set(["elicitation/create", "sampling/createMessage", "roots/list"])

/** A listed tool's name, or the method of a question. Without them nothing could be called or answered. */
const isName = (holder: JsonObject, key: string): boolean =>
  key === "name" ? "inputSchema" in holder : key === "method" && questionMethods.has(holder.method)

/** In a list of arguments or of headers, a value goes by the item before it. A list of headers' names has no values. */
const isValueOf = (label: unknown, item: unknown): label is string => {
  if (typeof label !== "string" || typeof item !== "string" || item.startsWith("-")) return false
  return /^--[\w-]{2,60}$/.test(label) || (isSecretHeader(label) && !/^[a-z-]+$/i.test(item))
}

/** Changes every key, string and number, copying only what holds a changed one. */
const mapLeaves = (
  root: unknown,
  change: (text: string, place: Place) => string,
  placeOf: (label: string, place: Place) => Place
): unknown => {
  const walk = (value: unknown, place: Place): unknown => {
    if (typeof value === "string") return change(value, place)
    if (isNumber(value) || typeof value === "bigint")
      return place === "schema" || change(String(value), place) !== placeholder ? value : placeholder
    if (Array.isArray(value)) {
      return mapItems(value, (item, index) => {
        const before: unknown = value[index - 1]
        return walk(item, isValueOf(before, item) ? placeOf(before, place) : place)
      })
    }
    if (!isObject(value)) return value
    return mapMembers(value, (key) =>
      isBytes(value, key) || isName(value, key)
        ? [key, value[key]]
        : [change(key, "schema"), walk(value[key], placeOf(labelOf(value, key), place))]
    )
  }
  return walk(root, "data")
}

const placeUnder = (label: string): Place => {
  const kind = kindOf(label)
  return kind === undefined || kind === "parameter" ? "data" : kind
}

const isSecretIn = (place: Place, text: string): boolean => {
  if (place === "token") return !isCurrency(text)
  return place === "key" ? looksRandom(text) : place === "password" || place === "vague"
}

/**
 * Hides the given secrets, values under names such as `password`, and tokens of well-known shapes.
 *
 * @example
 * import { Redaction } from "signalbox/core"
 *
 * const redaction = Redaction.make(["correct-horse"])
 * const shown = redaction.value({ note: "Use correct-horse" }) // { note: "Use [redacted]" }
 */
export const make = (secrets: Iterable<string> = []): Redaction => {
  const places = new Map<string, Place>()
  /** Most keys come again and again, and hold nothing. */
  const cleanKeys = new Set<string>()
  const fingerprinter = new Fingerprinter()
  let known: ReadonlyArray<string> = []

  const placeOf = (label: string, outer: Place): Place => {
    if (outer !== "data" && outer !== "key") return outer
    const place = places.get(label) ?? (schemaKeys.has(label) ? "schema" : placeUnder(label))
    if (places.size < maxKeysRemembered && label.length <= 60) places.set(label, place)
    return place
  }

  const value = <A>(given: A): A => {
    const echoes = new Set<string>()
    let isInKey = false

    const remember = (secret: string): void => {
      if (isDistinct(secret) && echoes.size < maxEchoes) echoes.add(secret)
    }

    const onNamed = (secret: string): void => {
      if (!isPlain(secret)) remember(secret)
    }

    const scrub = (text: string, place: Place): string => {
      if (text !== "" && isSecretIn(place, text)) {
        remember(text)
        return placeholder
      }
      if (text.length < Known.shortest) return text
      const continuesKey = isInKey
      isInKey = endsInKey(text) ?? isInKey
      const found = findSecrets(text, { known, onNamed: place === "schema" ? undefined : onNamed })
      const keyLines = continuesKey ? findKeyLines(text).map((line) => ({ ...line, quote: "" })) : []
      return Known.conceal(text, [...found, ...keyLines])
    }

    const scrubKey = (key: string): string => {
      if (cleanKeys.has(key)) return key
      const shown = scrub(key, "schema")
      if (shown === key && cleanKeys.size < maxKeysRemembered && key.length < 32) cleanKeys.add(key)
      return shown
    }

    const scrubbed = mapLeaves(
      given,
      (text, place) => (place === "schema" ? scrubKey(text) : scrub(text, place)),
      placeOf
    )
    if (echoes.size === 0) return scrubbed as A
    // A tool may repeat in its answer what it was given as a password.
    const spelt = Known.spellings(echoes).flatMap(asEcho)
    const hideEchoes = (text: string) => Known.hide(text, (reading) => Known.findKnown(reading, spelt))
    const unecho = (text: string, place: Place) => (place === "schema" ? text : hideEchoes(text))
    return mapLeaves(scrubbed, unecho, (label, place) => (schemaKeys.has(label) ? "schema" : place)) as A
  }

  const entry = (given: Entry): Entry => {
    const { params, modifiedParams, result, error, originalAnswer, decisions } = given
    const parts = { params, modifiedParams, result, error, originalAnswer, decisions }
    const scrubbed = value(parts)
    if (scrubbed === parts) return given
    // The name says which tool ran.
    const names = given.tool !== undefined && {
      params: { ...scrubbed.params, name: params.name },
      modifiedParams: modifiedParams && { ...scrubbed.modifiedParams, name: modifiedParams.name }
    }
    const hidden = { ...given, ...scrubbed, ...names }
    const fingerprints = scrubbed.params === params ? undefined : fingerprinter.take(hidden, given)
    return fingerprints === undefined ? hidden : { ...hidden, fingerprints }
  }

  const add = (more: Iterable<string>): void => {
    cleanKeys.clear()
    known = [...new Set([...known, ...Known.spellings([...more].filter(isDistinct))])]
  }
  add(secrets)
  return { add, value, entry }
}
