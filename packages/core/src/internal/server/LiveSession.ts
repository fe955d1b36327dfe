import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { lacking } from "@signalbox/protocol/Method"
import { LinkedList } from "@signalbox/shared/LinkedList"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Identity } from "../../Authenticator.js"
import type { Caller, Peer } from "../../Call.js"
import type { Session } from "../../SessionManager.js"
import { Requestor } from "../pipeline/Requestor.js"
import { routerTo } from "../pipeline/routing.js"
import { reaches } from "../protocolChecks.js"
import { downgradeQuestion } from "./downgrade.js"
import type { Dialect, Exchange } from "./Exchange.js"
import type { Host } from "./Host.js"
import { Questions } from "./Questions.js"

const maxHeldMessages = 100

const textOf = (message: Offer | string): string => (typeof message === "string" ? message : message.text)

/** The way to a client outside its calls: its connection, or its standalone HTTP stream. */
export interface Line {
  push(text: string): Effect.Effect<void>
  close(): Effect.Effect<void>
}

/** A message offered to the other processes. Its id lets the one with the line take it exactly once. */
export interface Offer {
  readonly id: string
  readonly text: string
}

/** A session as this process serves it. Idle, it is plain data: no fiber and no timer. */
export class LiveSession implements Peer, Dialect {
  /** With the roles and claims of the latest request. */
  caller: Caller
  readonly calls = new LinkedList<Exchange>()
  readonly questions: Questions
  private readonly subscriptions = new Map<string, Scope.CloseableScope>()
  /** Connections and streams that are open. With any of them, or a call, the session is not idle. */
  attachments = 0
  /** Whether a message has come since its activity was last stored. */
  hasSpoken = false
  line: Line | undefined
  /** What was sent while there was no line. */
  private held: Array<Offer | string> = []
  private lastTaken: ReadonlyArray<string> | undefined

  constructor(
    private readonly host: Host,
    public stored: Session,
    { roles, claims }: Identity,
    readonly scope: Scope.CloseableScope,
    /** Hands a message to whichever process has the line. */
    private readonly pushElsewhere: (session: string, offer: Offer) => Effect.Effect<void>
  ) {
    const { id: session, principal, transport, client, capabilities } = stored
    this.caller = { principal, roles, claims, transport, client, capabilities, session, peer: this }
    this.questions = new Questions(host.limits.questionTimeout)
  }

  get id(): string {
    return this.stored.id
  }
  get logLevel(): Mcp.LogLevel {
    return this.stored.logLevel ?? "debug"
  }
  get isBusy(): boolean {
    return !this.calls.isEmpty || this.attachments > 0
  }

  /** Called before each message is received. A session outlives tokens, so its roles and claims are not stored. */
  identify({ roles, claims }: Identity): void {
    this.hasSpoken = true
    if (roles !== this.caller.roles || claims !== this.caller.claims) this.caller = { ...this.caller, roles, claims }
  }

  ask(request: Mcp.Request, push: Line["push"]): Effect.Effect<Mcp.Result, McpError.McpError> {
    const missing = lacking(this.stored.capabilities, request)
    return missing ? McpError.missingCapability(missing) : this.questions.ask(downgradeQuestion(request), push)
  }

  request(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    const { pipeline } = this.host
    const router = routerTo((question) => this.ask(question, (text) => this.pushAnywhere(text)))
    return pipeline.request(request, new Requestor(this.caller), router, "server-to-client")
  }

  notify(notification: Mcp.Notification): Effect.Effect<void> {
    if (notification.method === "notifications/message" && !reaches(notification.params.level, this.logLevel)) {
      return Effect.void
    }
    return this.host.pipeline.notification(
      notification,
      { caller: this.caller, direction: "server-to-client" },
      (sent) => this.pushAnywhere(JsonRpc.encodeNotification(sent.method, sent.params))
    )
  }

  /** For the Handler's changes. Every process that serves the session hears those, so they are not relayed. */
  deliver({ method, params }: Mcp.Notification): Effect.Effect<void> {
    return this.push(JsonRpc.encodeNotification(method, params))
  }

  connect(line: Line): Effect.Effect<void> {
    return Effect.suspend(() => {
      const [previous, held] = [this.line, this.held]
      this.line = line
      this.held = []
      const flush = Effect.forEach(held, (message) => line.push(textOf(message)), { discard: true })
      return Effect.andThen(flush, previous?.close() ?? Effect.void)
    })
  }

  disconnect(): Effect.Effect<void> {
    const line = this.line
    this.line = undefined
    return line?.close() ?? Effect.void
  }

  /** What is held here and has not been taken by another process. */
  get offers(): ReadonlyArray<Offer> {
    return this.held.filter((message) => typeof message !== "string")
  }

  /** Sends another process's message, if the line is here and it has not been sent before. */
  take({ id, text }: Offer): Effect.Effect<boolean> {
    if (this.line === undefined || this.lastTaken?.includes(id)) return Effect.succeed(false)
    this.lastTaken = [...(this.lastTaken ?? []).slice(-maxHeldMessages), id]
    return Effect.as(this.line.push(text), true)
  }

  withdraw(id: string): void {
    this.held = this.held.filter((message) => typeof message === "string" || message.id !== id)
  }

  get subscribedUris(): ReadonlyArray<string> {
    return [...this.subscriptions.keys()]
  }

  /** Keeps `listening` going until the resource is unsubscribed. */
  subscribe<E>(uri: string, listening: Effect.Effect<unknown, E, Scope.Scope>): Effect.Effect<void, E> {
    return Effect.flatMap(Scope.fork(this.scope, ExecutionStrategy.sequential), (scope) => {
      if (this.subscriptions.has(uri)) return Scope.close(scope, Exit.void)
      this.subscriptions.set(uri, scope)
      return Effect.onError(Effect.asVoid(Scope.extend(listening, scope)), () => this.unsubscribe(uri))
    })
  }

  unsubscribe(uri: string): Effect.Effect<void> {
    const scope = this.subscriptions.get(uri)
    this.subscriptions.delete(uri)
    return scope === undefined ? Effect.void : Scope.close(scope, Exit.void)
  }

  /** Ends all that the session owns in this process. */
  close(): Effect.Effect<void> {
    this.questions.abandon()
    for (const call of this.calls) call.stop(McpError.internal("The session ended before this call finished"))
    return Effect.andThen(this.disconnect(), Scope.close(this.scope, Exit.void))
  }

  private push(message: Offer | string): Effect.Effect<void> {
    return Effect.suspend(() => {
      if (this.line !== undefined) return this.line.push(textOf(message))
      // A client need not ever open a stream, so only the newest messages wait for one.
      if (this.held.push(message) > maxHeldMessages) this.held.shift()
      return Effect.void
    })
  }

  private pushAnywhere(text: string): Effect.Effect<void> {
    if (this.line !== undefined || this.stored.transport !== "http") return this.push(text)
    const offer = { id: crypto.randomUUID(), text }
    return Effect.andThen(this.push(offer), this.pushElsewhere(this.id, offer))
  }
}
