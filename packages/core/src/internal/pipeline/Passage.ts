import { type JsonObject, objectOrEmpty } from "@signalbox/protocol/internal/Json"
import * as Mcp from "@signalbox/protocol/Mcp"
import { Code, type McpError } from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import type * as Effect from "effect/Effect"
import type { Origin } from "../../Call.js"
import type { Route } from "../../Handler.js"
import type { Context, Direction, Interceptor, Phase } from "../../Interceptor.js"
import type { Answer, Decision, Entry } from "../../TapeRecorder.js"
import type { Observation } from "../Observer.js"
import { answerTo, opposite, outcomeOf } from "./answers.js"
import type { Thread } from "./Thread.js"

export type Router = (request: Mcp.Request) => Effect.Effect<Route, McpError>

/** A person's yes to a paused request, with their edit. */
export interface Approval {
  /** Only what they changed: this travels through the client, and a rule may have put a secret in the rest. */
  readonly set?: JsonObject | undefined
  readonly removed?: ReadonlyArray<string> | undefined
}

export interface Start {
  readonly id: string
  readonly frame: number
  readonly thread: Thread
  readonly chain: ReadonlyArray<Interceptor>
  readonly direction: Direction
  readonly origin: Origin
  readonly parent: Passage | undefined
  /** Absent for a message that only passes by, and so runs nothing. */
  readonly router: Router | undefined
}

/** One message on its way through the pipeline, and all that has happened to it. */
export class Passage {
  route: Route | undefined
  observation: Observation | undefined
  /** The request as the first interceptor saw it. */
  original: Mcp.Request
  /** Set by whatever answered: the Handler, or an interceptor in its place. */
  answer: Answer | undefined
  originalAnswer: Answer | undefined
  stoppedAs: "blocked" | "mocked" | "paused" | undefined
  /** By the interceptor that paused. They outlast the round, so that one call is approved once. */
  approvals: Readonly<Record<string, Approval>> | undefined
  readonly decisions: Array<Decision> = []
  readonly notices: Array<string> = []
  readonly depth: number

  constructor(
    readonly start: Start,
    public request: Mcp.Request,
    readonly server: string | undefined
  ) {
    this.original = request
    this.depth = start.parent === undefined ? 0 : start.parent.depth + 1
  }

  follow(route: Route): void {
    this.route = route
    this.request = route.request
  }

  /** Follows the route on which the first interceptor will see the request. */
  setOut(route: Route): void {
    this.follow(route)
    this.original = route.request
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
    if (this.notices.length === 0 || this.tool === undefined || !Array.isArray(result.content)) return result
    const told = { ...result, content: [...result.content, ...this.notices.map((text) => ({ type: "text", text }))] }
    if (this.stoppedAs === undefined) this.originalAnswer ??= this.answer
    this.answer = { result: told }
    return told
  }

  /** The caller gets no result, even if the Handler gave one. */
  endWith(cause: Cause.Cause<McpError>): void {
    const isCancelled = Cause.isInterrupted(cause) && !Cause.isFailure(cause)
    if (isCancelled) this.originalAnswer ??= this.answer
    this.answer = isCancelled ? undefined : answerTo(cause)
  }

  context(phase: Phase, frame: number): Context {
    const { id, parent, origin, direction, thread } = this.start
    const isResponse = phase === "response"
    return {
      message: isResponse ? { method: this.request.method, params: this.request.params, ...this.answer } : this.request,
      phase,
      direction: isResponse ? opposite(direction) : direction,
      frame,
      call: id,
      parent: parent?.start.id,
      session: thread.caller.session,
      transport: thread.caller.transport,
      origin,
      principal: thread.caller.principal,
      client: thread.caller.client?.name,
      server: this.route?.server ?? this.server,
      tool: this.tool,
      readOnly: this.route?.tool?.annotations?.readOnlyHint === true,
      args: objectOrEmpty(this.request.params.arguments)
    }
  }

  entry(kind: Entry["kind"], at: number, durationMs: number): Entry {
    const { id, frame, parent, origin, direction, thread } = this.start
    return {
      id,
      parent: parent?.start.id,
      kind,
      frame,
      at,
      durationMs,
      direction,
      principal: thread.caller.principal,
      session: thread.caller.session,
      transport: thread.caller.transport,
      client: thread.caller.client?.name,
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
