/** What a person has written and sent for each pause. It outlives the view, and the pause itself. */
import type { Decision, Pause } from "../../../api/Shapes.js"
import { json, messageOf } from "../../lib/api.js"
import { Cell } from "../../lib/cell.js"
import { tell } from "../../lib/toast.js"
import { nameOf } from "../../lib/waiting.js"

export type Mode = "edit" | "reject" | "mock"

export interface Draft {
  /** The box that is open. */
  readonly mode?: Mode | undefined
  readonly texts?: Readonly<Partial<Record<Mode, string>>> | undefined
  /** A decision is on its way, or was taken. */
  readonly isSent?: boolean
  /** Why the last decision was not taken. */
  readonly problem?: string | undefined
}

export const drafts = new Cell<ReadonlyMap<string, Draft>>(new Map())

export const update = (id: string, change: Draft): void =>
  drafts.set(new Map(drafts.value).set(id, { ...drafts.value.get(id), ...change }))

const done = { Resume: "Approved", Reject: "Rejected", Mock: "Mocked" }

/** The outcome is also told in a toast, since the person may have moved on before it comes. */
export const decide = async (pause: Pause, body: Decision): Promise<void> => {
  if (drafts.value.get(pause.id)?.isSent) return
  update(pause.id, { isSent: true, problem: undefined })
  try {
    await json(`pauses/${pause.id}`, { body })
    update(pause.id, { mode: undefined, texts: undefined })
    tell(`${done[body._tag]} ${nameOf(pause)}.`)
  } catch (error) {
    update(pause.id, { isSent: false, problem: messageOf(error) })
    tell(`Your decision on ${nameOf(pause)} did not go through.`)
  }
}
