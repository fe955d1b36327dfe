import { toObject } from "@signalbox/protocol/errorObject"
import * as Mcp from "@signalbox/protocol/Mcp"
import { Code, type ErrorObject, type McpError } from "@signalbox/protocol/McpError"
import { type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import type { Link } from "@signalbox/shared/LinkedList"
import * as Cause from "effect/Cause"
import type * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Origin } from "../../Call.js"
import type { Route } from "../../Handler.js"
import type { Context, Direction, Interceptor, Phase } from "../../Interceptor.js"
import type * as InterceptorChain from "../../InterceptorChain.js"
import type { Observation } from "../../Observer.js"
import type * as TapeRecorder from "../../TapeRecorder.js"
import type { Answer, Decision, Entry, Outcome } from "../../TapeRecorder.js"
import { withInput } from "../Rounds.js"
import { blocksOf, textBlock } from "../results/forms.js"
import type { Requestor } from "./Requestor.js"

export type Router = (request: Mcp.Request) => Effect.Effect<Route, McpError>

/** All that an approval is tied to, besides the request. `target` is the id of the server's `Target`. */
export interface Place {
  readonly project: string | undefined
  readonly server: string | undefined
  readonly target: string | undefined
}

/** What has happened to a request, as JSON that outlasts its round. */
export interface Saved {
  readonly at: number
  readonly decisions: ReadonlyArray<Decision>
  readonly notices: ReadonlyArray<string>
  readonly approvedFor?: Place | undefined
  /** Present if the chain changed the request. `before` is absent if what it replaced is secret. */
  readonly edit?: { readonly before?: JsonObject | undefined; readonly after: JsonObject } | undefined
}

/** A pause for whose approval a round has ended. The chain goes on from its rule when the client retries. */
export interface Approval {
  readonly rule: string
  readonly pause: string
  readonly server?: string | undefined
}

/** Where a message comes from. */
export interface Source {
  readonly requestor: Requestor
  readonly direction: Direction
  readonly origin: Origin
  /** The call that it is part of. */
  readonly parent?: Message | undefined
  /** Absent for a message that only passes by, and so runs nothing. */
  readonly router?: Router | undefined
  /** The server that sent it, for a message that has no route. */
  readonly server?: string | undefined
}

/** What the messages of one pipeline have in common. */
export interface Shared {
  readonly chain: InterceptorChain.Service
  readonly recorder: TapeRecorder.Service | undefined
  /** Whether anything wants to know how long a message took. */
  readonly isTimed: boolean
  readonly clock: Clock.Clock
  readonly idPrefix: string
  nextFrame(): number
}

/** A defect's own words may hold anything, so they go to the log, and the caller gets these. */
export const crash: ErrorObject = {
  code: Code.InternalError,
  message: "Internal error. The server's log has the details."
}

export const answerTo = (cause: Cause.Cause<McpError>): Answer => ({
  error: Option.match(Cause.failureOption(cause), { onSome: toObject, onNone: () => crash })
})

export const outcomeOf = (answer: Answer | undefined): Outcome => {
  if (answer === undefined) return "cancelled"
  return answer.error !== undefined || answer.result?.isError === true ? "error" : "ok"
}

/** The way that the answer goes. */
export const opposite = (direction: Direction): Direction =>
  direction === "client-to-server" ? "server-to-client" : "client-to-server"

/** One request or notification on its way through the pipeline, and all that has happened to it. */
export class Message {
  id: string
  readonly frame: number
  /** The interceptors in force when it entered. */
  readonly chain: ReadonlyArray<Interceptor>
  readonly requestor: Requestor
  readonly direction: Direction
  readonly origin: Origin
  readonly parent: Message | undefined
  readonly router: Router | undefined
  private readonly server: string | undefined
  /** When it entered: by the wall clock, and in nanoseconds by one that only advances. */
  readonly at: number
  private readonly nanos: bigint
  route: Route | undefined
  observation: Observation | undefined
  /** The request as the first interceptor saw it. */
  original: Mcp.Request
  /** The same, but never replaced by a rule that conceals. It holds only what the caller knows. */
  sent: Mcp.Request
  /** Set by whatever answered: the Handler, or an interceptor in its place. */
  answer: Answer | undefined
  originalAnswer: Answer | undefined
  stoppedAs: "blocked" | "mocked" | "paused" | undefined
  /** Set while the Handler needs input: the chain has let the request through to this server, and is not asked again. */
  admitted: { readonly server?: string | undefined } | undefined
  /** Set once a person has approved the request: where they saw it going. */
  approvedFor: Place | undefined
  /** Its caller is asked a question by `input_required`, and retries with the answer. */
  isAskedInRounds = false
  /** Set if this round ends by asking for an approval. */
  asking: Approval | undefined
  /** Set in the round after that one. */
  asked: (Approval & { readonly answer: JsonObject }) | undefined
  /** The round has ended and the call has not, so it is recorded later. */
  isSuspended = false
  isPaused = false
  isJudged = false
  progress: JsonObject | undefined
  /** How long its earlier rounds took, with the waits between them. */
  earlierMillis = 0
  readonly decisions: Array<Decision> = []
  readonly notices: Array<string> = []
  /** A notice that concerns the structured content alone. */
  structuredNotice: string | undefined
  readonly depth: number

  constructor(
    private readonly shared: Shared,
    public request: Mcp.Request,
    source: Source
  ) {
    this.frame = shared.nextFrame()
    this.id = `${shared.idPrefix}-${this.frame}`
    this.chain = shared.chain.current()
    this.requestor = source.requestor
    this.direction = source.direction
    this.origin = source.origin
    this.parent = source.parent
    this.router = source.router
    this.server = source.server
    this.depth = source.parent === undefined ? 0 : source.parent.depth + 1
    this.at = shared.clock.unsafeCurrentTimeMillis()
    this.nanos = shared.isTimed ? shared.clock.unsafeCurrentTimeNanos() : 0n
    this.original = this.sent = request
  }

  /** A message that this call sends towards its caller, and that runs nothing. */
  part(request: Mcp.Request): Message {
    const { requestor, origin } = this
    const server = this.route?.server
    return new Message(this.shared, request, { requestor, origin, server, parent: this, direction: "server-to-client" })
  }

  follow(route: Route): void {
    this.route = route
    this.request = route.request
  }

  /** Follows the route on which the first interceptor will see the request. */
  setOut(route: Route): void {
    this.follow(route)
    this.original = this.sent = route.request
    this.answer = this.stoppedAs = undefined
  }

  /** Follows the route of a later round, whose input is no part of the request that rules and records know. */
  continueOn(route: Route): void {
    const request = withInput(route.request, {})
    if (this.original === this.request) this.original = request
    this.request = request
    this.route = route
  }

  /** Whether it was approved in another project, or for a server whose name stands for another by now. */
  hasStrayed(project: string | undefined): boolean {
    const { approvedFor: place, route } = this
    if (place === undefined) return false
    const isNamesake = route?.target !== undefined && route.server === place.server && route.target.id !== place.target
    return isNamesake || project !== place.project
  }

  save(): Saved {
    const { original, request, decisions, notices, approvedFor } = this
    const isEdited = request !== original || decisions.some(({ action }) => action === "modify")
    const edit = { before: request === original ? undefined : original.params, after: request.params }
    return {
      at: this.at - this.earlierMillis,
      decisions,
      notices,
      approvedFor,
      edit: isEdited ? edit : undefined
    }
  }

  restore({ at, decisions, notices, approvedFor, edit }: Saved): void {
    this.approvedFor = approvedFor
    this.earlierMillis = Math.max(0, this.at - at)
    this.decisions.push(...decisions)
    this.notices.push(...notices)
    if (edit === undefined) return
    const { method } = this.request
    this.request = { method, params: edit.after }
    this.original = edit.before === undefined ? this.request : { method, params: edit.before }
  }

  get tool(): string | undefined {
    const { method, params } = this.request
    return method === "tools/call" && typeof params.name === "string" ? params.name : undefined
  }

  /** Answers with a refusal. For a tool call it is a tool error, which the agent gets to read. */
  refuse(message: string, outcome: "blocked" | "paused" = "blocked"): void {
    this.stoppedAs = outcome
    this.answer =
      this.request.method === "tools/call"
        ? { result: Mcp.toolError(message) }
        : { error: { code: Code.Blocked, message } }
  }

  /** Adds the notices to a tool's result, and to the record of what the caller got. */
  withNotices(result: Mcp.Result): Mcp.Result {
    if (this.notices.length === 0 || this.tool === undefined || result.resultType === "task") return result
    const { structuredContent } = result
    const own = blocksOf(result)
    // Agents that read the text fall back on the structured content only while there is no text.
    const blocks = own.length > 0 || structuredContent === undefined ? own : [textBlock(printJson(structuredContent))]
    const told = { ...result, content: [...blocks, ...this.notices.map(textBlock)] }
    if (this.stoppedAs === undefined) this.originalAnswer ??= this.answer
    this.answer = { result: told }
    return told
  }

  /** However `work` ends, the recorder and the observer then learn all that happened to the message. */
  recorded<A, E extends McpError>(kind: Entry["kind"], work: Effect.Effect<A, E>): Effect.Effect<A, E> {
    const { recorder } = this.shared
    if (recorder === undefined && this.observation === undefined) return work
    const inFlight = kind === "call" ? recorder?.inFlight : undefined
    let link: Link | undefined
    const listed = () => {
      link = inFlight?.add(this)
      return work
    }
    return Effect.onExit(inFlight === undefined ? work : Effect.suspend(listed), (exit) => {
      link?.remove()
      if (exit._tag === "Failure") this.endWith(exit.cause)
      const entry = this.entry(kind)
      if (this.isSuspended) return Effect.sync(() => this.observation?.endRound?.(entry))
      this.observation?.end(entry, this.route)
      return recorder?.record(entry) ?? Effect.void
    })
  }

  /** The caller gets no result, even if the Handler gave one. */
  private endWith(cause: Cause.Cause<McpError>): void {
    const isCancelled = Cause.isInterrupted(cause) && !Cause.isFailure(cause)
    if (isCancelled) this.originalAnswer ??= this.answer
    this.answer = isCancelled ? undefined : answerTo(cause)
  }

  /** The message as an interceptor sees it. */
  context(phase: Phase, frame: number): Context {
    const { parent, origin, direction, requestor } = this
    const isResponse = phase === "response"
    return {
      message: isResponse ? { method: this.request.method, params: this.request.params, ...this.answer } : this.request,
      phase,
      direction: isResponse ? opposite(direction) : direction,
      frame,
      call: this.id,
      parent: parent?.id,
      session: requestor.caller.session,
      transport: requestor.caller.transport,
      origin,
      principal: requestor.caller.principal,
      roles: requestor.caller.roles ?? [],
      claims: requestor.caller.claims ?? {},
      client: requestor.caller.client?.name,
      server: this.route?.server ?? this.server,
      tool: this.tool,
      readOnly: this.route?.tool?.annotations?.readOnlyHint === true,
      annotations: this.route?.tool?.annotations ?? {},
      args: objectOrEmpty(this.request.params.arguments)
    }
  }

  entry(kind: Entry["kind"]): Entry {
    const { frame, at, nanos, parent, origin, direction, requestor } = this
    return {
      id: this.id,
      parent: parent?.id,
      kind,
      frame,
      at: at - this.earlierMillis,
      durationMs: this.earlierMillis + Number(this.shared.clock.unsafeCurrentTimeNanos() - nanos) / 1e6,
      direction,
      principal: requestor.caller.principal,
      session: requestor.caller.session,
      transport: requestor.caller.transport,
      client: requestor.caller.client?.name,
      origin,
      method: this.original.method,
      server: this.route?.server ?? this.server,
      tool: this.tool,
      readOnly: this.route?.tool?.annotations?.readOnlyHint === true,
      params: this.original.params,
      modifiedParams: this.request === this.original ? undefined : this.request.params,
      result: kind === "call" ? this.answer?.result : undefined,
      error: kind === "call" ? this.answer?.error : undefined,
      originalAnswer: this.originalAnswer,
      outcome: this.stoppedAs ?? (kind === "call" ? outcomeOf(this.answer) : "ok"),
      decisions: this.decisions
    }
  }
}
