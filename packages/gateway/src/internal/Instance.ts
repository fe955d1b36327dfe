/** One process of an upstream, or one connection to it, kept running until it is stopped. */
import * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import type * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import type { Upstream } from "../Upstream.js"
import { type Answer, Audience } from "./Audience.js"
import { Bell } from "./Bell.js"
import type { Chart } from "./Chart.js"
import type { Fork } from "./Fork.js"
import type { Era, Seat } from "./Seat.js"
import { changeOf, type Kind, kinds } from "./Shelf.js"
import { type Reach, transportOf } from "./transport.js"

const firstBackoffMillis = 250
const maxBackoffMillis = 30_000
/** A server that has run for this long starts its backoff afresh. */
const steadyMillis = 10_000
/** A call cuts a longer backoff short. Trying a URL costs less than starting a program. */
const impatienceMillis = { program: 5000, remote: 250 }
/** A server that has just been told its roots does not say when it has applied them. */
const rootsSettleMillis = 250

export const defaultStartupTimeout = "1 minute"

/** The pool that an instance belongs to. */
export interface Keeper {
  readonly surroundings: Reach
  readonly upstream: Upstream
  readonly era: Era | undefined
  readonly chart: Chart
  readonly fork: Fork
  readonly clock: Clock.Clock
  /** Waits until the limit allows one more to run. */
  admit(instance: Instance): Effect.Effect<void, McpError.McpError>
  connected(instance: Instance, client: Client.Service): void
  listsChanged(instance: Instance, changed: ReadonlyArray<Kind>, notification: Mcp.Notification): Effect.Effect<void>
  askedForRoots(): void
  ended(instance: Instance): void
}

const listChanges = ({ revision, server: { capabilities } }: Client.Service): Mcp.SubscriptionFilter => {
  const wanted = (family?: { readonly listChanged?: boolean | undefined }) =>
    revision !== "2026-07-28" || family?.listChanged === true || undefined
  return {
    toolsListChanged: wanted(capabilities.tools),
    promptsListChanged: wanted(capabilities.prompts),
    resourcesListChanged: wanted(capabilities.resources)
  }
}

export class Instance {
  state: "waiting" | "starting" | "ready" | "down" | "stopped" = "waiting"
  client: Client.Service | undefined
  pid: number | undefined
  readonly audience = new Audience()
  /** Calls, lists and subscriptions that need it now. */
  users = 0
  /** When it was last needed. A task that it runs puts this in the future. */
  neededAt: number
  /** Whether a call has its turn, where callers take turns. */
  isTaken = false
  /** It gets no new work, and stops after the last of what it has. */
  isRetired = false
  /** Its last request found nobody there, though it counts as connected. */
  isAway = false
  private failure = ""
  private failedAt = 0
  private readonly changed = new Bell()
  private readonly wanted = new Bell()
  private fiber: Fiber.RuntimeFiber<unknown, unknown> | undefined

  constructor(
    private readonly keeper: Keeper,
    public seat: Seat
  ) {
    this.neededAt = this.now()
  }

  start(): void {
    const life = Effect.matchEffect(this.keeper.admit(this), {
      onFailure: ({ message }) => Effect.sync(() => this.goDown(message)),
      onSuccess: () => this.supervise(0)
    })
    this.fiber = this.keeper.fork(
      Effect.ensuring(
        life,
        Effect.sync(() => this.end())
      )
    )
  }

  /** Waits while it starts. If it is down, this fails at once and says why. */
  readonly ready: Effect.Effect<Client.Service, McpError.McpError> = Effect.suspend(() => {
    if (this.client !== undefined) return Effect.succeed(this.client)
    const patience = impatienceMillis["command" in this.keeper.upstream.target ? "program" : "remote"]
    if (this.state === "stopped" || (this.state === "down" && this.now() - this.failedAt < patience)) {
      return McpError.unavailable(this.failure || `Server '${this.keeper.upstream.name}' has been stopped`)
    }
    const next = this.changed.next()
    this.wanted.ring()
    return Effect.andThen(next, this.ready)
  })

  /** Returns when this connection is no longer the instance's. */
  outlived(client: Client.Service): Effect.Effect<void> {
    return Effect.suspend(() =>
      this.client === client && !this.isRetired
        ? Effect.andThen(this.changed.next(), this.outlived(client))
        : Effect.void
    )
  }

  hold(): void {
    this.users++
  }

  release(): void {
    this.neededAt = Math.max(this.neededAt, this.now())
    if (--this.users === 0 && this.isRetired) this.retire()
  }

  retire(): void {
    this.isRetired = true
    if (this.users === 0) this.fiber?.unsafeInterruptAsFork(FiberId.none)
    this.changed.ring()
  }

  /** Takes what the server says outside any call's own stream. */
  hear(notification: Mcp.Notification): Effect.Effect<void> {
    const changed = kinds.filter((kind) => changeOf(kind) === notification.method)
    if (changed.length > 0) return this.keeper.listsChanged(this, changed, notification)
    const { chart, upstream } = this.keeper
    return (
      this.audience.hear(notification) ??
      Effect.logDebug(`[${upstream.name}] For no one client: ${chart.conceal(JSON.stringify(notification))}`)
    )
  }

  /** Answers a question of the server's, by way of `ask` unless the answer is known. */
  answer(question: Mcp.Request, ask: (question: Mcp.Request) => Answer): Answer {
    if (question.method !== "roots/list") return ask(question)
    this.keeper.askedForRoots()
    return this.seat.roots === undefined ? ask(question) : Effect.succeed(this.seat.roots)
  }

  /** Notes a request that got no answer, and says why. HTTP has no connection whose end would tell of a dead server. */
  unanswered(failure: Client.ClientError): string {
    const message = this.explain(failure)
    if (this.client?.transport === "http" && (failure.reason === "Unreachable" || failure.reason === "Unauthorized")) {
      this.isAway = true
      this.keeper.chart.failed(message)
    }
    return message
  }

  answered(): void {
    if (!this.isAway) return
    this.isAway = false
    this.keeper.chart.note({ error: undefined })
  }

  /** The Client's errors name the server already. */
  private explain(failure: Client.Failure): string {
    const { chart, upstream } = this.keeper
    const named = failure._tag === "ClientError" ? "" : `Server '${upstream.name}' refused: `
    return chart.conceal(named + failure.message)
  }

  private supervise(failures: number): Effect.Effect<never> {
    return Effect.suspend(() => {
      let readyAt = Number.POSITIVE_INFINITY
      this.enter("starting")
      const served = Effect.flatMap(this.connect(), (client) => {
        readyAt = this.now()
        this.client = client
        this.keeper.connected(this, client)
        this.enter("ready")
        return client.closed
      })
      return Effect.merge(served).pipe(
        Effect.map((failure) => this.goDown(this.explain(failure))),
        Effect.scoped,
        Effect.flatMap(() => {
          const count = this.now() - readyAt > steadyMillis ? 0 : failures
          const backoff = Effect.sleep(Math.min(maxBackoffMillis, firstBackoffMillis * 2 ** count))
          return Effect.raceFirst(backoff, this.wanted.next()).pipe(
            Effect.map(() => this.keeper.chart.restarted()),
            Effect.andThen(this.supervise(count + 1))
          )
        })
      )
    })
  }

  private connect() {
    return Effect.gen(this, function* () {
      const { upstream, chart, era, surroundings } = this.keeper
      const observer = {
        onSpawn: (pid: number) => {
          this.pid = pid
          chart.changed()
        },
        conceal: chart.conceal,
        onStderr: (line: string) => chart.wrote(line),
        onExit: (code: number | null, signal: string | null) => {
          this.pid = undefined
          if (!this.isRetired) chart.note({ exitCode: code ?? undefined, signal: signal ?? undefined })
        }
      }
      const client = yield* Client.connect(yield* transportOf(upstream.target, observer, surroundings), {
        name: `Server '${upstream.name}'`,
        clientInfo: this.seat.client,
        capabilities: this.seat.profile.capabilities,
        // Some servers take seconds to ignore the probe for a newer revision, so it is sent once.
        revision: era === "handshake" && (upstream.revision ?? "auto") === "auto" ? era : upstream.revision,
        timeout: Duration.infinity,
        connectTimeout: upstream.startupTimeout ?? defaultStartupTimeout,
        onRequest: (question) => this.answer(question, (asked) => this.audience.ask(asked)),
        onNotification: (notification) => this.hear(notification)
      })
      const filter = listChanges(client)
      if (Object.values(filter).includes(true)) {
        yield* client
          .listen(filter, (change) => this.hear(change))
          .pipe(
            Effect.timeout(upstream.startupTimeout ?? defaultStartupTimeout),
            Effect.catchAll(() => Effect.logWarning(`Server '${upstream.name}' will not tell when its lists change.`))
          )
      }
      if (this.seat.roots !== undefined) yield* Effect.sleep(rootsSettleMillis)
      return client
    })
  }

  private goDown(failure: string): void {
    this.failure = failure
    this.failedAt = this.now()
    this.client = undefined
    this.keeper.chart.failed(failure)
    this.enter("down")
  }

  private end(): void {
    this.client = undefined
    this.isRetired = true
    this.keeper.ended(this)
    this.enter("stopped")
  }

  private enter(state: Instance["state"]): void {
    this.state = state
    this.keeper.chart.changed()
    this.changed.ring()
  }

  private now(): number {
    return this.keeper.clock.unsafeCurrentTimeMillis()
  }
}
