import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Call from "../../Call.js"
import type { Route } from "../../Handler.js"
import type { Direction } from "../../Interceptor.js"
import type { Answer } from "../../TapeRecorder.js"
import { reaches } from "../logLevels.js"
import { completeRounds } from "../rounds.js"
import { withContext } from "../withContext.js"
import { answerTo } from "./answers.js"
import type { Placing } from "./Logbook.js"
import type { Passage, Router } from "./Passage.js"
import { routerTo } from "./routing.js"

const maxDepth = 8

/** The ways back into the pipeline, for messages that are part of a call. */
export interface Reentry {
  request(
    request: Mcp.Request,
    placing: Placing & { readonly router: Router }
  ): Effect.Effect<Mcp.Result, McpError.McpError>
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
    return this.passage.start.id
  }
  get request(): Mcp.Request {
    return this.passage.request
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
    const router = routerTo((question) => this.link.ask(question), this.passage.route?.server)
    return this.child(request, "server-to-client", this.origin, router)
  }

  inner(request: Mcp.Request, options: Call.InnerOptions = {}): Effect.Effect<Mcp.Result, McpError.McpError> {
    if (this.depth >= maxDepth) return McpError.blocked(`Calls may nest ${maxDepth} deep at most`)
    const router = options.run === undefined ? outerRouter(this.passage) : routerTo(options.run)
    return completeRounds(
      request,
      (round) => this.child(round, "client-to-server", options.origin ?? this.origin, router),
      (question) => this.link.ask(question)
    )
  }

  private child(request: Mcp.Request, direction: Direction, origin: Call.Origin, router: Router) {
    const parent = this.passage
    return this.reentry.request(request, { thread: parent.start.thread, direction, origin, parent, router })
  }

  private isWanted({ method, params }: Mcp.Notification): boolean {
    if (method === "notifications/progress") return this.wantsProgress
    return method !== "notifications/message" || reaches(params.level, this.logLevel)
  }
}
