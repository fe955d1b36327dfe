/** Follows the pauses that wait. It is a stream because browsers slow the timers of a tab in the background. */
import type { PauseRow } from "../../api/Shapes.js"
import { json, lines, messageOf, sleep } from "./api.js"
import { Cell } from "./cell.js"
import { visible } from "./format.js"
import { go } from "./route.js"

export const waiting = new Cell<ReadonlyArray<PauseRow> | undefined>(undefined)

/** Why the page is out of touch, while it is. */
export const outage = new Cell<string | undefined>(undefined)

export const nameOf = (call: { readonly tool?: string | undefined; readonly method: string }): string =>
  visible(call.tool ?? call.method)

const retryMillis = 1500
/** The server repeats the list every five seconds, so this much silence is a dead connection. */
const silenceMillis = 20_000

const notify = (fresh: ReadonlyArray<PauseRow>) => {
  const [first] = fresh
  if (first === undefined || document.hasFocus() || globalThis.Notification?.permission !== "granted") return
  const title = fresh.length === 1 ? `${nameOf(first)} is paused` : `${fresh.length} calls are paused`
  new Notification(title, { body: first.reason ?? `By the rule ${first.rule}`, tag: first.id }).onclick = () => {
    focus()
    go("pauses", first.id)
  }
}

const receive = (rows: ReadonlyArray<PauseRow>) => {
  const before = waiting.value
  outage.set(undefined)
  if (JSON.stringify(before) === JSON.stringify(rows)) return
  waiting.set(rows)
  document.title = rows.length === 0 ? "Signalbox" : `(${rows.length}) Signalbox`
  const known = new Set((before ?? rows).map(({ id }) => id))
  notify(rows.filter((row) => row.mayDecide && !known.has(row.id)))
}

const listen = async (until: AbortSignal) => {
  const silent = new AbortController()
  const wait = () => setTimeout(() => silent.abort(), silenceMillis)
  const signal = AbortSignal.any([until, silent.signal])
  let timer = wait()
  try {
    receive(await json("pauses", { signal }))
    for await (const rows of lines<ReadonlyArray<PauseRow>>("pauses/watch", { signal })) {
      clearTimeout(timer)
      timer = wait()
      receive(rows)
    }
  } finally {
    clearTimeout(timer)
  }
}

export const watchPauses = async (signal: AbortSignal): Promise<void> => {
  while (!signal.aborted) {
    await listen(signal).catch((error) => {
      if (!signal.aborted) outage.set(error?.status ? messageOf(error) : "Signalbox cannot be reached.")
    })
    await sleep(retryMillis)
  }
}
