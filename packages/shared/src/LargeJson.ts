/**
 * Reads and writes large JSON in pieces, so that other messages are served meanwhile. Each piece goes through
 * `parseJson` or `printJson`, and the outcome is theirs.
 */
import * as Effect from "effect/Effect"
import {
  closingQuote,
  copyMember,
  isDeeperThan,
  isObject,
  parseJson,
  printJson,
  setMember,
  setNumber,
  sizeOf
} from "./Json.js"

/** JSON of more than about this many characters is worth taking in pieces. */
export const largeSize = 1024 * 1024

const pieceSize = 64 * 1024
const turnMillis = 4
/** A Handler's result may hold itself, which `printJson` reports. */
const maxPrintedDepth = 300

/** Yields wherever other work may take a turn. */
type Steps<A> = Generator<void, A, void>

/** Runs the steps, and lets the event loop poll for I/O between turns. It fails with what they throw. */
export const inTurns = <A>(steps: Steps<A>): Effect.Effect<A, unknown> =>
  Effect.async((resume) => {
    // Not the Clock's timer, since a test's clock stands still.
    let timer = setTimeout(turn)
    function turn(): void {
      const end = performance.now() + turnMillis
      try {
        let step = steps.next()
        while (!step.done && performance.now() < end) step = steps.next()
        if (step.done) resume(Effect.succeed(step.value))
        else timer = setTimeout(turn)
      } catch (error) {
        resume(Effect.fail(error))
      }
    }
    return Effect.sync(() => clearTimeout(timer))
  })

/** The text that these parts of UTF-8 make together. */
export function* decodeInSteps(bytes: ReadonlyArray<Uint8Array>): Steps<string> {
  const decoder = new TextDecoder()
  let text = ""
  for (const part of bytes) {
    text += decoder.decode(part, { stream: true })
    yield
  }
  return text + decoder.decode()
}

const space = /[ \t\r\n]*/y
const scalar = /[\w.+-]*/y

/** The length of the whole members with which a part of an array or object begins. */
const wholeMembersIn = (part: string): number => {
  let length = 0
  let depth = 0
  for (let at = 0; at < part.length; at++) {
    const character = part[at]
    if (character === '"') at = closingQuote(part, at)
    else if (character === "[" || character === "{") depth++
    else if (character === "]" || character === "}") depth--
    else if (character === "," && depth === 0) length = at
    if (depth < 0) return at
  }
  return length
}

/** The length of a part of a string's literal, without an escape that may go on after it. */
const wholeEscapesIn = (part: string): number => {
  const last = part.lastIndexOf("\\")
  if (last === -1 || part.length - last >= "\\u0000".length) return part.length
  let first = last
  while (part[first - 1] === "\\") first--
  // Backslashes pair up from the first of a row.
  return (last - first) % 2 === 0 ? last : last + 1
}

class Reader {
  private at = 0

  constructor(
    private readonly text: string,
    private readonly piece: number
  ) {}

  *all(levels: number): Steps<unknown> {
    const root: Array<unknown> = []
    yield* this.member(root, 0, levels)
    this.expect("")
    return root[0]
  }

  /** Reads one value of any size into `holder`. It may nest `levels` deep. */
  private *member(holder: object, key: string | number, levels: number): Steps<void> {
    const first = this.peek()
    if (first === '"') return setMember(holder, key, yield* this.string())
    if (first === "[" || first === "{") return setMember(holder, key, yield* this.holder(first, levels))
    const literal = this.take(scalar)
    const value = JSON.parse(literal)
    setMember(holder, key, value)
    if (typeof value === "number") setNumber(holder, key, literal)
  }

  private *holder(open: "[" | "{", levels: number): Steps<object> {
    if (levels === 0) throw new RangeError("The JSON nests too deep")
    const holder: object = open === "[" ? [] : {}
    const close = open === "[" ? "]" : "}"
    this.expect(open)
    if (this.skip(close)) return holder
    do {
      this.take(space)
      const part = this.text.slice(this.at, this.at + this.piece)
      const length = wholeMembersIn(part)
      if (length > 0) addMembers(holder, parseJson(open + part.slice(0, length) + close), levels)
      this.at += length
      yield
      if (length === 0)
        yield* this.member(holder, Array.isArray(holder) ? holder.length : yield* this.key(), levels - 1)
    } while (this.skip(","))
    this.expect(close)
    return holder
  }

  private *key(): Steps<string> {
    const key = yield* this.string()
    this.expect(":")
    return key
  }

  private *string(): Steps<string> {
    this.expect('"')
    for (let string = ""; ; yield) {
      const part = this.text.slice(this.at, this.at + this.piece)
      const end = closingQuote(part, -1)
      const isLast = end < part.length
      const length = isLast ? end : wholeEscapesIn(part)
      if (length === 0 && !isLast) throw new SyntaxError("A string in the JSON has no end")
      string += JSON.parse(`"${part.slice(0, length)}"`)
      this.at += isLast ? length + 1 : length
      if (isLast) return string
    }
  }

  private take(sticky: RegExp): string {
    sticky.lastIndex = this.at
    const taken = sticky.exec(this.text)?.[0] ?? ""
    this.at += taken.length
    return taken
  }

  /** The next character that is not white space, or "" at the end. */
  private peek(): string {
    this.take(space)
    return this.text.charAt(this.at)
  }

  private skip(character: string): boolean {
    if (this.peek() !== character) return false
    this.at++
    return true
  }

  private expect(character: string): void {
    if (!this.skip(character)) throw new SyntaxError(`The JSON is not valid at position ${this.at}`)
  }
}

const addMembers = (holder: object, members: object, levels: number): void => {
  if (isDeeperThan(members, levels)) throw new RangeError("The JSON nests too deep")
  if (Array.isArray(holder) && Array.isArray(members)) {
    for (let index = 0; index < members.length; index++) copyMember(members, index, holder, holder.length)
  } else for (const key of Object.keys(members)) copyMember(members, key, holder, key)
}

/** `parseJson`, which also throws if the JSON nests more than `maxDepth` deep. A `piece` is at least 6 characters. */
export const parseInSteps = (text: string, maxDepth: number, piece = pieceSize): Steps<unknown> =>
  new Reader(text, piece).all(maxDepth)

/** Anything else is written as `JSON.stringify` sees fit. */
const isPlain = (value: unknown): value is Record<string | number, unknown> =>
  (Array.isArray(value) || (isObject(value) && Object.getPrototypeOf(value) === Object.prototype)) &&
  typeof Reflect.get(value, "toJSON") !== "function"

const inside = (value: unknown): string => printJson(value).slice(1, -1)

function* piecesOfString(string: string, piece: number): Generator<string> {
  yield '"'
  for (let start = 0; start < string.length; ) {
    // The halves of a surrogate pair stay together.
    const length = (string.codePointAt(start + piece - 1) ?? 0) > 0xffff ? piece + 1 : piece
    yield inside(string.slice(start, start + length))
    start += length
  }
  yield '"'
}

function* piecesOf(value: unknown, piece: number, depth: number): Generator<string> {
  if (typeof value === "string") return yield* piecesOfString(value, piece)
  if (!isPlain(value) || depth > maxPrintedDepth) return yield printJson(value)
  const isList = Array.isArray(value)
  /** The small members that have not been written yet. */
  let members: object = isList ? [] : {}
  let size = 0
  let isFirst = true

  const comma = (): string => {
    const mark = isFirst ? "" : ","
    isFirst = false
    return mark
  }
  const takeMembers = (): string => {
    const text = inside(members)
    members = isList ? [] : {}
    size = 0
    return text === "" ? "" : comma() + text
  }

  yield isList ? "[" : "{"
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const member = value[key]
    const own = sizeOf(member, piece)
    if (own > piece && (typeof member === "string" || isPlain(member))) {
      yield takeMembers() + comma() + (isList ? "" : `${JSON.stringify(key)}:`)
      yield* piecesOf(member, piece, depth + 1)
    } else {
      copyMember(value, key, members, Array.isArray(members) ? members.length : key)
      size += own
      if (size > piece) yield takeMembers()
    }
  }
  yield takeMembers() + (isList ? "]" : "}")
}

/** A text together with its UTF-8. Reading `text` first joins it in memory, which takes as long as parsing it. */
export interface LargeText {
  readonly text: string
  readonly bytes: ReadonlyArray<Uint8Array>
}

/** `printJson`. */
export function* printInSteps(value: unknown, piece = pieceSize): Steps<LargeText> {
  const encoder = new TextEncoder()
  const bytes: Array<Uint8Array> = []
  let text = ""
  for (const part of piecesOf(value, piece, 0)) {
    text += part
    bytes.push(encoder.encode(part))
    yield
  }
  return { text, bytes }
}
