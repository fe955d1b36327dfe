/** The rows that the page holds for one filter: new ones as they come, and older ones as a person scrolls. */
import type { Page, Row, Running } from "../../../api/Shapes.js"
import { ApiError, json, messageOf, type Query, sleep, withQuery } from "../../lib/api.js"
import { Cell } from "../../lib/cell.js"

/** A row of the table: a message of the history, or a call that has not ended. */
export type Listed = Row | Running

export const isUnfinished = (row: Listed): row is Running => !("cursor" in row)

export interface State {
  /** The newest first. */
  readonly rows: ReadonlyArray<Row>
  readonly hasOlder: boolean
  /** The server's objection to the filter. */
  readonly problem?: string | undefined
}

const pollMillis = 500
const pageSize = 1000
export const maxRows = 200_000

export class Feed {
  readonly state = new Cell<State>({ rows: [], hasOlder: true })
  /** The calls that are running or lost, the newest first. */
  readonly unfinished = new Cell<ReadonlyMap<string, Running>>(new Map())
  readonly byId = new Map<string, Row>()
  /** Each call's parts, in the order in which they ended. */
  readonly parts = new Map<string, ReadonlyArray<Row>>()
  private range: { newest: number; oldest: number } | undefined
  private isReadingOlder = false
  private signal = AbortSignal.abort()

  constructor(
    readonly filter: string,
    /** Those of the person, which decide whose calls the rows are. */
    readonly roles: string
  ) {}

  find(id: string | undefined): Listed | undefined {
    return id === undefined ? undefined : (this.byId.get(id) ?? this.unfinished.value.get(id))
  }

  /** Keeps up with the history until `signal` stops it. It can be taken up again later. */
  async follow(signal: AbortSignal): Promise<void> {
    this.signal = signal
    while (!signal.aborted && this.state.value.problem === undefined) {
      const isBehind = !document.hidden && (await this.readNewer(signal).catch((error) => this.fail(error)))
      if (!isBehind) await sleep(pollMillis)
    }
  }

  async readOlder(): Promise<void> {
    const { range, signal } = this
    if (range === undefined || this.isReadingOlder || !this.state.value.hasOlder) return
    if (this.state.value.rows.length >= maxRows) return
    this.isReadingOlder = true
    const page = await this.read({ before: range.oldest }, signal).catch((error) => this.fail(error))
    this.isReadingOlder = false
    if (!page) return
    range.oldest = page.next ?? range.oldest
    this.index(page.rows, false)
    this.state.set({ rows: this.state.value.rows.concat(page.rows), hasOlder: page.more })
  }

  private async readNewer(signal: AbortSignal): Promise<boolean> {
    // Read first, so that a call which ends meanwhile is in one of the two answers.
    const running = await json<ReadonlyArray<Running>>(withQuery("running", { filter: this.filter }), { signal })
    if (this.range === undefined) {
      const newest = (await json<Page>("traffic?limit=1", { signal })).rows[0]?.cursor ?? 0
      this.range = { newest, oldest: newest + 1 }
    }
    // Until the list has rows enough to scroll, nothing else asks for older ones.
    const isShort = () => this.state.value.hasOlder && this.state.value.rows.length < pageSize
    const oldest = this.range.oldest
    if (isShort()) await this.readOlder()
    const page = await this.read({ after: this.range.newest }, signal)
    this.range.newest = page.next ?? this.range.newest
    if (page.rows.length > 0) this.prepend(page.rows, this.range)
    this.replaceUnfinished(running.filter(({ id }) => !this.byId.has(id)))
    return page.more || (isShort() && this.range.oldest !== oldest)
  }

  private replaceUnfinished(calls: ReadonlyArray<Running>): void {
    const isSame = JSON.stringify(calls) === JSON.stringify([...this.unfinished.value.values()])
    if (!isSame) this.unfinished.set(new Map(calls.map((call) => [call.id, call])))
  }

  private prepend(fresh: ReadonlyArray<Row>, range: { oldest: number }): void {
    this.index(fresh, true)
    const rows = fresh.toReversed().concat(this.state.value.rows)
    const dropped = rows.splice(maxRows)
    for (const { id } of dropped) {
      this.byId.delete(id)
      this.parts.delete(id)
    }
    if (dropped[0] !== undefined) range.oldest = dropped[0].cursor + 1
    this.state.set({ rows, hasOlder: this.state.value.hasOlder || dropped.length > 0 })
  }

  private index(rows: ReadonlyArray<Row>, areNewer: boolean): void {
    for (const row of rows) {
      this.byId.set(row.id, row)
      if (row.parent === undefined) continue
      const others = this.parts.get(row.parent) ?? []
      this.parts.set(row.parent, areNewer ? [...others, row] : [row, ...others])
    }
  }

  private async read(range: Query, signal: AbortSignal): Promise<Page> {
    const page = await json<Page>(withQuery("traffic", { ...range, filter: this.filter, limit: pageSize }), { signal })
    signal.throwIfAborted()
    return page
  }

  /** An outage has its own banner, and the next poll tries again. */
  private fail(error: unknown): false {
    const isOurs = error instanceof ApiError && error.status === 400
    if (isOurs) this.state.set({ rows: [], hasOlder: false, problem: messageOf(error) })
    return false
  }
}

let latest = new Feed("", "")

/** The same Feed until the filter or the person's roles change, so that leaving the view loses nothing. */
export const feedFor = (filter: string, roles: string): Feed => {
  if (latest.filter !== filter || latest.roles !== roles) latest = new Feed(filter, roles)
  return latest
}

/** The call that a row stands under. One that runs on after its call has ended, as a job does, stands alone. */
const parentOf = (feed: Feed, row: Listed | undefined): Listed | undefined => {
  if (row === undefined || feed.filter !== "") return undefined
  const parent = feed.find(row.parent)
  return row.outcome === "running" && parent?.outcome !== "running" ? undefined : parent
}

/** The rows that stand under a call: those that have ended, then the others. */
export const partsOf = (feed: Feed, id: string): ReadonlyArray<Listed> => {
  if (feed.filter !== "") return []
  const others = [...feed.unfinished.value.values()].filter((call) => parentOf(feed, call)?.id === id)
  return [...(feed.parts.get(id) ?? []), ...others.reverse()]
}

/** Running calls come first, and a lost one has the place of the time at which it began. */
const inOrder = (feed: Feed): ReadonlyArray<Listed> => {
  const { rows, hasOlder } = feed.state.value
  if (feed.unfinished.value.size === 0) return rows
  const unfinished = [...feed.unfinished.value.values()]
  const all: Array<Listed> = unfinished.filter(({ outcome }) => outcome === "running")
  const lost = unfinished.filter(({ outcome }) => outcome === "lost")
  for (const row of rows) {
    while (lost[0] !== undefined && lost[0].at >= row.at + row.durationMs) all.push(...lost.splice(0, 1))
    all.push(row)
  }
  return hasOlder ? all : all.concat(lost)
}

/** The rows to show: parts stand under their call while that is open, and on their own if it is not listed. */
export const unfold = (feed: Feed, open: ReadonlySet<string>): ReadonlyArray<Listed> => {
  const shown: Array<Listed> = []
  const add = (row: Listed, isOpen: boolean) => {
    shown.push(row)
    if (isOpen) for (const part of partsOf(feed, row.id)) add(part, true)
  }
  for (const row of inOrder(feed)) if (parentOf(feed, row) === undefined) add(row, open.has(row.id))
  return shown
}

/** The calls that a row stands under, the nearest first. */
export const ancestorsOf = (feed: Feed, id: string | undefined): ReadonlyArray<string> => {
  const parent = parentOf(feed, feed.find(id))
  return parent === undefined ? [] : [parent.id, ...ancestorsOf(feed, parent.id)]
}
