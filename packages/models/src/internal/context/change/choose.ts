/** Shares a number of tokens among the files around a change. */
import type { Definition } from "../definitions.js"
import * as Frame from "../frame.js"
import type { Work } from "../pace.js"
import type { Range } from "../ranges.js"
import * as Ranges from "../ranges.js"
import type { Excerpt } from "../rank/select.js"
import { type ChangedFile, isNoise } from "./patch.js"
import { around, type Passage, type Related } from "./related.js"
import type { Screened } from "./screen.js"

/** A change, with what could go beside it. */
export interface Surveyed extends Screened, Related {
  readonly guidelines: ReadonlyArray<string>
  /** This call asked for it. Otherwise it is an earlier turn's. */
  readonly isAsked: boolean
}

export interface Source {
  /** `undefined` for a file that is not to be sent. */
  readonly load: (path: string) => string | undefined
  /** The merged lines of the file that the model already has. */
  readonly held: (path: string) => ReadonlyArray<Range>
}

/** Callers and tests take no more than this, so that a name with a thousand uses does not fill a large window. */
const MAX_RELATED_TOKENS = 40_000
/** A changed test or page goes whole up to this size. Of a longer one, its start has what the changed parts use. */
const MAX_ASIDE_TOKENS = 8_000
const HEAD_LINES = 40
const GUIDELINES_SHARE = 0.2
const CHANGED_DEFINITION_LINES = 160
/** A file this small is not worth cutting. */
const SMALL_TOKENS = 800
const FRAME_TOKENS = 70
const GAP_TOKENS = 25
const MIN_GAP_LINES = 2

interface Basket {
  readonly lines: ReadonlyArray<string>
  readonly isSmall: boolean
  ranges: ReadonlyArray<Range>
  readonly outline: Set<Definition>
}

const tokensOf = ({ lines }: Basket, ranges: ReadonlyArray<Range>): number =>
  ranges.reduce(
    (sum, [first, last]) =>
      sum + GAP_TOKENS + Frame.tokensOfLines(lines.slice(first - 1, last).join("\n"), last - first + 1, last),
    0
  )

const definitionsChanged = ({ after, hunks, path }: ChangedFile): Array<Passage> => {
  const edits = hunks.flatMap((hunk) => hunk.filter(({ mark }, index) => mark !== " " && hunk[index - 1]?.mark === " "))
  return after === undefined ? [] : edits.map((row) => around(path, after, row.after, CHANGED_DEFINITION_LINES))
}

/**
 * By path, an excerpt or else the whole file. The changed definitions come first, then their callers and tests, and
 * the rest of the changed files last, so that one long file cannot crowd out the callers.
 */
export function* choose(change: Surveyed, source: Source, tokens: number): Work<Map<string, Excerpt | undefined>> {
  const baskets = new Map<string, Basket | undefined>()
  let left = tokens

  const basketOf = (path: string): Basket | undefined => {
    if (baskets.has(path)) return baskets.get(path)
    const text = change.readable.has(path) ? source.load(path) : undefined
    const isSmall = Frame.tokens("", text ?? "") <= SMALL_TOKENS
    baskets.set(path, text ? { lines: Frame.linesOf(text), isSmall, ranges: [], outline: new Set() } : undefined)
    return baskets.get(path)
  }

  /** Returns the passage's tokens. Lines that the model has count against `most` too, so a later turn adds no others. */
  const add = ({ inside, lines, path }: Passage, most = Number.POSITIVE_INFINITY): number => {
    const basket = left > 0 && most > 0 ? basketOf(path) : undefined
    if (basket === undefined) return 0
    const wanted: Range = lines === undefined || basket.isSmall ? [1, basket.lines.length] : lines
    const ranges = Ranges.within(Ranges.merge([...basket.ranges, wanted], MIN_GAP_LINES), basket.lines.length)
    const added = Ranges.without(ranges, basket.ranges)
    const unseen = Ranges.without(added, source.held(path))
    const frame = basket.ranges.length === 0 ? FRAME_TOKENS + path.length / 2 : 0
    const size = frame + tokensOf(basket, added)
    const cost = unseen.length === 0 ? 0 : frame + tokensOf(basket, unseen)
    if (size > most || cost > left) return 0
    basket.ranges = ranges
    for (let at = inside; at !== undefined; at = at.parent) basket.outline.add(at)
    left -= cost
    return size
  }

  for (const path of change.guidelines) add({ path }, tokens * GUIDELINES_SHARE)
  const edited = change.files.filter((file) => file.hunks.length > 0 && !isNoise(file) && file.kind !== "changelog")
  const codeFirst = edited.toSorted((a, b) => Number(b.kind === "source") - Number(a.kind === "source"))
  for (const passage of codeFirst.flatMap(definitionsChanged)) {
    add(passage)
    yield
  }
  const editedPaths = new Set(edited.map(({ path }) => path))
  let forRelated = MAX_RELATED_TOKENS
  for (const passage of change.passages) {
    if (editedPaths.has(passage.path)) add(passage)
    else forRelated -= add(passage, forRelated)
    yield
  }
  for (const { kind, path } of codeFirst) {
    if (kind === "source") add({ path })
    else if (add({ path }, MAX_ASIDE_TOKENS) === 0) add({ path, lines: [1, HEAD_LINES] })
    yield
  }
  // A file whose hunks are withheld for what an old version held can still be read as it is now.
  for (const path of change.omitted.keys()) add({ path })

  const chosen = new Map<string, Excerpt | undefined>()
  for (const [path, basket] of baskets) {
    const ranges = basket === undefined ? [] : Ranges.without(basket.ranges, source.held(path))
    if (basket === undefined || ranges.length === 0) continue
    const outline = [...basket.outline].sort((a, b) => a.line - b.line)
    chosen.set(path, Ranges.cover(ranges, [1, basket.lines.length]) ? undefined : { ranges, outline })
  }
  return chosen
}
