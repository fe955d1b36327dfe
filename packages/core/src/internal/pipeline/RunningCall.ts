import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type * as Call from "../../Call.js"
import type { Direction } from "../../Interceptor.js"
import { completeRounds } from "../rounds.js"
import type { Passage, Router } from "./Passage.js"
import { routerTo } from "./routing.js"

const maxDepth = 8

/** The ways back into the pipeline, for messages that are part of a call. */
export interface Reentry {
  request(
    parent: Passage,
    request: Mcp.Request,
    how: { readonly direction: Direction; readonly origin: Call.Origin; readonly router: Router },
    outerRouter: Router
  ): Effect.Effect<Mcp.Result, McpError.McpError>
  notification(parent: Passage, notification: Mcp.Notification): Effect.Effect<void>
}

/** The `Call` service of one passage. */
export class RunningCall implements Call.Service {
  constructor(
    private readonly passage: Passage,
    private readonly reentry: Reentry,
    /** Routes to the Handler that the outermost request went to. */
    private readonly outerRouter: Router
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
      this.isWanted(notification) ? this.reentry.notification(this.passage, notification) : Effect.void
    )
  }

  ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    const router = routerTo((question) => this.link.ask(question), this.passage.route?.server)
    return this.reentry.request(
      this.passage,
      request,
      { direction: "server-to-client", origin: this.origin, router },
      this.outerRouter
    )
  }

  inner(request: Mcp.Request, options: Call.InnerOptions = {}): Effect.Effect<Mcp.Result, McpError.McpError> {
    if (this.depth >= maxDepth) return McpError.blocked(`Calls may nest ${maxDepth} deep at most`)
    const how = {
      direction: "client-to-server",
      origin: options.origin ?? this.origin,
      router: options.run === undefined ? this.outerRouter : routerTo(options.run)
    } as const
    return completeRounds(
      request,
      (round) => this.reentry.request(this.passage, round, how, this.outerRouter),
      (question) => this.link.ask(question)
    )
  }

  private isWanted({ method, params }: Mcp.Notification): boolean {
    if (method === "notifications/progress") return this.wantsProgress
    return method !== "notifications/message" || Mcp.reaches(params.level, this.logLevel)
  }
}
