/** Finds parts of a text however it was escaped or coloured, and replaces them where they stand. */

export interface Span {
  readonly start: number
  readonly end: number
  /** Its quotes or brackets were seen, so taking off more escapes cannot move its end. */
  readonly isClosed?: boolean
  /** Where a quote stands that the replacement must be put between, so that JSON stays JSON. */
  readonly quoteAt?: number | undefined
}

/** A span of the original text. `quote` is spelt as it is there, such as `\"`, and is empty if none is needed. */
export interface Found {
  readonly start: number
  readonly end: number
  readonly quote: string
}

/** JSON in a string doubles its backslashes at each level, so a quote at the last has 255 before it. */
export const maxLayers = 8

const hex = "[0-9a-fA-F]"

/** One character of UTF-8 whose bytes are each written as `mark` and two digits, or else one such byte. */
const utf8 = (mark: string): string => {
  const more = `(?:${mark}[89abAB]${hex})`
  return `${mark}(?:[cdCD]${hex}${more}|[eE]${hex}${more}{2}|[fF][0-4]${more}{3}|${hex}{2})`
}

/** A terminal's colour, as it is or as JSON, a program's source or `cat -v` writes it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with one
const anyColour = /(?:\x1b|\^\[|(?<!\\)\\{1,256}(?:u001[bB]|x1[bB]|033|e))(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)/g

/** Its brackets and digits confuse a reader of JSON or YAML, which should wait for the next layer. */
export const isColoured = (text: string): boolean => /[[(]/.test(text) && text.search(anyColour) >= 0

const anyEscape = new RegExp(
  [
    utf8(String.raw`\\x`),
    String.raw`\\(?:u[\dA-Fa-f]{4}|U000[\dA-Fa-f]{5}|[^\r\n])`,
    utf8("%"),
    String.raw`&(?:amp|lt|gt|quot|apos|#\d{1,5}|#[xX][\dA-Fa-f]{1,4});`
  ].join("|"),
  "g"
)

const controls: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" }
const entities: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }
const decoder = new TextDecoder()

const ofBytes = (written: string): string => {
  const bytes = (written.match(/[\dA-Fa-f]{2}/g) ?? []).map((pair) => Number.parseInt(pair, 16))
  return bytes.length === 1 ? String.fromCharCode(...bytes) : decoder.decode(Uint8Array.from(bytes))
}

const meaningOf = (written: string): string => {
  const second = written.charAt(1)
  if (written.length === 2) return controls[second] ?? second
  if (written[0] === "&") {
    return entities[written.slice(1, -1)] ?? String.fromCharCode(Number(`0${written.slice(2, -1)}`))
  }
  if (written[0] === "%" || second === "x") return ofBytes(written)
  return String.fromCodePoint(Number.parseInt(written.slice(2), 16))
}

/** A text with its colours, or else one layer of escapes, taken off, and the way back to its offsets before that. */
class Layer {
  readonly text: string
  /** For each escape, where its meaning ends in `text`, and where it ended itself. */
  private readonly ends: Array<number> = []
  private readonly endsBefore: Array<number> = []
  private readonly ofColours: boolean

  constructor(escaped: string, escapes: RegExp = isColoured(escaped) ? anyColour : anyEscape) {
    let shrunk = 0
    this.ofColours = escapes === anyColour
    this.text = escaped.replace(escapes, (written, at: number) => {
      const meaning = this.ofColours ? "" : meaningOf(written)
      shrunk += written.length - meaning.length
      this.ends.push(at + written.length - shrunk)
      this.endsBefore.push(at + written.length)
      return meaning
    })
  }

  /** Colours just before and just after the span stay outside it. */
  back([start, end]: readonly [number, number]): [number, number] {
    const last = this.lastEndingBy(this.ofColours ? end - 1 : end)
    return [this.moved(start, this.lastEndingBy(start)), this.moved(end, last)]
  }

  private moved(offset: number, index: number): number {
    return offset + (this.endsBefore[index] ?? 0) - (this.ends[index] ?? 0)
  }

  private lastEndingBy(offset: number): number {
    let [low, high] = [0, this.ends.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.ends[middle] as number) <= offset) low = middle + 1
      else high = middle
    }
    return low - 1
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with one
const mayBeEscaped = /[\\%&^\x1b]/

const isEscaped = (text: string): boolean =>
  mayBeEscaped.test(text) && (text.search(anyEscape) >= 0 || isColoured(text))

/** The text, and what it becomes as each layer of escapes is taken off. */
export const readings = (text: string): ReadonlyArray<string> => {
  const all = [text]
  for (let last = text; all.length <= maxLayers && isEscaped(last); all.push(last)) last = new Layer(last).text
  return all
}

const replaceEach = <S extends Span>(text: string, spans: ReadonlyArray<S>, by: (span: S) => string): string => {
  const parts: Array<string> = []
  const inOrder = spans.length > 1 ? spans.toSorted((a, b) => a.start - b.start || b.end - a.end) : spans
  let copied = 0
  for (const span of inOrder) {
    if (span.start >= copied) parts.push(text.slice(copied, span.start), by(span))
    copied = Math.max(copied, span.end)
  }
  parts.push(text.slice(copied))
  return parts.join("")
}

/** Spans that overlap are replaced as one. */
export const replaceFound = (text: string, found: ReadonlyArray<Found>, by: (found: Found) => string): string =>
  found.length === 0 ? text : replaceEach(text, found, by)

/** The text with stars in place of the spans, so that all offsets stay. */
export const blanked = (text: string, spans: ReadonlyArray<Span>): string =>
  replaceEach(text, spans, ({ start, end }) => "*".repeat(end - start))

const jsonEscape = /\\(?:u[\dA-Fa-f]{4}|.)/g

/** Runs `find` on what a JSON string means, given what stands between its quotes. */
export const findInString = (escaped: string, find: (text: string) => ReadonlyArray<Found>): ReadonlyArray<Found> => {
  if (!escaped.includes("\\")) return find(escaped)
  const layer = new Layer(escaped, jsonEscape)
  return find(layer.text).map((found) => {
    const [start, end] = layer.back([found.start, found.end])
    return { start, end, quote: JSON.stringify(found.quote).slice(1, -1) }
  })
}

/** Runs `find` on the text, and again under each layer of escapes. `depth` counts the layers taken off. */
export const findThroughEscapes = (
  original: string,
  find: (text: string, depth: number) => ReadonlyArray<Span>
): ReadonlyArray<Found> => {
  const found: Array<Found> = []
  const layers: Array<Layer> = []
  const back = (start: number, end: number) =>
    layers.reduceRight((range: [number, number], layer) => layer.back(range), [start, end])
  let text = original
  while (true) {
    const spans = find(text, layers.length).filter(({ start, end }) => end > start)
    for (const span of spans) {
      const { quoteAt } = span
      const [start, end] = back(span.start, span.end)
      found.push({ start, end, quote: quoteAt === undefined ? "" : original.slice(...back(quoteAt, quoteAt + 1)) })
    }
    if (layers.length === maxLayers || !isEscaped(text)) return found
    // Without its escapes, a closed string such as "a\\" would seem to go on.
    const closed = spans.filter(({ isClosed }) => isClosed)
    const layer = new Layer(blanked(text, closed))
    layers.push(layer)
    text = layer.text
  }
}
