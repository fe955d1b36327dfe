/** What a row means at a given moment, and which decisions it takes. */
import { isObject } from "@signalbox/shared/Json"
import type { Decision, Pause } from "../../PauseController.js"
import { lacksContent, NEEDS_CONTENT } from "../results/forms.js"
import { InvalidDecision, NotWaiting } from "./errors.js"
import type { Course, Row } from "./Storage.js"

export interface Moment {
  readonly now: number
  readonly living: ReadonlySet<string>
  readonly abandoned: ReadonlySet<string>
}

/** An ending waits for the call to come back for as long as the pause could wait for a person. */
export const canRejoin = ({ key, owner, endedAt, createdAt, expiresAt }: Course, now: number): boolean =>
  key !== undefined && owner === undefined && (endedAt === undefined || now < endedAt + expiresAt - createdAt)

/** An approval that the call did not live to collect ran nothing, and the record must not say that it did. */
export const cancelled = <A extends Course>(row: A, now: number): A =>
  row.status === "waiting" || row.status === "resumed" ? { ...row, status: "cancelled", endedAt: now } : row

/**
 * The row with what nobody was there to write: that its call or its process has gone, or that its time is up. That goes for an
 * approval that no call collected too, since "resumed" would say that something ran.
 */
export const settled = <A extends Course>(stored: A, { now, living, abandoned }: Moment): A => {
  if (stored.owner !== undefined && abandoned.has(stored.id)) {
    return { ...cancelled(stored, now), owner: undefined, key: undefined }
  }
  const isOrphan = stored.owner !== undefined && !living.has(stored.owner)
  const row = isOrphan ? { ...stored, owner: undefined } : stored
  if (row.status !== "waiting" && row.status !== "resumed") return row
  if (isOrphan && row.key === undefined) {
    return { ...row, status: "lost", endedAt: row.endedAt ?? Math.min(now, row.expiresAt) }
  }
  const isOverdue =
    row.status === "waiting" ? row.expiresAt <= now : row.key !== undefined && !row.owner && !canRejoin(row, now)
  return isOverdue ? { ...row, status: "expired", endedAt: row.endedAt ?? row.expiresAt } : row
}

export const toPause = (row: Row, now: number): Pause => {
  const { context, owner: _, key: __, ...rest } = row
  return { ...context, ...rest, detached: canRejoin(row, now) }
}

export const statusAfter = { Resume: "resumed", Reject: "rejected", Mock: "mocked" } as const

export const unknown = (id: string): NotWaiting =>
  new NotWaiting({ reason: "Unknown", message: `There is no pause '${id.slice(0, 64)}'.` })

export const tooLate = ({ id, status, endedAt = 0, decidedBy }: Row): NotWaiting => {
  const at = new Date(endedAt).toISOString()
  const refuse = (reason: NotWaiting["reason"], why: string) =>
    new NotWaiting({ reason, message: `Pause ${id} is no longer waiting: ${why}. This decision has no effect.` })
  if (status === "cancelled") return refuse("Cancelled", `the caller cancelled it at ${at}`)
  if (status === "expired") return refuse("Expired", `it expired at ${at}`)
  if (status === "lost") return refuse("Lost", "it was lost with the process that held it")
  return refuse("Decided", `it was already ${status} by ${decidedBy} at ${at}`)
}

const misfit = ({ context: { phase, message } }: Row, decision: Decision): string | undefined => {
  if (decision._tag === "Reject") return undefined
  const args = decision._tag === "Resume" ? decision.args : undefined
  if (![args, decision.result].every((part) => part === undefined || isObject(part))) {
    return "arguments and results must be JSON objects"
  }
  const { _tag, result } = decision
  if (_tag === "Mock" && result === undefined) return "a mock needs a result"
  if (_tag === "Resume" && result && phase !== "response") return `a ${phase} has no result to edit. Mock it instead`
  if (result && lacksContent(message.method, result)) return `a tool's result ${NEEDS_CONTENT}`
  if (args === undefined) return undefined
  if (phase === "response") return "its call has already run, so only the result can be edited"
  return /^(tools\/call|prompts\/get)$/.test(message.method) ? undefined : `${message.method} has no arguments to edit`
}

export const invalid = ({ id }: Row, why: string): InvalidDecision =>
  new InvalidDecision({ message: `Pause ${id} is still waiting: ${why}.` })

export const objectionTo = (row: Row, decision: Decision): InvalidDecision | undefined => {
  const why = misfit(row, decision)
  return why === undefined ? undefined : invalid(row, why)
}
