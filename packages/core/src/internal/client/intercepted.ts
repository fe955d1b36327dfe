/** Takes a Client's messages through the pipeline, and keeps its session and resume positions in the services. */
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { Call, type Caller, localPrincipal } from "../../Call.js"
import { ClientError } from "../../ClientError.js"
import type { ClientTransport } from "../../ClientTransport.js"
import { makeCursors } from "../../Cursor.js"
import type { EventTracker } from "../../EventTracker.js"
import { InterceptorChain } from "../../InterceptorChain.js"
import type { PauseController } from "../../PauseController.js"
import { SessionManager } from "../../SessionManager.js"
import { TapeRecorder } from "../../TapeRecorder.js"
import * as Pipeline from "../pipeline/Pipeline.js"
import { Requestor } from "../pipeline/Requestor.js"
import { routerTo } from "../pipeline/routing.js"
import { completeRounds } from "../Rounds.js"
import { type Hooks, Session } from "./Session.js"
import type { Ask, CallOptions, Core, Failure, Log, Options } from "./types.js"

/** The services that a Client uses. `Services.layerMemory` has them all. */
export type Requirements = InterceptorChain | PauseController | SessionManager | EventTracker

const leaseMillis = 10 * 60_000

/** Lists the session for as long as the scope lasts. A store that fails does not stop the Client. */
const track = Effect.fnUntraced(function* (session: Session) {
  const sessions = yield* SessionManager
  const { transport, revision, terms } = session
  const [id, now] = [crypto.randomUUID(), yield* Clock.currentTimeMillis]
  const times = { createdAt: now, lastActiveAt: now, expiresAt: now + leaseMillis }
  const about = { transport, revision, client: terms.clientInfo, capabilities: terms.capabilities, subscriptions: [] }
  // Its own principal, so that a Server on the same SessionManager never takes it for one of its sessions.
  yield* Effect.acquireRelease(
    Effect.ignoreLogged(sessions.create({ id, principal: `client:${session.name}`, ...about, ...times })),
    () => Effect.ignoreLogged(sessions.remove(id))
  )
  const touch = Effect.flatMap(Clock.currentTimeMillis, (at) => sessions.touch([id], at + leaseMillis))
  yield* Effect.ignoreLogged(touch).pipe(
    Effect.delay(leaseMillis / 2),
    Effect.forever,
    Effect.interruptible,
    Effect.forkScoped
  )
  return id
})

/** The end of the pipeline at which a call's own callbacks stand. */
class Callbacks extends Requestor {
  constructor(
    caller: Caller,
    private readonly options: CallOptions,
    private readonly answer: Ask
  ) {
    super(caller)
  }

  override get logLevel(): Mcp.LogLevel {
    return "debug"
  }

  override get wantsProgress(): boolean {
    return this.options.onProgress !== undefined
  }

  override ask(question: Mcp.Request): ReturnType<Ask> {
    return (this.options.onRequest ?? this.answer)(question)
  }

  protected override write(notification: Mcp.Notification): Effect.Effect<void> {
    const { onProgress, onLog, onNotification } = this.options
    const { method, params } = notification
    if (method === "notifications/progress" && onProgress) return onProgress(params as Mcp.Progress)
    if (method === "notifications/message" && onLog) return onLog(params as Log)
    return onNotification?.(notification) ?? Effect.void
  }
}

/** The same options, with each callback reached by way of the pipeline. */
const through = (call: Call["Type"], options: CallOptions): CallOptions => ({
  ...options,
  onProgress: options.onProgress && ((update) => call.progress(update)),
  onLog: options.onLog && ((params) => call.notify({ method: "notifications/message", params })),
  onNotification: options.onNotification && ((notification) => call.notify(notification)),
  onRequest: options.onRequest && ((question) => call.ask(question))
})

export interface Sender extends Pick<Core, "send" | "notify"> {
  readonly session: Session
  /** Takes a request through all its rounds. */
  readonly complete: Core["send"]
}

/** Sends straight to the server. */
export const direct = (session: Session): Sender => ({
  session,
  send: (request, options) => session.send(request, options),
  complete: (request, options) =>
    completeRounds<Failure, never>(request, (round) => session.send(round, options), options?.onRequest ?? session.ask),
  notify: (notification) => session.notify(notification)
})

export const openIntercepted: (
  transport: ClientTransport,
  options: Options
) => Effect.Effect<Sender, Failure, Requirements | Scope.Scope> = Effect.fnUntraced(function* (transport, options) {
  const pipeline = yield* Pipeline.make({ signsState: false })
  const chain = yield* InterceptorChain
  const isRecorded = Option.isSome(yield* Effect.serviceOption(TapeRecorder))
  const isWatched = () => isRecorded || chain.current().length > 0
  const server = options.name ?? transport.label
  // A server may speak before the Client knows how it is connected.
  let caller: Caller = { principal: localPrincipal, transport: "memory", capabilities: {} }

  const hooks: Hooks = {
    cursor: yield* makeCursors,
    question: (question, ask) =>
      pipeline.request(question, new Requestor(caller), routerTo(ask, server), "server-to-client"),
    notification: (notification, deliver) =>
      pipeline.notification(notification, { caller, server, direction: "server-to-client" }, deliver)
  }
  const session = yield* Session.open(transport, options, hooks)
  const { clientInfo: client, capabilities } = session.terms
  const sessionId = session.revision === Revision.modern ? undefined : yield* track(session)
  caller = { ...caller, transport: session.transport, client, capabilities, session: sessionId }

  const sendWatched = (enter: typeof pipeline.complete, request: Mcp.Request, callOptions: CallOptions = {}) => {
    // The pipeline knows only errors of the wire, so a ClientError passes through it in the shape of one.
    let lost: ClientError | undefined
    const run = (routed: Mcp.Request) =>
      Effect.flatMap(Call, (call) => session.send(routed, through(call, callOptions))).pipe(
        Effect.catchTag("ClientError", (error) => {
          lost = error
          return McpError.internal(error.message)
        })
      )
    return enter(request, new Callbacks(caller, callOptions, session.answer), routerTo(run, server)).pipe(
      // It keeps its type, and takes the words that the rules left. A rule that refused it has the last word.
      Effect.mapError(
        (error): Failure =>
          lost === undefined || error.code === McpError.Code.Blocked
            ? error
            : new ClientError({ ...lost, message: error.message })
      )
    )
  }

  const unwatched = direct(session)
  return {
    session,
    send: (...call) =>
      Effect.suspend(() => (isWatched() ? sendWatched(pipeline.request, ...call) : unwatched.send(...call))),
    complete: (...call) =>
      Effect.suspend(() => (isWatched() ? sendWatched(pipeline.complete, ...call) : unwatched.complete(...call))),
    notify: (notification) =>
      pipeline.notification(notification, { caller, server, direction: "client-to-server" }, (sent) =>
        session.notify(sent)
      )
  }
})
