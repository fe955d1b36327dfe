/**
 * JSON that keeps its numbers. Any part of a message is read with `parseJson` and written with `printJson`.
 *
 * A number that a double would round is an `ExactNumber`, which a walk must treat as a leaf, as `isObject` does. One
 * that JavaScript only spells otherwise, such as `1.0` or `1e3`, is a plain number whose array or object remembers the
 * spelling.
 */
import { compareNumber, isInteger, splitNumber } from "lossless-json"
import { ExactNumber } from "./ExactNumber.js"

/** A decoded JSON object. Its values stay `unknown` until somebody needs them, so forwarding costs nothing. */
export type JsonObject = { readonly [key: string]: unknown }

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)

export const isNumber = (value: unknown): value is number | ExactNumber =>
  typeof value === "number" || value instanceof ExactNumber

/** An array or an object. */
type Holder = { readonly [key: string]: unknown }
type Path = ReadonlyArray<string>

export const isHolder = (value: unknown): value is Holder => Array.isArray(value) || isObject(value)

type Literals = Record<string | number, string>

class Itself {
  constructor(holder: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how a subclass puts its private field on `holder`
    return holder
  }
}

/**
 * The literals of a holder's plain numbers that JavaScript would spell otherwise, by key. They are in a private field,
 * which no other code can see. A WeakMap would do the same, but stalls for many seconds at millions of keys.
 */
class Spellings extends Itself {
  readonly #literals: Literals = {}

  static of(holder: object): Literals | undefined {
    return #literals in holder ? holder.#literals : undefined
  }

  static set(holder: object, key: string | number, literal: string): void {
    if (!Object.isExtensible(holder)) return
    const literals = (#literals in holder ? holder : new Spellings(holder)).#literals
    if (key === "__proto__")
      Object.defineProperty(literals, key, { value: literal, enumerable: true, configurable: true })
    else literals[key] = literal
  }
}

/** The value of a JSON number's literal. */
export const numberOf = (literal: string): number | ExactNumber => {
  const nearest = Number(literal)
  if (literal.length <= 15 && !/[eE]/.test(literal)) return nearest
  const fits = isInteger(literal)
    ? Number.isSafeInteger(nearest)
    : Number.isFinite(nearest) && compareNumber(literal, String(nearest)) === 0
  return fits ? nearest : new ExactNumber(literal)
}

const maxWholeDigits = 1000

/** The value of an `ExactNumber` that is whole and has at most `maxWholeDigits` digits. */
export const bigIntOf = (number: ExactNumber): bigint | undefined => {
  const { sign, digits, exponent } = splitNumber(number.text)
  if (exponent + 1 < digits.length || exponent >= maxWholeDigits) return undefined
  return BigInt(sign + digits.padEnd(exponent + 1, "0"))
}

/** Gives its digits to the number under `key`, which was read from `literal`. */
export const setNumber = (holder: object, key: string | number, literal: string): void => {
  const value = numberOf(literal)
  if (value instanceof ExactNumber) Reflect.set(holder, key, value)
  else if (String(value) !== literal) Spellings.set(holder, key, literal)
}

/** Gives `copy`, a changed copy of `originals`, the spelling of the numbers that it took from them. The last wins. */
export const keepSpelling = <A extends object>(copy: A, ...originals: ReadonlyArray<object>): A => {
  for (const original of originals) {
    const literals = Spellings.of(original)
    if (literals === undefined) continue
    for (const [key, literal] of Object.entries(literals)) Spellings.set(copy, key, literal)
  }
  return copy
}

/** `keepSpelling` at every depth, for a copy that other code made. Parts correspond by their paths. */
export const keepSpellingDeep = <A>(copy: A, original: unknown): A => {
  if (copy === original || !isHolder(copy) || !isHolder(original)) return copy
  for (const key of Object.keys(copy)) if (Object.hasOwn(original, key)) keepSpellingDeep(copy[key], original[key])
  return Spellings.of(copy) ? copy : keepSpelling(copy, original)
}

export const hasExactNumber = (value: unknown): boolean => {
  if (typeof value !== "object" || value === null) return false
  if (value instanceof ExactNumber) return true
  if (Array.isArray(value)) return value.some(hasExactNumber)
  for (const key in value) if (hasExactNumber((value as Holder)[key])) return true
  return false
}

/**
 * For code that takes only plain numbers: `value` with the nearest double in place of each `ExactNumber`, or of those
 * at the paths that `isWanted` picks. What holds none is not copied.
 */
export const rounded = <A>(value: A, isWanted?: (path: Path) => boolean, path: Path = []): A => {
  if (value instanceof ExactNumber) return (isWanted?.(path) === false ? value : Number(value)) as A
  if (!isHolder(value)) return value
  const entries = Object.keys(value).map(
    (key) => [key, rounded(value[key], isWanted, isWanted && [...path, key])] as const
  )
  if (entries.every(([key, child]) => Object.is(child, value[key]))) return value
  const copy = Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries)
  return keepSpelling(copy, value) as A
}

const quote = 0x22
const backslash = 0x5c
const minus = 0x2d
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39
const numberLiteral = /[-+.\deE]+/y
/** Most numbers, told without converting them: up to 15 digits, no exponent, and no zero that JavaScript would drop. */
const shortLiteral = /(?:0|-?[1-9]\d{0,14}|-?(?:[1-9]\d{0,6}\.|0\.(?!0{6}))\d{0,7}[1-9])(?![.\deE])/
/** What needs no closer look: short numbers, short strings without escapes, and all that is neither. */
const ordinary = new RegExp(String.raw`(?:[^"\d-]+|"[^"\\]{0,200}"|${shortLiteral.source}){0,500}`, "y")

/** The offset of the quote that ends the string which opens at `opening`, or else the text's length. */
export const closingQuote = (text: string, opening: number): number => {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1
    while (text.charCodeAt(before) === backslash) before--
    if ((at - before) % 2 === 1) return at
  }
  return text.length
}

const endOfMatch = (sticky: RegExp, text: string, start: number): number => {
  sticky.lastIndex = start
  return sticky.test(text) ? sticky.lastIndex : start
}

const survives = (literal: string): boolean => {
  const value = Number(literal)
  return String(value) === literal && (Number.isSafeInteger(value) || !isInteger(literal))
}

/** Valid JSON with quotes around each number that `JSON.parse` does not keep as written, if there is one. */
const quoteNumbers = (text: string): string | undefined => {
  let quoted = ""
  let copied = 0
  let at = 0
  while (at < text.length) {
    const start = endOfMatch(ordinary, text, at)
    const code = text.charCodeAt(start)
    at = code === quote ? closingQuote(text, start) + 1 : start
    if (code !== minus && !isDigit(code)) continue
    at = endOfMatch(numberLiteral, text, start)
    const literal = text.slice(start, at)
    if (survives(literal)) continue
    quoted += `${text.slice(copied, start)}"${literal}"`
    copied = at
  }
  return copied === 0 ? undefined : quoted + text.slice(copied)
}

/** Where `parsed` has a number and its twin has a string, that string is the number's literal. */
const restoreNumbers = (parsed: Holder, twin: Holder): void => {
  // A list, not recursion: the depth has not been checked yet.
  const pairs: Array<[Holder, Holder]> = [[parsed, twin]]
  for (let pair = pairs.pop(); pair !== undefined; pair = pairs.pop()) {
    const [holder, literals] = pair
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const value = holder[key]
      const literal = literals[key]
      if (typeof value === "number" && typeof literal === "string") setNumber(holder, key, literal)
      else if (typeof value === "object" && value !== null) pairs.push([value as Holder, literal as Holder])
    }
  }
}

/** `JSON.parse`, except that no number loses a digit. It throws what `JSON.parse` throws. */
export const parseJson = <A = unknown>(text: string): A => {
  const value: A = JSON.parse(text)
  const quoted = quoteNumbers(text)
  if (quoted === undefined) return value
  const root = { value }
  restoreNumbers(root, { value: JSON.parse(quoted) })
  return root.value
}

/** Whether `JSON.stringify` would change a number in `value`. */
const needsLiterals = (value: unknown): boolean => {
  if (typeof value !== "object" || value === null) return false
  if (value instanceof ExactNumber || Spellings.of(value) !== undefined) return true
  if (Array.isArray(value)) return value.some(needsLiterals)
  for (const key in value) if (needsLiterals((value as Holder)[key])) return true
  return false
}

/** The literal with which the number under `key` was read, if JavaScript would spell it otherwise. */
const spellingOf = (holder: object, key: string | number, value: unknown): string | undefined => {
  const literal = Spellings.of(holder)?.[key]
  return typeof literal === "string" && Object.is(Number(literal), value) ? literal : undefined
}

/** Assigns as `JSON.parse` does, for which "__proto__" is a key like any other. */
export const setMember = (holder: object, key: string | number, value: unknown): void => {
  const members = holder as Record<string | number, unknown>
  // Of two equal keys, the first must not leave its spelling to the second.
  if (typeof key === "string") delete Spellings.of(holder)?.[key]
  if (key !== "__proto__") members[key] = value
  else Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true })
}

/** Copies a member from one array or object to another, with its spelling. */
export const copyMember = (from: object, key: string | number, to: object, newKey: string | number): void => {
  const value = (from as Holder)[key]
  setMember(to, newKey, value)
  const literal = typeof value === "number" ? spellingOf(from, key, value) : undefined
  if (literal !== undefined) Spellings.set(to, newKey, literal)
}

/** `JSON.stringify`, except that numbers are written as `parseJson` read them. */
export const printJson = (value: unknown, indent?: number): string => {
  if (!needsLiterals(value)) return JSON.stringify(value, undefined, indent)
  // Node 20 has no `JSON.rawJSON`, so each literal is written as a marked string, and then loses its quotes.
  const mark = `${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}:`
  function marked(this: object, key: string, child: unknown): unknown {
    if (child instanceof ExactNumber) return `${mark}${child}`
    const literal = typeof child === "number" ? spellingOf(this, key, child) : undefined
    return literal === undefined ? child : mark + literal
  }
  const [start, ...pieces] = JSON.stringify(value, marked, indent).split(`"${mark}`)
  return start + pieces.map((piece) => piece.replace('"', "")).join("")
}

/** `value` if it is an object, and an empty one otherwise. */
export const objectOrEmpty = (value: unknown): JsonObject => (isObject(value) ? value : {})

/** `value` if it is an array, and an empty one otherwise. */
export const listOrEmpty = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

/** The items of `value` that are objects, if it is an array. */
export const objectsIn = (value: unknown): Array<JsonObject> => listOrEmpty(value).filter(isObject)

/** For JSON of unknown type. `String` throws on an object that has a "toString" key. */
export const asText = (value: unknown): string => (typeof value === "object" ? printJson(value) : String(value))

/** Whether `value` nests arrays and objects more than `limit` deep. */
export const isDeeperThan = (value: unknown, limit: number): boolean => {
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) return false
  if (limit === 0) return true
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(item, limit - 1))
  for (const key in value) if (isDeeperThan((value as Holder)[key], limit - 1)) return true
  return false
}

/** A Handler's result may even hold itself. */
const maxSizedDepth = 300

/** About how many characters `value` takes as JSON, found without writing it. The count stops soon after `most`. */
export const sizeOf = (value: unknown, most: number, depth = 0): number => {
  if (typeof value === "string") return value.length + 8
  if (typeof value !== "object" || value === null) return 8
  if (depth > maxSizedDepth) return most + 1
  let size = 8
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    size += (typeof key === "string" ? key.length + 4 : 8) + sizeOf((value as Holder)[key], most - size, depth + 1)
    if (size > most) break
  }
  return size
}

const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1)

/** One form for all the literals of a value. */
const normalised = (number: ExactNumber): number | ExactNumber => {
  const { sign, digits, exponent } = splitNumber(number.text)
  return Number.isSafeInteger(exponent) ? numberOf(`${sign}0.${digits}e${exponent + 1}`) : number
}

const sorted = (value: unknown, numbers: "as written" | "normalised"): unknown => {
  if (value instanceof ExactNumber) return numbers === "normalised" ? normalised(value) : value
  if (typeof value !== "object" || value === null || value instanceof Date) return value
  const entries = Object.entries(value).map(([key, child]): [string, unknown] => [key, sorted(child, numbers)])
  const copy = Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries.sort(byKey))
  return numbers === "normalised" ? copy : keepSpelling(copy, value)
}

/** JSON with sorted keys, and numbers as they were written. */
export const printSorted = (value: unknown): string => printJson(sorted(value, "as written")) ?? "null"

/** JSON with sorted keys and one spelling for each number: equal values give equal text. */
export const canonical = (value: unknown): string => printJson(sorted(value, "normalised")) ?? "null"

/** Whether two values are the same JSON, whatever the order of their keys and the spelling of their numbers. */
export const isSameJson = (a: unknown, b: unknown): boolean =>
  a === b ||
  ((typeof a === "object" || typeof b === "object") &&
    a !== undefined &&
    b !== undefined &&
    canonical(a) === canonical(b))

/** Applies a JSON merge patch (RFC 7396) without changing `target`. */
export const mergePatch = (target: unknown, patch: JsonObject): JsonObject => {
  // A Map, because assigning the key "__proto__" to an object would not store it.
  const merged = new Map(Object.entries(objectOrEmpty(target)))
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key)
    else if (isObject(value)) merged.set(key, mergePatch(merged.get(key), value))
    // A list is copied, so that no result shares anything with the patch.
    else merged.set(key, Array.isArray(value) ? parseJson(printJson(value)) : value)
  }
  return keepSpelling(Object.fromEntries(merged), objectOrEmpty(target), patch)
}

/** A new object with the same keys. */
export const mapValues = (object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))

/** Changes the items of an array. If none changed, it gives back the very same array. */
export const mapItems = (
  items: ReadonlyArray<unknown>,
  change: (item: unknown, index: number) => unknown
): ReadonlyArray<unknown> => {
  const changed = items.map(change)
  return changed.every((item, index) => Object.is(item, items[index])) ? items : keepSpelling(changed, items)
}

/** `mapItems` for an object. No member is lost: a new key that is taken gets a number, as in `[redacted] 2`. */
export const mapMembers = (holder: JsonObject, change: (key: string) => readonly [string, unknown]): JsonObject => {
  const keys = Object.keys(holder)
  const changed = keys.map(change)
  if (changed.every((member, index) => member[0] === keys[index])) {
    let copy: object | undefined
    for (const member of changed) {
      if (Object.is(member[1], holder[member[0]])) continue
      copy ??= { ...holder }
      setMember(copy, member[0], member[1])
    }
    return copy === undefined ? holder : keepSpelling(copy as JsonObject, holder)
  }
  const counts = new Map<string, number>()
  const taken = new Set(keys.filter((key, index) => changed[index]?.[0] === key))
  const unique = (wanted: string): string => {
    let [key, count] = [wanted, counts.get(wanted) ?? 1]
    while (taken.has(key)) key = `${wanted} ${++count}`
    counts.set(wanted, count)
    taken.add(key)
    return key
  }
  const members = changed.map(([key, value], index) => [key === keys[index] ? key : unique(key), value])
  return keepSpelling(Object.fromEntries(members), holder)
}

/** `parseJson`, or `undefined` for a text that is not JSON. */
export const tryParseJson = (text: string): unknown => {
  try {
    return parseJson(text)
  } catch {
    return undefined
  }
}

/** The object or array that a text holds, if any. Tools send their structured content so, in a text block. */
export const embeddedJson = (text: string): unknown => (/^\s*[[{]/.test(text) ? tryParseJson(text) : undefined)
