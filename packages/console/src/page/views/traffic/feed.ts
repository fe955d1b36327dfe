/** The rows that the page holds for one filter: new ones as they come, and older ones as a person scrolls. */
import type { Page, Row } from "../../../api/Shapes.js"
import { ApiError, json, messageOf, type Query, sleep, withQuery } from "../../lib/api.js"
import { Cell } from "../../lib/cell.js"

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
  readonly byId = new Map<string, Row>()
  /** Each call's parts, in the order in which they ended. */
  readonly parts = new Map<string, ReadonlyArray<Row>>()
  private range: { newest: number; oldest: number } | undefined
  private isReadingOlder = false
  private signal = AbortSignal.abort()

  constructor(readonly filter: string) {}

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
    return page.more || (isShort() && this.range.oldest !== oldest)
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

let latest = new Feed("")

/** The same Feed until the filter changes, so that leaving the view loses nothing. */
export const feedFor = (text: string): Feed => {
  if (latest.filter !== text) latest = new Feed(text)
  return latest
}

/** The rows to show: parts stand under their call while that is open, and on their own until it has ended. */
export const unfold = (feed: Feed, open: ReadonlySet<string>): ReadonlyArray<Row> => {
  const { rows } = feed.state.value
  if (feed.filter !== "") return rows
  const shown: Array<Row> = []
  const add = (row: Row, isOpen: boolean) => {
    shown.push(row)
    if (isOpen) for (const part of feed.parts.get(row.id) ?? []) add(part, true)
  }
  for (const row of rows) if (row.parent === undefined || !feed.byId.has(row.parent)) add(row, open.has(row.id))
  return shown
}

/** The calls that a row stands under, the nearest first. */
export const ancestorsOf = (feed: Feed, id: string | undefined): ReadonlyArray<string> => {
  const parent = feed.filter === "" ? feed.byId.get(id ?? "")?.parent : undefined
  return parent !== undefined && feed.byId.has(parent) ? [parent, ...ancestorsOf(feed, parent)] : []
}
