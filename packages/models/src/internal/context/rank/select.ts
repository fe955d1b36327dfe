/** Spends a number of tokens on the files and passages that are likeliest for their cost. */
import type { Definition } from "../definitions.js"
import * as Frame from "../frame.js"
import type { Work } from "../pace.js"
import type { Range } from "../ranges.js"
import * as Ranges from "../ranges.js"
import * as Tokens from "../tokens.js"
import type { File } from "./file.js"
import type { Ranked } from "./rank.js"

export interface Offer extends Ranked {
  /** The merged lines that the model already has. */
  readonly held: ReadonlyArray<Range>
}

export interface Excerpt {
  readonly ranges: ReadonlyArray<Range>
  /** The definitions to name in the gaps. */
  readonly outline: ReadonlyArray<Definition>
}

export interface Choice {
  readonly file: File
  /** Absent for the whole file. */
  readonly excerpt?: Excerpt
}

/** A file this small is not worth cutting. */
const SMALL_TOKENS = 800
/** Once this much of a file is chosen, the rest comes too. */
const MOST_OF_FILE = 0.75
/** Lines around each passage, as in a diff. */
const CONTEXT_LINES = 3
/** A gap this short takes about as much as the line that would stand for it. */
const MIN_GAP_LINES = 2
/** About the score of one uncommon word that occurs once. */
const FAINT_MATCH = 1
const FRAME_TOKENS = 60
const GAP_TOKENS = 12
/** An outline takes this many tokens, and this share of the excerpts' on top. */
const OUTLINE_TOKENS = 40
const OUTLINE_SHARE = 0.05
/** Counted against a whole file, so that the window does not fill with stubs that are cheap and say nothing. */
const STUB_TOKENS = 200

/** A whole file, or one passage of it. */
interface Lot {
  readonly offer: Offer
  readonly range?: Range
  /** Its chance for each token. */
  readonly worth: number
}

const lotsOf = (offer: Offer, room: number): Array<Lot> => {
  const { chance, file, held, reading } = offer
  // Where nothing in a file matches, no part of it is better than another.
  const goesWhole =
    file.tokens <= SMALL_TOKENS || ((reading?.best.bestPassage ?? 0) < FAINT_MATCH && file.tokens <= room / 4)
  if (reading === undefined || (goesWhole && held.length === 0))
    return [{ offer, worth: chance / (file.tokens + STUB_TOKENS) }]
  const tokensPerCharacter = file.tokens / reading.passages.reduce((sum, { text }) => sum + text.length + 1, 0)
  return reading.passages.flatMap(({ first, last, text }, index) => {
    const worth = (chance * (reading.shares[index] ?? 0)) / (text.length * tokensPerCharacter + FRAME_TOKENS)
    return Ranges.cover(held, [first, last]) ? [] : { offer, range: [first, last] as const, worth }
  })
}

/** What has been chosen of one file. */
interface Basket {
  ranges: ReadonlyArray<Range> | "whole"
  tokens: number
}

/** The basket with one more range, and what it then costs. */
const withRange = (basket: Basket | undefined, lines: ReadonlyArray<string>, [first, last]: Range): Basket => {
  const before = basket === undefined || basket.ranges === "whole" ? [] : basket.ranges
  const padded: Range = [Math.max(1, first - CONTEXT_LINES), Math.min(lines.length, last + CONTEXT_LINES)]
  const ranges = Ranges.merge([...before, padded], MIN_GAP_LINES)
  const grown = ranges.filter((range) => range[0] <= last && first <= range[1])
  const added = Ranges.without(grown, before).reduce(
    (sum, [from, to]) => sum + Frame.tokensOfLines(lines.slice(from - 1, to).join("\n"), to - from + 1, to),
    0
  )
  const tokens = basket?.tokens ?? FRAME_TOKENS + OUTLINE_TOKENS
  return { ranges, tokens: tokens + added * (1 + OUTLINE_SHARE) + (ranges.length - before.length) * GAP_TOKENS }
}

/** Of the definitions that are left out: those that hold an excerpt, then the likeliest, while the tokens last. */
const outlineOf = ({ reading }: Offer, ranges: ReadonlyArray<Range>, tokens: number): Array<Definition> => {
  const worth = new Map<Definition, number>()
  for (const [index, { about, first, last }] of reading?.passages.entries() ?? []) {
    const isShown = Ranges.cover(ranges, [first, last])
    for (const definition of about) {
      for (let at: Definition | undefined = definition; at !== undefined; at = at.parent) {
        worth.set(at, (worth.get(at) ?? 0) + (isShown ? 1 : (reading?.shares[index] ?? 0)))
      }
    }
  }
  const outline: Array<Definition> = []
  let left = tokens
  for (const [definition] of [...worth].sort(([, a], [, b]) => b - a)) {
    if (Ranges.cover(ranges, [definition.line, definition.line])) continue
    left -= Tokens.estimate(` ${definition.name} ${definition.line},`)
    if (left < 0) break
    outline.push(definition)
  }
  return outline.sort((a, b) => a.line - b.line)
}

/** After this many passages in a row that do not fit, the room counts as full. */
const MAX_MISFITS = 50

/** The file that was chosen first comes first. The cost is reckoned without building frames, so it may be a little off. */
export function* select(offers: ReadonlyArray<Offer>, room: number): Work<Array<Choice>> {
  const lots: Array<Lot> = []
  for (const offer of offers) for (const lot of lotsOf(offer, room)) lots.push(lot)
  lots.sort((a, b) => b.worth - a.worth)
  const baskets = new Map<Offer, Basket>()
  let [left, misfits] = [room, 0]
  for (const { offer, range } of lots) {
    const basket = baskets.get(offer)
    if (basket?.ranges === "whole" || (range !== undefined && misfits > MAX_MISFITS)) continue
    const available = left + (basket?.tokens ?? 0)
    const whole: Basket = { ranges: "whole", tokens: offer.file.tokens }
    const part = range === undefined ? whole : withRange(basket, offer.reading?.lines ?? [], range)
    const next = part.tokens >= whole.tokens * MOST_OF_FILE && whole.tokens <= available ? whole : part
    if (range !== undefined) {
      misfits = next.tokens > available ? misfits + 1 : 0
      yield
    }
    if (next.tokens > available) continue
    baskets.set(offer, next)
    left = available - next.tokens
  }

  return [...baskets].map(([offer, { ranges, tokens }]) => {
    if (ranges === "whole") return { file: offer.file }
    const outline = outlineOf(
      offer,
      ranges,
      OUTLINE_TOKENS + (tokens - FRAME_TOKENS - OUTLINE_TOKENS) * OUTLINE_SHARE * 0.9
    )
    return { file: offer.file, excerpt: { ranges, outline } }
  })
}
