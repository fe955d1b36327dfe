/**
 * Finds all the matches of an RE2 pattern, in time linear in the text. RE2JS finds each match by simulating its
 * program, which is slow, and may read the rest of the text again for each.
 *
 * Here the text is first read backwards, by an automaton that is built as it is needed. That tells, for each position,
 * which instructions can still lead to a match. A match is then followed forwards without ever taking a wrong branch.
 */
import type { Span } from "@signalbox/shared/Secrets"
import { RE2JS } from "re2js"

/** An instruction of RE2JS's program. */
interface Instruction {
  readonly op: number
  readonly out: number
  /** The second choice of an `alt`, or the conditions of an `emptyWidth`. */
  readonly arg: number
  matchRune(rune: number): boolean
}

/** RE2JS's numbers, which it does not export. Those from `rune` up read a character. */
const Op = { alt: 1, altMatch: 2, emptyWidth: 4, fail: 5, match: 6, rune: 8 } as const
const Condition = { beginLine: 1, endLine: 2, beginText: 4, endText: 8, wordBoundary: 16, noWordBoundary: 32 } as const

/** All that a condition can tell of the character on either side of a position. */
const Side = { other: 0, word: 1, newline: 2, edge: 3 } as const
const sideCount = 4

const asciiSides = Uint8Array.from({ length: 128 }, (_, code) => {
  if (code === 0x0a) return Side.newline
  return /\w/.test(String.fromCharCode(code)) ? Side.word : Side.other
})

/** -1 stands for the text's edge. */
const codeAt = (text: string, at: number): number => (at >= 0 && at < text.length ? text.charCodeAt(at) : -1)

const sideOf = (code: number): number => {
  if (code < 0) return Side.edge
  return code < 128 ? (asciiSides[code] as number) : Side.other
}

const isPair = (high: number, low: number): boolean => (low & 0xfc00) === 0xdc00 && (high & 0xfc00) === 0xd800

const conditionsBetween = (before: number, after: number): number => {
  let met: number = (before === Side.word) === (after === Side.word) ? Condition.noWordBoundary : Condition.wordBoundary
  if (before === Side.edge) met |= Condition.beginText | Condition.beginLine
  if (before === Side.newline) met |= Condition.beginLine
  if (after === Side.edge) met |= Condition.endText | Condition.endLine
  if (after === Side.newline) met |= Condition.endLine
  return met
}

const choicesOf = ({ op, out, arg }: Instruction): ReadonlyArray<number> => {
  if (op === Op.match || op === Op.fail) return []
  return op === Op.alt || op === Op.altMatch ? [out, arg] : [out]
}

/** What is known at one position of a text. */
interface State {
  /** The instructions from which a match can be reached. */
  readonly live: ReadonlyArray<number>
  /** The same set, as bits. */
  readonly key: string
  /** Remembers `follow`. */
  readonly followed: Array<number | undefined>
}

/** A stretch of the text, whose states can be worked out again from the one at its end. */
interface Block {
  readonly start: number
  readonly end: number
  readonly stateAtEnd: State
  readonly startsMatch: boolean
  /** Kept if a match starts here. It holds until the states of that generation are forgotten. */
  readonly trace: Uint16Array | undefined
  readonly generation: number
}

/** The way forwards through a text. */
interface Search {
  readonly spans: Array<Span>
  /** Of the match under way. */
  start: number
  /** Its next instruction, or `matched` between matches. */
  next: number
}

const blockLength = 1024
/** For the states of one pattern, in words of memory. With those that one block adds, their numbers fit 16 bits. */
const maxStateWords = 500_000
/** What `follow` gives where the match ends. */
const matched = -1
/** States are known by numbers, which are odd where a match starts. This one stands for none. */
const none = 0

export class Pattern {
  private readonly regex: RE2JS
  private readonly program: ReadonlyArray<Instruction>
  private readonly start: number
  /** Characters that the pattern cannot tell apart have one class. */
  private readonly classes: { readonly numClasses: number; runeClass(rune: number): number }
  private readonly asciiClasses: Int32Array
  /** For each instruction, those that lead to it. */
  private readonly sources: ReadonlyArray<Array<number>>
  private readonly ends: ReadonlyArray<number>
  /** By the side before the end. */
  private readonly atTextEnd: ReadonlyArray<State>

  /** By half their number. */
  private readonly states: Array<State | undefined> = [undefined]
  private readonly numbers = new Map<string, number>()
  /** A row for each state: the state one character earlier, by that character's class and the side before it. */
  private earlier = new Int32Array()
  private readonly rowLength: number
  private stateWords = 0
  private generation = 0
  /** The states of the block that was read last, by their offset in it. The middle of a surrogate pair has none. */
  private readonly trace = new Uint16Array(blockLength + 1)

  /** Throws if `source` is not valid RE2. */
  constructor(source: string) {
    this.regex = RE2JS.compile(source)
    const { prog, dfa } = this.regex.re2()
    this.program = prog.inst
    this.start = prog.start
    this.classes = dfa
    this.asciiClasses = Int32Array.from(asciiSides, (_, code) => this.classes.runeClass(code))
    this.rowLength = this.classes.numClasses * sideCount
    this.sources = this.program.map(() => [])
    for (const [index, instruction] of this.program.entries()) {
      for (const choice of choicesOf(instruction)) this.sources[choice]?.push(index)
    }
    this.ends = this.program.flatMap(({ op }, index) => (op === Op.match ? index : []))
    this.atTextEnd = Object.values(Side).map((before) => this.stateOf([], conditionsBetween(before, Side.edge)))
  }

  /** The matches that are not empty, as RE2 finds them: leftmost, by the first choice that fits, and not overlapping. */
  findAll(text: string): ReadonlyArray<Span> {
    // RE2JS is quick to rule a text out, by the literals that a match needs.
    if (!this.regex.test(text)) return []
    const search: Search = { spans: [], start: 0, next: matched }
    for (const block of this.blocksOf(text)) {
      if (search.next !== matched || block.startsMatch) this.advance(search, block, this.traceOf(text, block))
    }
    if (search.next !== matched) search.spans.push({ start: search.start, end: text.length })
    return search.spans
  }

  private advance(search: Search, { start, end }: Block, trace: Uint16Array): void {
    for (let at = start; at < end; at++) {
      const state = trace[at - start] as number
      if (search.next !== matched && state !== none) {
        search.next = this.follow(state, search.next)
        if (search.next === matched) search.spans.push({ start: search.start, end: at })
      }
      if (state & 1 && search.next === matched) {
        search.start = at
        search.next = this.follow(state, this.start)
      }
    }
  }

  /** Reads the text from its end, and gives its blocks from the first. */
  private blocksOf(text: string): ReadonlyArray<Block> {
    const blocks: Array<Block> = []
    let stateAtEnd = this.atTextEnd[sideOf(codeAt(text, text.length - 1))] as State
    for (let end = text.length; end > 0; ) {
      let start = Math.max(0, end - blockLength)
      if (isPair(codeAt(text, start - 1), codeAt(text, start))) start--
      const startsMatch = this.read(text, start, end, stateAtEnd)
      // The first block is read last and used first, so it needs no copy.
      const trace = start === 0 || !startsMatch ? undefined : this.trace.slice()
      blocks.push({ start, end, stateAtEnd, startsMatch, trace, generation: this.generation })
      stateAtEnd = this.stateNumbered(this.trace[0] as number)
      end = start
    }
    return blocks.reverse()
  }

  private traceOf(text: string, { start, end, stateAtEnd, trace, generation }: Block): Uint16Array {
    if (trace !== undefined && generation === this.generation) return trace
    if (start > 0) this.read(text, start, end, stateAtEnd)
    return this.trace
  }

  /** Fills the trace, and tells whether a match starts in the block. */
  private read(text: string, start: number, end: number, stateAtEnd: State): boolean {
    if (this.stateWords > maxStateWords) this.forgetStates()
    let state = this.numberOf(stateAtEnd)
    const { trace, asciiClasses, rowLength } = this
    let all = none
    let before = text.charCodeAt(end - 1)
    for (let at = end - 1; at >= start; at--) {
      let rune = before
      before = codeAt(text, at - 1)
      if (isPair(before, rune)) {
        trace[at - start] = none
        rune = text.codePointAt(--at) as number
        before = codeAt(text, at - 1)
      }
      const runeClass = rune < 128 ? (asciiClasses[rune] as number) : this.classes.runeClass(rune)
      const cell = (state >> 1) * rowLength + runeClass * sideCount + sideOf(before)
      state = this.earlier[cell] || this.addTransition(cell, state, before, rune)
      trace[at - start] = state
      all |= state
    }
    return (all & 1) === 1
  }

  private addTransition(cell: number, later: number, before: number, rune: number): number {
    const readers: Array<number> = []
    for (const index of this.stateNumbered(later).live) {
      for (const source of this.sources[index] ?? []) {
        const instruction = this.program[source] as Instruction
        if (instruction.op >= Op.rune && instruction.matchRune(rune)) readers.push(source)
      }
    }
    const number = this.numberOf(this.stateOf(readers, conditionsBetween(sideOf(before), sideOf(rune))))
    this.earlier[cell] = number
    return number
  }

  /** `readers` are the instructions that read the character at a position, and lead to a match after it. */
  private stateOf(readers: ReadonlyArray<number>, conditions: number): State {
    const live: Array<number> = []
    const bits: Array<number> = new Array((this.program.length >> 3) + 1).fill(0)
    const reach = (index: number): void => {
      const known = bits[index >> 3] as number
      bits[index >> 3] = known | (1 << (index & 7))
      if (bits[index >> 3] !== known) live.push(index)
    }
    for (const index of this.ends) reach(index)
    for (const index of readers) reach(index)
    for (const index of live) {
      for (const source of this.sources[index] ?? []) {
        const { op, arg } = this.program[source] as Instruction
        if (op < Op.rune && (op !== Op.emptyWidth || (arg & ~conditions) === 0)) reach(source)
      }
    }
    return { live, key: String.fromCharCode(...bits), followed: [] }
  }

  private numberOf(state: State): number {
    const known = this.numbers.get(state.key)
    if (known !== undefined) return known
    const number = 2 * this.states.length + Number(state.live.includes(this.start))
    this.states.push(state)
    this.numbers.set(state.key, number)
    this.stateWords += 50 + 2 * state.live.length + this.rowLength
    if (this.earlier.length < this.states.length * this.rowLength) {
      const grown = new Int32Array(2 * this.states.length * this.rowLength)
      grown.set(this.earlier)
      this.earlier = grown
    }
    return number
  }

  private stateNumbered(number: number): State {
    return this.states[number >> 1] as State
  }

  private forgetStates(): void {
    this.states.length = 1
    this.numbers.clear()
    this.earlier.fill(none)
    this.stateWords = 0
    this.generation++
  }

  /** From a live instruction, by the first live choices, to the one after the next character, or to `matched`. */
  private follow(number: number, from: number): number {
    const { live, followed } = this.stateNumbered(number)
    followed[from] ??= this.firstPath(live, from)
    return followed[from]
  }

  private firstPath(live: ReadonlyArray<number>, from: number): number {
    const unvisited = new Set(live)
    const pending = [from]
    while (true) {
      const index = pending.pop() as number
      if (!unvisited.delete(index)) continue
      const instruction = this.program[index] as Instruction
      if (instruction.op === Op.match) return matched
      if (instruction.op >= Op.rune) return instruction.out
      pending.push(...choicesOf(instruction).toReversed())
    }
  }
}
