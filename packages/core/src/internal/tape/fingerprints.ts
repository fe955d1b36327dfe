/**
 * Tells apart calls that differ only in what was redacted, without giving that away.
 *
 * A fingerprint is the first bits of a hidden value's hash. A value that looks random gets them all, which says nothing
 * that helps to guess it. Any other could be guessed and checked, so it gets only as many as tell it from the values
 * that the same principal sent before in that place of that call: none for the first, and two on average for a second.
 * Each value that was recorded therefore fits its own fingerprint better than any other.
 */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { asText, canonical, isObject } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import { looksRandom, placeholder } from "@signalbox/shared/Secrets"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import type { Entry } from "../../TapeRecorder.js"
import { holesIn, type Ignores, type Path } from "./difference.js"
import { identityOf, type Recording } from "./recordings.js"

const bits = 32
const maxPlaces = 10_000
const maxValuesInPlace = 1000

/** FNV-1a over UTF-16 code units, then MurmurHash3's finaliser. It is part of the tape format. */
const hashOf = (text: string): string => {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return ((hash ^ (hash >>> 16)) >>> 0).toString(2).padStart(bits, "0")
}

interface Hidden {
  readonly path: Path
  readonly text: string
  /** False where the secret could not be told from the text around it, so that `text` holds both. */
  readonly isExact: boolean
}

const hiddenInText = (redacted: string, actual: unknown, path: Path): ReadonlyArray<Hidden> => {
  const count = redacted.split(placeholder).length - 1
  if (count === 0) return []
  const text = isObject(actual) || Array.isArray(actual) ? canonical(actual) : asText(actual)
  const holes = holesIn(redacted, text)
  return Array.from({ length: count }, (_, index) => ({
    path,
    text: holes?.[index] ?? text,
    isExact: holes !== undefined
  }))
}

/** What stands in `actual` for each placeholder of `redacted`, in the order of sorted keys. */
const hiddenIn = (redacted: unknown, actual: unknown, path: Path = []): ReadonlyArray<Hidden> => {
  if (typeof redacted === "string") return hiddenInText(redacted, actual, path)
  if (!isObject(redacted) && !Array.isArray(redacted)) return []
  const members = new Map(isObject(actual) || Array.isArray(actual) ? Object.entries(actual) : [])
  const sorted = Object.entries(redacted).sort(([a], [b]) => (a < b ? -1 : 1))
  const inValues = sorted.flatMap(([key, child]) => hiddenIn(child, members.get(key), [...path, key]))
  if (!sorted.some(([key]) => key.includes(placeholder))) return inValues
  const hiddenKeys = [...members.keys()].filter((key) => !Object.hasOwn(redacted, key))
  return [...inValues, { path, text: hiddenKeys.sort().join(" "), isExact: true }]
}

const uuid = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/i

/** A weak password looks random too, once it is a digest in hexadecimal, or in base64 as `Basic` has it. */
const mayEncodePassword = (word: string): boolean =>
  /^[\da-f]+$/i.test(word) ||
  !Either.getOrElse(
    Encoding.decodeBase64String(word.padEnd(Math.ceil(word.length / 4) * 4, "=")),
    () => "\uFFFD"
  ).includes("\uFFFD")

/** An address or a sentence around a random run may be public, and leave only a weak password to guess. */
const isUnguessable = ({ text, isExact }: Hidden): boolean => {
  const word = /^(?:\w+ )?([\w+/=.~-]{20,})$/.exec(text.slice(0, 1000))?.[1]
  return isExact && word !== undefined && (uuid.test(word) || (looksRandom(word) && !mayEncodePassword(word)))
}

const sharedBits = (a: string, b: string): number => Math.clz32(Number.parseInt(a, 2) ^ Number.parseInt(b, 2))

export class Fingerprinter {
  /** For each place in a call, the fingerprint that each value's hash was given. */
  private readonly places = new Recent<string, Map<string, string>>(maxPlaces)

  /** One for each hidden value of the call, or `undefined` if all would be empty. */
  take(redacted: Entry, original: Entry): ReadonlyArray<string> | undefined {
    if (redacted.kind !== "call" || redacted.parent !== undefined) return undefined
    const request = identityOf(redacted)
    const call = hashOf(canonical(request))
    const fingerprints = hiddenIn(request.params, identityOf(original).params).map((hidden, index) =>
      this.fingerprint(`${redacted.principal} ${call} ${index}`, hidden)
    )
    return fingerprints.some(Boolean) ? fingerprints : undefined
  }

  private fingerprint(place: string, hidden: Hidden): string {
    const hash = hashOf(hidden.text)
    if (isUnguessable(hidden)) return hash
    const seen = this.places.get(place) ?? new Map<string, string>()
    this.places.set(place, seen)
    const fingerprint =
      seen.get(hash) ?? hash.slice(0, Math.max(0, ...Array.from(seen.keys(), (other) => sharedBits(hash, other) + 1)))
    if (seen.size < maxValuesInPlace) seen.set(hash, fingerprint)
    return fingerprint
  }
}

const scoreOf = (fingerprint: string, hidden: Hidden): number => {
  if (fingerprint.length < bits && isUnguessable(hidden)) return -2
  return hashOf(hidden.text).startsWith(fingerprint) ? fingerprint.length : -1
}

/** How well the secrets of a request fit those of a recorded call. The call that had these very ones fits best. */
export const fitOf = ({ request, entry }: Recording, { params }: Mcp.Request, ignores: Ignores): number => {
  const isIgnored = ({ path }: Hidden) => path.some((_, index) => ignores(path.slice(0, index + 1)))
  return hiddenIn(request.params, params).reduce(
    (sum, hidden, index) =>
      isIgnored(hidden) || hidden.text === placeholder ? sum : sum + scoreOf(entry.fingerprints?.[index] ?? "", hidden),
    0
  )
}
