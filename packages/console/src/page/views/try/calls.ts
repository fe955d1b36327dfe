/** The last call of each tool. It goes on while the person is in another view, approving it. */
import type { JsonObject } from "@signalbox/shared/Json"
import type { CallEvent } from "../../../api/Shapes.js"
import { lines, messageOf } from "../../lib/api.js"
import { Cell } from "../../lib/cell.js"

export interface Attempt extends CallEvent {
  readonly cancel: () => void
}

export const attempts = new Cell<ReadonlyMap<string, Attempt>>(new Map())

export const isRunning = (attempt: CallEvent | undefined): boolean =>
  attempt !== undefined && attempt.result === undefined && attempt.error === undefined

export const call = async (name: string, args: JsonObject): Promise<void> => {
  const stop = new AbortController()
  let attempt: Attempt = { cancel: () => stop.abort() }
  const update = (event: CallEvent) => {
    attempt = { ...attempt, ...event }
    attempts.set(new Map(attempts.value).set(name, attempt))
  }
  update({})
  try {
    const body = { name, arguments: args }
    for await (const event of lines<CallEvent>("tools/call", { body, signal: stop.signal })) update(event)
    if (isRunning(attempt)) update({ error: "The connection ended before the answer came. The call may have run." })
  } catch (error) {
    update({ error: stop.signal.aborted ? "You cancelled the call." : messageOf(error) })
  }
}
