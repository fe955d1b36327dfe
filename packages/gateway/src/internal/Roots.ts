/**
 * The roots that one instance is told, for a client without a session. A server with a handshake asks when it likes and
 * keeps the answer, while such a client can be asked only during a call, and does not say when its roots change.
 */
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { isSameJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Answer } from "./Callers.js"
import { ChangeSignal } from "./ChangeSignal.js"

/** How long a server gets to ask for roots that it has not had. */
const askMillis = 1000
/** A server does not say when it has applied its roots. */
const settleMillis = 250
/** How long other clients wait while one is asked for its roots. */
const claimMillis = 5000
/** A request that has taken this long may be waiting for roots that only a later call could bring. */
const stuckMillis = 2000
const pingEveryMillis = 50
/** How much longer a server that answers no pings is given. */
const stalledMillis = 5000

/**
 * Lets time pass in which the server runs. A ping comes back only when the server has read all that was sent before,
 * so on a busy machine the wait grows as the server slows.
 */
const giveTime = (client: Client.Service, millis: number): Effect.Effect<void> =>
  Effect.ignore(client.send({ method: "ping", params: {} })).pipe(
    Effect.delay(pingEveryMillis),
    Effect.repeatN(millis / pingEveryMillis - 1),
    Effect.timeoutOption(millis + stalledMillis),
    Effect.asVoid
  )

/** "taken": another client's roots came first. "missed": the server asked too early, and will not ask again. */
export type Told = "told" | "taken" | "missed"

export class Roots {
  /** What the server's process has had: nothing yet, no answer to its question, or these roots. */
  private answered: "nothing" | "no answer" | Mcp.Result = "nothing"
  /** The roots that calls need not wait for. */
  private settled: Mcp.Result | undefined
  private held = 0
  private readonly gotRoots = new ChangeSignal()
  private readonly gaveAnswer = new ChangeSignal()
  private readonly stuck = Effect.unsafeMakeLatch()
  private readonly lock = Effect.unsafeMakeSemaphore(1).withPermits(1)

  /** With `isOneClient`, other roots are a change. Otherwise they are another client's. */
  constructor(
    private given: Mcp.Result | undefined,
    private readonly isOneClient: boolean
  ) {}

  /** Whether the instance has these roots. Without an argument, whether it has none. */
  are(roots?: Mcp.Result): boolean {
    return isSameJson(this.given?.roots ?? null, roots?.roots ?? null)
  }

  /** For a new process, which knows nothing. */
  reset(): void {
    this.answered = "nothing"
    this.settled = undefined
  }

  /** Answers the server's question: with the roots that are known, from a call in flight, or when the next call comes. */
  answer(fromCall: Answer): Answer {
    return Effect.suspend(() => {
      if (this.given !== undefined) return Effect.succeed(this.record(this.given))
      this.answered = "no answer"
      this.held++
      const known = Effect.map(this.gotRoots.next(), () => this.given as Mcp.Result)
      const refusal = this.stuck.whenOpen(
        McpError.invalidRequest("The client can be asked for roots only during a call")
      )
      return Effect.raceFirst(
        known,
        Effect.orElse(this.learn(fromCall), () => refusal)
      ).pipe(
        Effect.map((roots) => this.record(roots)),
        Effect.ensuring(Effect.sync(() => this.held--))
      )
    })
  }

  /** Returns when the server has had the chance to apply the roots that came with a call. */
  tell(roots: Mcp.Result, client: Client.Service): Effect.Effect<Told> {
    return this.lock(
      Effect.gen(this, function* () {
        if (!this.isOneClient && !this.are() && !this.are(roots)) return "taken"
        if (this.are(roots) && this.settled === this.given) return "told"
        const hasThem = this.are(roots) && typeof this.answered === "object"
        const answered = this.gaveAnswer.next()
        const mustNotify = !hasThem && this.held === 0 && this.answered !== "nothing"
        this.given = roots
        this.gotRoots.fire()
        if (mustNotify) yield* client.notify({ method: "notifications/roots/list_changed", params: {} })
        if (!hasThem) yield* Effect.raceFirst(answered, giveTime(client, askMillis))
        if (this.answered !== "nothing") yield* giveTime(client, settleMillis)
        this.settled = roots
        return this.answered === "no answer" ? "missed" : "told"
      })
    )
  }

  /** Runs a request that cannot bring roots. If it gets stuck, the server's question is refused. */
  without<A, E>(request: Effect.Effect<A, E>): Effect.Effect<A, E> {
    if (this.given !== undefined) return request
    const giveUp = Effect.ensuring(Effect.zipRight(this.stuck.open, Effect.never), this.stuck.close)
    return Effect.raceFirst(request, Effect.delay(giveUp, stuckMillis))
  }

  /** While a client is asked, the instance is kept for it: the roots of a call that comes meanwhile may be another's. */
  private learn(fromCall: Answer): Answer {
    const learnt = Effect.tap(fromCall, (roots) => {
      this.given = this.settled = roots
      this.gotRoots.fire()
    })
    if (this.isOneClient) return learnt
    return Effect.raceFirst(Effect.zipRight(this.lock(Effect.sleep(claimMillis)), Effect.never), learnt)
  }

  private record(roots: Mcp.Result): Mcp.Result {
    this.answered = roots
    this.gaveAnswer.fire()
    return roots
  }
}
