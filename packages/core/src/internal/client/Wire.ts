import { envelopeOf } from "@signalbox/protocol/Envelope"
import { fromObject } from "@signalbox/protocol/errorObject"
import type { Frame } from "@signalbox/protocol/Framing"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import * as Revision from "@signalbox/protocol/Revision"
import { isNumber, type JsonObject } from "@signalbox/shared/Json"
import { largeSize } from "@signalbox/shared/LargeJson"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
import { Alarm, type Background } from "../../Background.js"
import { ClientError } from "../../ClientError.js"
import type { Channel, Receiver } from "../../ClientTransport.js"
import type { Cursor } from "../../Cursor.js"
import { type Outcome, Pending } from "./Pending.js"
import { Questions } from "./Questions.js"
import type { Ask, CallOptions, Failure, Log } from "./types.js"
import { problemOf, Unreadable } from "./Unreadable.js"

/** Where a Wire takes what belongs to no call. */
export interface Owner {
  readonly name: string
  readonly background: Background
  readonly ask: Ask
  readonly hooks: { readonly cursor?: (() => Cursor) | undefined }
  /** Whether a `listen` takes this notification, even from a call's stream. */
  isListenedTo(notification: Mcp.Notification): boolean
  hear(notification: Mcp.Notification): void
  expired(): void
}

export interface Sending {
  readonly revision: Revision.Revision | undefined
  /** Added to `_meta`. */
  readonly meta?: JsonObject | undefined
  readonly headers?: Readonly<Record<string, string>> | undefined
  readonly timeoutMillis: number
}

export const listenMethod = "subscriptions/listen"
const logMethod = "notifications/message"
const cancelMethod = "notifications/cancelled"

/** JSON-RPC over one channel: ids, pending requests, their deadlines and their notifications. */
export class Wire implements Receiver {
  /** Set as soon as the transport has opened. */
  channel!: Channel
  revision: Revision.Revision | undefined
  reasonClosed: ClientError | undefined
  readonly whenClosed = Deferred.unsafeMake<ClientError>(FiberId.none)
  private readonly pending = new Map<unknown, Pending>()
  private readonly questions: Questions
  private readonly alarm: Alarm
  private readonly unreadable: Unreadable
  /** Whether the server sends our ids back as strings, as its first answer shows. The official client allows that. */
  private quotesIds: boolean | undefined
  private lastId = 0

  constructor(private readonly owner: Owner) {
    this.alarm = new Alarm(owner.background, () => this.expire())
    const reply = (text: string) => this.reasonClosed ?? this.channel.send({ text, revision: this.revision })
    this.questions = new Questions(owner.background, reply, (parent) => {
      for (const call of parent === undefined ? this.pending.values() : [parent]) this.extend(call)
    })
    this.unreadable = new Unreadable({
      name: owner.name,
      background: owner.background,
      find: (id) => this.answeredBy(id),
      waiting: () => [...this.pending.values()].filter(({ method }) => method !== listenMethod),
      fail: (call, problem) => this.settle(call, this.error("Invalid", problem), false),
      reply
    })
  }

  error(reason: ClientError["reason"], message: string, status?: number): ClientError {
    return new ClientError({ reason, message: `${this.owner.name}: ${message}`, status })
  }

  call(request: Mcp.Request, { revision, meta, headers, timeoutMillis }: Sending, options: CallOptions): Outcome {
    return Effect.async<Mcp.Result, Failure>((resume) => {
      if (this.reasonClosed !== undefined) {
        return resume(new ClientError({ reason: "Unreachable", message: this.reasonClosed.message }))
      }
      const id = ++this.lastId
      const added = options.onProgress === undefined ? meta : { ...meta, progressToken: id }
      const params = added === undefined ? request.params : Meta.add(request.params, added)
      const text = JsonRpc.encodeRequest(id, request.method, params)
      const call = new Pending(id, request.method, timeoutMillis, options, this.abandon)
      this.pending.set(id, call)
      this.extend(call)
      this.channel.send({ text, id, request, revision, headers })
      return call.wait(resume)
    })
  }

  notify(request: Mcp.Notification): void {
    if (this.reasonClosed !== undefined) return
    const text = JsonRpc.encodeNotification(request.method, request.params)
    this.channel.send({ text, request, revision: this.revision })
  }

  message(frame: Frame, during?: JsonRpc.Id): void {
    if (typeof frame !== "string") this.unreadable.oversized(frame.ends, frame.limit, this.pending.get(during))
    else if (frame.length <= largeSize || !this.takeLargeAnswer(frame)) {
      const parsed = JsonRpc.parse(frame)
      if (parsed._tag === "Invalid" && parsed.answers === undefined)
        this.unreadable.malformed(frame, parsed, this.pending.get(during))
      else if (parsed._tag !== "Batch") this.dispatch(parsed, during)
      else for (const message of parsed.messages) this.dispatch(message, during)
    }
  }

  failed(id: JsonRpc.Id, { reason, message, status }: ClientError): void {
    this.settle(this.pending.get(id), this.error(reason, message, status), false)
  }

  cursor(): Cursor | undefined {
    return this.owner.hooks.cursor?.()
  }

  expired(): void {
    this.owner.expired()
  }

  closed(reason: string): void {
    if (this.reasonClosed !== undefined) return
    const error = this.error("Lost", reason)
    this.reasonClosed = error
    this.questions.abandon()
    for (const call of this.pending.values()) this.settle(call, error, false)
    Deferred.unsafeDone(this.whenClosed, Exit.succeed(error))
  }

  /** Leaves a large answer for its call's own fiber to read, so that the messages after it need not wait. */
  private takeLargeAnswer(text: string): boolean {
    const envelope = envelopeOf(text)
    const call = envelope?.hasMethod === false && !envelope.isEmbedded ? this.answeredBy(envelope.id) : undefined
    if (call === undefined) return false
    const read = Effect.flatMap(JsonRpc.parseLarge(text), (message): Outcome => {
      if (message._tag === "Result" && message.id === envelope?.id) return Effect.succeed(message.result)
      if (message._tag === "Error" && message.id === envelope?.id) return fromObject(message.error)
      const problem = message._tag === "Invalid" ? problemOf(message) : "Its answer has two ids, or a method."
      const error = this.error("Invalid", problem)
      return Effect.zipRight(Effect.logWarning(error.message), error)
    })
    this.settle(call, read, true)
    return true
  }

  private dispatch(message: JsonRpc.Message, during: JsonRpc.Id | undefined): void {
    switch (message._tag) {
      case "Result":
        this.settle(this.answeredBy(message.id), Effect.succeed(message.result), true)
        break
      case "Error":
        if ((message.id ?? during) === undefined) this.unreadable.rejected(message.error)
        this.settle(this.answeredBy(message.id ?? during), fromObject(message.error), true)
        break
      case "Request": {
        const parent = this.pending.get(during)
        this.questions.answer(message, parent?.options.onRequest ?? this.owner.ask, parent)
        break
      }
      case "Notification":
        this.notified(message, this.pending.get(during))
        break
      case "Invalid": {
        const call = this.answeredBy(message.answers)
        const error = this.error("Invalid", problemOf(message))
        if (call !== undefined) this.owner.background.fork(Effect.logWarning(error.message))
        this.settle(call, error, true)
      }
    }
  }

  private notified({ method, params: raw }: Mcp.Notification, during: Pending | undefined): void {
    if (method === "notifications/progress") this.progressed(raw)
    else if (method === cancelMethod) this.cancelled(raw.requestId)
    else {
      const notification = { method, params: Meta.withoutHop(raw) }
      const call =
        this.pending.get(Meta.of(raw)[Meta.subscriptionId]) ??
        (this.owner.isListenedTo(notification) ? undefined : during) ??
        (method === logMethod ? this.onlyCallThatLogs() : undefined)
      const { onLog, onNotification } = call?.options ?? {}
      if (method === logMethod && onLog) call?.enqueue(() => onLog(notification.params as Log))
      else if (onNotification) call?.enqueue(() => onNotification(notification))
      else this.owner.hear(notification)
    }
  }

  private progressed({ progressToken, ...update }: JsonObject): void {
    const call = this.pending.get(progressToken)
    const onProgress = call?.options.onProgress
    if (call === undefined || onProgress === undefined || !isNumber(update.progress)) return
    this.extend(call)
    call.enqueue(() => onProgress(update as Mcp.Progress))
  }

  /** A server without a handshake asks nothing, so what it cancels is a subscription of ours. */
  private cancelled(id: unknown): void {
    const call = this.revision === Revision.modern ? this.pending.get(id) : undefined
    if (call?.method === listenMethod) this.settle(call, Effect.succeed({}), true)
    else this.questions.withdraw(id)
  }

  private onlyCallThatLogs(): Pending | undefined {
    if (this.revision !== Revision.modern) return undefined
    const calls = [...this.pending.values()].filter(({ options }) => options.logLevel !== undefined)
    return calls.length === 1 ? calls[0] : undefined
  }

  private answeredBy(id: unknown): Pending | undefined {
    const isQuoted = typeof id === "string"
    const call = this.pending.get(isQuoted && this.quotesIds !== false ? Number(id) : id)
    if (call !== undefined) this.quotesIds ??= isQuoted
    return call
  }

  private settle(call: Pending | undefined, outcome: Outcome, isAnswered: boolean): void {
    if (call === undefined || !this.pending.delete(call.id)) return
    this.channel.release?.(call.id, isAnswered)
    this.questions.abandon(call)
    call.finish(outcome)
    this.unreadable.ended(call)
  }

  private readonly abandon = (call: Pending): void => this.cancel(call, "The caller gave up", Effect.interrupt)

  private cancel(call: Pending, reason: string, outcome: Outcome): void {
    if (!this.pending.has(call.id)) return
    const isOpening = call.method === "server/discover" || call.method === "initialize"
    const cancelsByDisconnect = this.revision === Revision.modern && this.channel.release !== undefined
    if (!isOpening && !cancelsByDisconnect)
      this.notify({ method: cancelMethod, params: { requestId: call.id, reason } })
    this.settle(call, outcome, false)
  }

  private extend(call: Pending): void {
    call.deadline = this.owner.background.clock.unsafeCurrentTimeMillis() + call.timeoutMillis
    this.alarm.setFor(call.deadline)
  }

  private expire(): void {
    const now = this.owner.background.clock.unsafeCurrentTimeMillis()
    let next = Number.POSITIVE_INFINITY
    for (const call of this.pending.values()) {
      if (call.deadline > now) next = Math.min(next, call.deadline)
      else if (!this.questions.delays(call)) {
        const message = `No answer to ${call.method} within ${Duration.format(call.timeoutMillis)}`
        this.cancel(call, "Timed out", this.error("TimedOut", message))
      }
    }
    this.alarm.setFor(next)
  }
}
