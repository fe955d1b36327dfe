/**
 * Messages of a server's that are too large or too broken to read. An answer fails its call, a request is refused, and
 * each is logged. No other call is touched.
 */
import { type Envelope, envelopeOf } from "@signalbox/protocol/Envelope"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type { Background } from "../../Background.js"
import type { Pending } from "./Pending.js"

/** How long a call waits for its real answer, after a line that may only have quoted it. */
const grace = "1 second"

export interface Calls {
  readonly name: string
  readonly background: Background
  find(id: unknown): Pending | undefined
  /** Those that wait for an answer, which subscriptions do not. */
  waiting(): ReadonlyArray<Pending>
  /** Does nothing to a call that has ended. */
  fail(call: Pending, problem: string): void
  reply(text: string): void
}

export const problemOf = ({ error, answers }: JsonRpc.Invalid): string => {
  if (answers !== undefined) return `Its answer is broken. ${error.message}`
  return error.code === McpError.Code.ParseError
    ? "It sent a message that is not valid JSON. JSON has no NaN or Infinity, and no raw line break in a string."
    : `It sent a broken message. ${error.message}`
}

export class Unreadable {
  /** The calls that may have been answered by a message without an id, and how many such messages came. */
  private readonly suspects = new Set<Pending>()
  private unclaimed = 0
  private problem = ""

  constructor(private readonly calls: Calls) {}

  oversized(ends: string | undefined, limit: number, during: Pending | undefined): void {
    const problem = `It sent a message over ${limit} bytes. Raise maxMessageBytes.`
    const envelope = ends === undefined ? undefined : envelopeOf(ends)
    if (envelope !== undefined && (envelope.id !== undefined || envelope.hasMethod)) {
      this.attribute(envelope, problem, during)
      return
    }
    this.warn(problem)
    const isLogLine = ends !== undefined && envelope === undefined
    if (during !== undefined) this.calls.fail(during, problem)
    else if (!isLogLine) this.suspect(problem)
  }

  /** Text that shows no sign of JSON-RPC is skipped, since servers print their logs on stdout. */
  malformed(text: string, message: JsonRpc.Invalid, during: Pending | undefined): void {
    const envelope = envelopeOf(text)
    if (envelope !== undefined) this.attribute(envelope, problemOf(message), during)
  }

  /** An error without an id may be about a notification, so no call is failed for it. */
  rejected({ code }: McpError.ErrorObject): void {
    // Its words may quote the message, which may hold a secret.
    this.warn(`It refused one of our messages with error ${code}, and did not say which.`)
  }

  /** Called once for each call that ends. */
  ended(call: Pending): void {
    if (this.suspects.delete(call)) this.failSuspects()
  }

  private attribute({ id, hasMethod, isEmbedded }: Envelope, problem: string, during: Pending | undefined): void {
    const call = id === undefined ? during : this.calls.find(id)
    if (isEmbedded) {
      // Never replied to: a child that logs each input would then log for ever.
      if (call !== undefined && !hasMethod) this.failLater(call, problem)
      return
    }
    this.warn(problem)
    if (hasMethod) this.refuse(id)
    else if (call !== undefined) this.calls.fail(call, problem)
  }

  private refuse(id: JsonRpc.Id | undefined): void {
    if (id === undefined) return
    this.calls.reply(JsonRpc.encodeError(id, McpError.invalidRequest("The request is too large, or is not valid")))
  }

  private failLater(call: Pending, problem: string): void {
    const fail = Effect.sync(() => {
      if (this.calls.find(call.id) !== call) return
      this.warn(problem)
      this.calls.fail(call, problem)
    })
    this.calls.background.fork(Effect.delay(fail, grace))
  }

  private suspect(problem: string): void {
    for (const call of this.calls.waiting()) this.suspects.add(call)
    this.unclaimed++
    this.problem = problem
    this.failSuspects()
  }

  /** Once the others have been answered, the calls that are left are the ones concerned. */
  private failSuspects(): void {
    if (this.suspects.size > this.unclaimed) return
    const left = [...this.suspects]
    this.suspects.clear()
    this.unclaimed = 0
    for (const call of left) this.calls.fail(call, this.problem)
  }

  private warn(problem: string): void {
    this.calls.background.fork(Effect.logWarning(`${this.calls.name}: ${problem}`))
  }
}
