/** The state of one packing: what the model has of each file already, and what is being added. */
import type { Message } from "../../Message.js"
import type * as Patch from "./change/patch.js"
import * as Content from "./content.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import { makePause } from "./pace.js"
import type { Range } from "./ranges.js"
import * as Ranges from "./ranges.js"
import type { Excerpt } from "./rank/select.js"
import type { Survey } from "./survey.js"
import * as Tokens from "./tokens.js"

/** What the model has of a file. */
export interface Held {
  readonly hash: string
  /** Merged. Absent when it has the whole file. */
  readonly lines?: ReadonlyArray<Range> | undefined
}

export interface Framed extends Held {
  readonly path: string
  readonly text: string
  readonly tokens: number
}

export interface Patched {
  /** Absent when the history has it. */
  readonly framed: Framed | undefined
  readonly leftOut: ReadonlyArray<Patch.ChangedFile>
  /** The added files, of which it has every line. */
  readonly added: ReadonlySet<string>
}

/** Excerpts of the same text add up. Any other copy replaces the earlier one. */
export const addUp = (earlier: Held | undefined, { hash, lines }: Held): Held => {
  if (earlier?.hash !== hash) return { hash, lines }
  return { hash, lines: lines && earlier.lines && Ranges.merge([...earlier.lines, ...lines]) }
}

/** What these messages show of each file, by path. */
export const heldBy = (messages: ReadonlyArray<Message>): Map<string, Held> => {
  const held = new Map<string, Held>()
  for (const part of messages.flatMap((message) => (message.role === "user" ? message.parts : []))) {
    if (part.type === "file") held.set(part.path, addUp(held.get(part.path), part))
  }
  return held
}

export class Packing {
  readonly sent = new Map<string, Framed>()
  /** What the history shows of the files that have not changed since. */
  readonly unchanged = new Map<string, Held>()
  /** The files of which the model has all that was attached: the whole, or the lines that the caller gave. */
  readonly complete = new Set<string>()
  readonly withheld: Map<string, string>
  readonly pause = makePause()
  patch: Patched | undefined
  used = 0
  /** A file is read once, so that its excerpts are cut from the text that was ranked. */
  private readonly texts = new Map<string, string>()

  constructor(
    readonly guard: Guard,
    readonly survey: Survey,
    readonly held: ReadonlyMap<string, Held>
  ) {
    this.withheld = new Map(survey.withheld)
  }

  load(path: string): string | undefined {
    const text = this.texts.get(path) ?? Content.load(this.guard, path)
    if (typeof text !== "string") return void this.withheld.set(path, text.withheld)
    this.texts.set(path, text)
    return text
  }

  /** Without `excerpt`, all that was attached of the file. */
  frame(path: string, excerpt?: Excerpt): Framed | undefined {
    const content = this.load(path)
    if (content === undefined) return undefined
    const all = Frame.linesOf(content)
    const asked = this.survey.files.get(path)?.lines
    const lines = excerpt?.ranges ?? (asked && Ranges.within(asked, all.length))
    const hash = Frame.digest(content)
    const body = lines === undefined ? Frame.numbered(all) : Frame.excerpts(all, lines, excerpt?.outline)
    const text = Frame.around(this.guard.name(path), hash, body)
    return { path, hash, ...(lines && { lines }), text, tokens: Tokens.estimate(text) }
  }

  add(framed: Framed, isComplete: boolean): void {
    this.used += framed.tokens - (this.sent.get(framed.path)?.tokens ?? 0)
    this.sent.set(framed.path, framed)
    if (isComplete) this.complete.add(framed.path)
  }

  /** Adds the file if all that is sent then stays within `ceiling`. */
  addWithin(ceiling: number, path: string, excerpt?: Excerpt): void {
    const framed = this.frame(path, excerpt)
    if (framed !== undefined && this.used + framed.tokens <= ceiling) this.add(framed, excerpt === undefined)
  }

  isPending(path: string): boolean {
    return !this.complete.has(path) && !this.withheld.has(path)
  }

  hasChanged(path: string): boolean {
    return this.held.has(path) && !this.unchanged.has(path)
  }

  /** This call named the file, or the model had all of it before it changed. */
  isWanted(path: string): boolean {
    return this.survey.wanted.has(path) || (this.hasChanged(path) && this.held.get(path)?.lines === undefined)
  }
}
