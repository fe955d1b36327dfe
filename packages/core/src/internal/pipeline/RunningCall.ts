import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Call from "../../Call.js"
import type { Route } from "../../Handler.js"
import type { Answer } from "../../TapeRecorder.js"
import { reaches } from "../logLevels.js"
import { withContext } from "../withContext.js"
import { answerTo } from "./answers.js"
import type { Placing } from "./Logbook.js"
import type { Passage, Router } from "./Passage.js"
import { routerTo } from "./routing.js"

const maxDepth = 8

export type Send = (
  request: Mcp.Request,
  placing: Placing & { readonly router: Router }
) => Effect.Effect<Mcp.Result, McpError.McpError>

/** The ways back into the pipeline, for messages that are part of a call. */
export interface Reentry {
  readonly request: Send
  readonly complete: Send
  notify(parent: Passage, notification: Mcp.Notification): Effect.Effect<void>
}

/** Runs a passage's route, as its `Call`. Every ending but an interruption is an answer. */
export const run = (passage: Passage, reentry: Reentry): Effect.Effect<Answer> => {
  const call = new RunningCall(passage, reentry)
  const withCall = (current: Context.Context<never>) => Context.add(current, Call.Call, call)
  return Effect.matchCauseEffect(withContext((passage.route as Route).run, withCall), {
    onSuccess: (result) => Effect.succeed({ result }),
    onFailure: (cause) =>
      Effect.as(Cause.isFailure(cause) ? Effect.void : Effect.logError("A handler crashed", cause), answerTo(cause))
  })
}

/** Puts a question to the caller, as a part of its call. */
export const ask = (
  parent: Passage,
  question: Mcp.Request,
  reentry: Reentry
): Effect.Effect<Mcp.Result, McpError.McpError> => {
  const { thread, origin } = parent.start
  const router = routerTo((routed) => thread.link.ask(routed), parent.route?.server)
  return reentry.request(question, { thread, direction: "server-to-client", origin, parent, router })
}

/** Routes to the Handler that the outermost request went to. */
const outerRouter = ({ start }: Passage): Router =>
  start.parent === undefined ? (start.router as Router) : outerRouter(start.parent)

class RunningCall implements Call.Service {
  constructor(
    private readonly passage: Passage,
    private readonly reentry: Reentry
  ) {}

  private get link() {
    return this.passage.start.thread.link
  }
  get id(): string {
    return this.passage.id
  }
  get request(): Mcp.Request {
    return (this.passage.route as Route).request
  }
  get caller(): Call.Caller {
    return this.passage.start.thread.caller
  }
  get origin(): Call.Origin {
    return this.passage.start.origin
  }
  get depth(): number {
    return this.passage.depth
  }
  get logLevel(): Mcp.LogLevel | undefined {
    return this.link.logLevel
  }
  get wantsProgress(): boolean {
    return this.link.wantsProgress
  }
  get headers(): Readonly<Record<string, string>> | undefined {
    return this.depth === 0 ? this.link.headers : undefined
  }
  get observation(): Call.Service["observation"] {
    return this.passage.observation
  }
  get closeStream(): Effect.Effect<void> {
    return Effect.suspend(() => this.link.closeStream())
  }
  get stopping(): Effect.Effect<void> {
    return Effect.suspend(() => this.link.stopping())
  }

  pausedMillis(): number {
    return this.passage.start.thread.pausedMillis()
  }

  progress(update: Mcp.Progress): Effect.Effect<void> {
    return this.notify({ method: "notifications/progress", params: update })
  }

  log(level: Mcp.LogLevel, data: unknown, logger?: string): Effect.Effect<void> {
    return this.notify({ method: "notifications/message", params: { level, logger, data } })
  }

  notify(notification: Mcp.Notification): Effect.Effect<void> {
    return Effect.suspend(() =>
      this.isWanted(notification) ? this.reentry.notify(this.passage, notification) : Effect.void
    )
  }

  ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    return ask(this.passage, request, this.reentry)
  }

  inner(request: Mcp.Request, options: Call.InnerOptions = {}): Effect.Effect<Mcp.Result, McpError.McpError> {
    if (this.depth >= maxDepth) return McpError.blocked(`Calls may nest ${maxDepth} deep at most`)
    const router = options.run === undefined ? outerRouter(this.passage) : routerTo(options.run)
    const { passage: parent, reentry } = this
    const origin = options.origin ?? this.origin
    return reentry.complete(request, {
      thread: parent.start.thread,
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
