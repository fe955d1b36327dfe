import type * as Mcp from "@signalbox/protocol/Mcp"
import { Code } from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import { tasksExtension } from "@signalbox/protocol/Method"
import * as Revision from "@signalbox/protocol/Revision"
import type { JsonObject } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import { type Background, makeBackground, Serial } from "../../Background.js"
import type { Transport } from "../../Call.js"
import type { ClientError } from "../../ClientError.js"
import type { ClientTransport } from "../../ClientTransport.js"
import type { Cursor } from "../../Cursor.js"
import type { Description } from "../../Handler.js"
import { readPages } from "../../Lists.js"
import { reaches } from "../protocolChecks.js"
import { answerer, capabilitiesOf } from "./handlers.js"
import { afterVisits, followsVisits, translateError } from "./legacyErrors.js"
import { listenByRequest, SessionListeners } from "./listen.js"
import { Mirrors } from "./Mirrors.js"
import { type Agreement, envelopeOf, handshake, negotiate, type Terms } from "./negotiate.js"
import type { Outcome } from "./Pending.js"
import { type Send, TaskCalls, wantsTasks } from "./TaskCalls.js"
import type { Ask, CallOptions, Core, Failure, Hear, Log, Options } from "./types.js"
import { listenMethod, type Owner } from "./Wire.js"

/** Where a Client on the core services takes what the server sends outside calls, before the handlers see it. */
export interface Hooks {
  readonly cursor?: (() => Cursor) | undefined
  question(question: Mcp.Request, ask: Ask): ReturnType<Ask>
  notification(notification: Mcp.Notification, deliver: Hear): Effect.Effect<void>
}

const noHooks: Hooks = {
  question: (question, ask) => ask(question),
  notification: (notification, deliver) => deliver(notification)
}

const minute = 60_000
const noOptions: CallOptions = {}

/** All dealings with one server, in whichever dialect it speaks. */
export class Session implements Core, Owner {
  readonly terms: Terms
  /** Answers a question by the Client's handlers. `ask` does so by way of the hooks. */
  readonly answer: Ask
  readonly ask: Ask
  /** Set before `open` returns, and again when an expired session is replaced. */
  private agreement!: Agreement
  private renewal: Fiber.RuntimeFiber<void, Failure> | undefined
  private logLevel: Mcp.LogLevel | undefined
  /** What the server was last told by `logging/setLevel`. */
  private sessionLevel: Mcp.LogLevel | undefined
  private readonly envelope: JsonObject
  private readonly timeoutMillis: number
  private readonly callbacks: Serial
  private readonly listeners = new SessionListeners(this)
  private readonly mirrors = new Mirrors()
  private readonly tasks: TaskCalls

  private constructor(
    readonly name: string,
    readonly background: Background,
    private readonly options: Options,
    readonly hooks: Hooks
  ) {
    this.terms = {
      clientInfo: options.clientInfo ?? { name: "signalbox", version: "0" },
      capabilities: capabilitiesOf(options),
      wanted: options.revision ?? "auto",
      connectMillis: TimeSpan.toMillis(options.connectTimeout ?? minute)
    }
    this.answer = answerer(options)
    this.ask = (question) => hooks.question(question, this.answer)
    this.envelope = envelopeOf(this.terms)
    this.timeoutMillis = TimeSpan.toMillis(options.timeout ?? minute)
    this.logLevel = options.logLevel ?? (options.onLog && "info")
    this.callbacks = new Serial(background)
    this.tasks = new TaskCalls(background)
  }

  static open(
    transport: ClientTransport,
    options: Options,
    hooks = noHooks
  ): Effect.Effect<Session, Failure, Scope.Scope> {
    return Effect.gen(function* () {
      const session = new Session(options.name ?? transport.label, yield* makeBackground, options, hooks)
      session.agreement = yield* negotiate(transport, session, session.terms)
      if (session.logLevel !== undefined) yield* Effect.ignore(session.setLogLevel(session.logLevel))
      return session
    })
  }

  get transport(): Transport {
    return this.agreement.wire.channel.transport
  }
  get revision(): Revision.Revision {
    return this.agreement.revision
  }
  get server(): Description {
    return this.agreement.server
  }
  get closed(): Effect.Effect<ClientError> {
    return this.agreement.wire.whenClosed
  }

  send(request: Mcp.Request, options: CallOptions = noOptions): Outcome {
    if (request.method === "tools/list")
      return Effect.tap(this.sendOne(request, options), (page) => this.tasks.learn(page))
    const { capabilities } = this.server
    const hasTasks = "tasks" in capabilities || capabilities.extensions?.[tasksExtension] !== undefined
    const mayBeTask = request.method === "tools/call" && (hasTasks || this.tasks.isRequired(request))
    return mayBeTask ? Effect.suspend(() => this.callAsTaskIfNeeded(request, options)) : this.sendOne(request, options)
  }

  notify(notification: Mcp.Notification): Effect.Effect<void> {
    return Effect.suspend(() => {
      const { wire, revision } = this.agreement
      if (revision !== Revision.modern) wire.notify(notification)
      return wire.channel.taken ?? Effect.void
    })
  }

  listen(filter: Mcp.SubscriptionFilter, deliver: Hear): Effect.Effect<void, Failure, Scope.Scope> {
    if (this.revision !== Revision.modern) return Effect.suspend(() => this.listeners.add({ filter, deliver }))
    const late = `No acknowledgement of ${listenMethod} within ${Duration.format(this.timeoutMillis)}`
    return Effect.timeoutFail(
      listenByRequest(this, filter, (change) => this.hooks.notification(change, deliver)),
      { duration: this.timeoutMillis, onTimeout: () => this.agreement.wire.error("TimedOut", late) }
    )
  }

  setLogLevel(level: Mcp.LogLevel): Effect.Effect<void, Failure> {
    return Effect.suspend(() => {
      this.logLevel = level
      return this.tellLevel(level)
    })
  }

  isListenedTo(notification: Mcp.Notification): boolean {
    return this.listeners.wanting(notification).length > 0
  }

  hear(notification: Mcp.Notification): void {
    if (this.tasks.conceals(notification)) return
    if (notification.method === "notifications/tools/list_changed") this.tasks.isInformed = false
    this.callbacks.push(() => this.hooks.notification(notification, (hooksed) => this.deliver(hooksed)))
  }

  expired(): void {
    this.renew()
  }

  private deliver(notification: Mcp.Notification): Effect.Effect<void> {
    const { onLog, onNotification } = this.options
    if (onLog && notification.method === "notifications/message") return onLog(notification.params as Log)
    const listeners = this.listeners.wanting(notification)
    if (listeners.length === 0) return onNotification?.(notification) ?? Effect.void
    return Effect.forEach(listeners, ({ deliver }) => deliver(notification), { discard: true })
  }

  private readonly sendOne: Send = (request, options) => {
    if (this.revision !== Revision.modern) return Effect.suspend(() => this.sendLegacy(request, options, true))
    return this.transport === "http" ? this.sendMirrored(request, options) : this.sendModern(request, options)
  }

  private callAsTaskIfNeeded(request: Mcp.Request, options: CallOptions): Outcome {
    const { tasks, sendOne } = this
    const sent = Effect.suspend(() => sendOne(request, options))
    if (this.revision === Revision.modern) {
      // A client with a handshake, which `keepErrors` stands for, has no way to declare the extension.
      const isForUs = (error: Failure) =>
        wantsTasks(error) && (options.keepErrors === true || tasks.isRequired(request))
      const declared = { ...options, capabilities: options.capabilities ?? this.terms.capabilities }
      return Effect.catchIf(sent, isForUs, () =>
        tasks.runWithExtension(sendOne, request, declared, options.onRequest ?? this.ask)
      )
    }
    if (request.params.task !== undefined) return sent
    const informed = tasks.isInformed ? Effect.void : this.relist(options)
    return Effect.flatMap(informed, () =>
      tasks.isRequired(request) ? tasks.runWithHandshake(sendOne, request, options) : sent
    )
  }

  /** Reads the tools for what they say of how to call them. */
  private relist({ capabilities, clientInfo }: CallOptions): Effect.Effect<void> {
    const method = "tools/list"
    return Effect.ignore(readPages(method, (params) => this.send({ method, params }, { capabilities, clientInfo })))
  }

  private call(request: Mcp.Request, options: CallOptions, meta?: JsonObject, headers?: CallOptions["headers"]) {
    const { wire, revision } = this.agreement
    const timeoutMillis = options.timeout === undefined ? this.timeoutMillis : TimeSpan.toMillis(options.timeout)
    return wire.call(request, { revision, meta, headers, timeoutMillis }, options)
  }

  private sendModern(request: Mcp.Request, options: CallOptions, headers?: CallOptions["headers"]): Outcome {
    const { clientInfo = this.terms.clientInfo, capabilities = this.terms.capabilities } = options
    const isOwn = clientInfo === this.terms.clientInfo && capabilities === this.terms.capabilities
    const envelope = isOwn ? this.envelope : envelopeOf({ clientInfo, capabilities })
    const logLevel = options.logLevel ?? (request.method === listenMethod ? undefined : this.logLevel)
    const sent =
      logLevel === undefined
        ? this.call(request, options, envelope, headers)
        : this.call(request, { ...options, logLevel }, { ...envelope, [Meta.logLevel]: logLevel }, headers)
    return Effect.map(sent, Meta.withoutHop)
  }

  private sendMirrored(request: Mcp.Request, options: CallOptions): Outcome {
    if (request.method !== "tools/call") {
      const sent = this.sendModern(request, options, options.headers)
      return request.method === "tools/list" ? Effect.tap(sent, (page) => this.mirrors.learn(page)) : sent
    }
    const attempt = Effect.suspend(() =>
      this.sendModern(request, options, this.mirrors.headersFor(request, options.headers))
    )
    // The call did not run. Its tool was never listed, or has changed since.
    return Effect.catchIf(
      attempt,
      (error) => error._tag === "McpError" && error.code === Code.HeaderMismatch,
      () => Effect.zipRight(this.relist(options), attempt)
    )
  }

  private sendLegacy(request: Mcp.Request, options: CallOptions, mayRenew: boolean): Outcome {
    const again = (next: Mcp.Request, mayStill: boolean) => this.sendLegacy(next, options, mayStill)
    if (this.renewal !== undefined) return Effect.flatMap(Fiber.join(this.renewal), () => again(request, false))
    if (request.method === "server/discover") return Effect.succeed(this.server)
    if (followsVisits(request)) return Effect.flatMap(afterVisits(request), (original) => again(original, mayRenew))
    const { agreement } = this
    const sent = Effect.catchAll(this.call(request, options), (error) => {
      if (error._tag === "McpError") return options.keepErrors ? error : translateError(request, error)
      if (error.reason !== "SessionExpired" || !mayRenew) return error
      if (this.agreement === agreement) this.renew()
      return again(request, false)
    })
    const { logLevel } = options
    const needsLevel = logLevel !== undefined && this.takesLevel && !reaches(logLevel, this.sessionLevel)
    return needsLevel ? Effect.zipRight(Effect.ignore(this.tellLevel(logLevel)), sent) : sent
  }

  private get takesLevel(): boolean {
    return this.revision !== Revision.modern && this.server.capabilities.logging !== undefined
  }

  private tellLevel(level: Mcp.LogLevel): Effect.Effect<void, Failure> {
    if (!this.takesLevel) return Effect.void
    this.sessionLevel = level
    return Effect.asVoid(this.send({ method: "logging/setLevel", params: { level } }))
  }

  /** Replaces an expired session, once however many calls find out. */
  private renew(): void {
    if (this.renewal !== undefined) return
    const restore = Effect.gen(this, function* () {
      if (this.sessionLevel !== undefined) yield* Effect.ignore(this.tellLevel(this.sessionLevel))
      for (const missed of yield* this.listeners.renew()) this.hear(missed)
    })
    const replaced = Effect.map(handshake(this.agreement.wire, this.terms), (agreement) => {
      this.agreement = agreement
      this.renewal = undefined
      this.background.fork(restore)
    })
    const renewal = this.background.fork(replaced)
    this.renewal = renewal
    renewal.addObserver(() => {
      if (this.renewal === renewal) this.renewal = undefined
    })
  }
}
