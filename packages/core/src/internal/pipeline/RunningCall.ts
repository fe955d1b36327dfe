import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Call from "../../Call.js"
import { logRedacted } from "../../CrashLog.js"
import type { Route } from "../../Handler.js"
import type { Answer } from "../../TapeRecorder.js"
import { UsingCall } from "../../UsingCall.js"
import { reaches } from "../protocolChecks.js"
import { withContext } from "../withContext.js"
import type { Message, Router, Source } from "./Message.js"
import { answerTo } from "./Message.js"
import { routerTo } from "./routing.js"

const maxDepth = 8

export type Send = (
  request: Mcp.Request,
  source: Source & { readonly router: Router }
) => Effect.Effect<Mcp.Result, McpError.McpError>

/** The ways back into the pipeline, for messages that are part of a call. */
export interface Reentry {
  readonly request: Send
  readonly complete: Send
  notify(parent: Message, notification: Mcp.Notification): Effect.Effect<void>
}

const asAnswer = {
  onSuccess: (result: Mcp.Result) => Effect.succeed<Answer>({ result }),
  onFailure: (cause: Cause.Cause<McpError.McpError>) =>
    Effect.as(Cause.isFailure(cause) ? Effect.void : logRedacted("A handler crashed", cause), answerTo(cause))
}

/** Runs a message's route, as its `Call`. Every ending but an interruption is an answer. */
export const run = (message: Message, reentry: Reentry): Effect.Effect<Answer> => {
  const call = new RunningCall(message, reentry)
  const work = (message.route as Route).run
  const running: Effect.Effect<Mcp.Result, McpError.McpError> =
    work instanceof UsingCall
      ? Effect.suspend(() => work.use(call))
      : withContext(work, (current: Context.Context<never>) => Context.add(current, Call.Call, call))
  return Effect.matchCauseEffect(running, asAnswer)
}

/** Puts a question to the caller, as a part of its call. */
export const ask = (
  parent: Message,
  question: Mcp.Request,
  reentry: Reentry
): Effect.Effect<Mcp.Result, McpError.McpError> => {
  const { requestor, origin } = parent
  const router = routerTo((routed) => requestor.ask(routed), parent.route?.server)
  return reentry.request(question, { requestor, direction: "server-to-client", origin, parent, router })
}

/** Routes to the Handler that the outermost request went to. */
const outerRouter = ({ parent, router }: Message): Router =>
  parent === undefined ? (router as Router) : outerRouter(parent)

class RunningCall implements Call.Service {
  constructor(
    private readonly message: Message,
    private readonly reentry: Reentry
  ) {}

  get id(): string {
    return this.message.id
  }
  get request(): Mcp.Request {
    return (this.message.route as Route).request
  }
  get caller(): Call.Caller {
    return this.message.requestor.caller
  }
  get origin(): Call.Origin {
    return this.message.origin
  }
  get depth(): number {
    return this.message.depth
  }
  get logLevel(): Mcp.LogLevel | undefined {
    return this.message.requestor.logLevel
  }
  get wantsProgress(): boolean {
    return this.message.requestor.wantsProgress
  }
  get headers(): Readonly<Record<string, string>> | undefined {
    return this.depth === 0 ? this.message.requestor.headers : undefined
  }
  get observation(): Call.Service["observation"] {
    return this.message.observation
  }
  get closeStream(): Effect.Effect<void> {
    return Effect.suspend(() => this.message.requestor.closeStream())
  }
  get stopping(): Effect.Effect<void> {
    return Effect.suspend(() => this.message.requestor.stopping())
  }

  pausedMillis(): number {
    return this.message.requestor.pausedMillis()
  }

  progress(update: Mcp.Progress): Effect.Effect<void> {
    return this.notify({ method: "notifications/progress", params: update })
  }

  log(level: Mcp.LogLevel, data: unknown, logger?: string): Effect.Effect<void> {
    return this.notify({ method: "notifications/message", params: { level, logger, data } })
  }

  notify(notification: Mcp.Notification): Effect.Effect<void> {
    return Effect.suspend(() =>
      this.isWanted(notification) ? this.reentry.notify(this.message, notification) : Effect.void
    )
  }

  ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    return ask(this.message, request, this.reentry)
  }

  inner(request: Mcp.Request, options: Call.InnerOptions = {}): Effect.Effect<Mcp.Result, McpError.McpError> {
    if (this.depth >= maxDepth) return McpError.blocked(`Calls may nest ${maxDepth} deep at most`)
    const router = options.run === undefined ? outerRouter(this.message) : routerTo(options.run)
    const { message: parent, reentry } = this
    const origin = options.origin ?? this.origin
    return reentry.complete(request, {
      requestor: parent.requestor,
      direction: "client-to-server",
      origin,
      parent,
      router
    })
  }

  private isWanted({ method, params }: Mcp.Notification): boolean {
    if (method === "notifications/progress") return this.wantsProgress
    return method !== "notifications/message" || reaches(params.level, this.logLevel)
  }
}
