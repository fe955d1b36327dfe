/**
 * The calls and sessions on one instance, and which of them a question or a log is for. On stdio neither names a call,
 * so that has to be told from what is running.
 */
import type { Peer } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { tryFinally } from "@signalbox/shared/Effects"
import { type Link, LinkedList } from "@signalbox/shared/LinkedList"
import * as Effect from "effect/Effect"
import { ChangeSignal } from "./ChangeSignal.js"

/** The longest that a call waits for its turn. Most questions come at the start of a call, or right after an answer. */
const turnMillis = 500
/** The longest that a question waits for all calls but its own to end. */
const holdMillis = 5000

export type Answer = Effect.Effect<Mcp.Result, McpError.McpError>

/** A call that the instance is serving. */
export interface ActiveCall {
  /** Absent for a client that has no session and is not on stdio. */
  readonly identity: string | undefined
  readonly hasSession: boolean
  ask(question: Mcp.Request): Answer
  hear(notification: Mcp.Notification): Effect.Effect<void>
}

interface Served {
  readonly call: ActiveCall
  openQuestions: number
  link: Link | undefined
}

const nobodyToAsk = ({ method }: Mcp.Request) => McpError.invalidRequest(`No client can be asked ${method} now`)

export class Callers {
  /** In the order in which they began or were last answered. */
  private readonly calls = new LinkedList<Served>()
  /** The sessions that have used the instance and not ended. */
  private readonly peers = new Set<Peer>()
  /** Questions that cannot be traced to a call yet, oldest first. */
  private readonly held = new Set<Mcp.Request>()
  private readonly changed = new ChangeSignal()
  /** Whether a client without a session has called. What the server says between calls may then be about that client. */
  private hasSessionless = false

  /**
   * With `takesTurns`, the callers can be asked questions and cannot be told apart. They may be one client, whose calls
   * must share the server's state, or several, who must each get their own questions. So their calls start apart.
   */
  constructor(private readonly takesTurns: () => boolean) {}

  get hasPeer(): boolean {
    return this.peers.size > 0
  }

  get awaitPeer(): Effect.Effect<void> {
    return this.until(() => this.hasPeer)
  }

  /** False if the session was known already. */
  addPeer(peer: Peer): boolean {
    if (this.peers.has(peer)) return false
    this.peers.add(peer)
    this.changed.fire()
    return true
  }

  removePeer(peer: Peer): void {
    this.peers.delete(peer)
  }

  /** Runs `work` as this call, when its turn has come. */
  serve<A, E>(call: ActiveCall, work: () => Effect.Effect<A, E>): Effect.Effect<A, E> {
    const served: Served = { call, openQuestions: 0, link: undefined }
    const begin = () => {
      this.hasSessionless ||= !call.hasSession
      served.link = this.calls.add(served)
    }
    const start = () => {
      if (this.takesTurns())
        return Effect.flatMap(
          this.when(() => this.calls.isEmpty, turnMillis, begin),
          work
        )
      begin()
      return work()
    }
    return tryFinally(start, () => {
      served.link?.remove()
      this.changed.fire()
    })
  }

  /** Puts a question to the client that it is for. `from` is its call, where the transport tells that. */
  ask(question: Mcp.Request, from?: ActiveCall): Answer {
    return Effect.suspend(() => {
      if (from !== undefined) return this.askCall(from, question)
      if (this.calls.isEmpty) return this.solePeer()?.request(question) ?? nobodyToAsk(question)
      if (this.takesTurns()) return this.trace(question)
      return this.askCall(this.soleClient(), question)
    })
  }

  /** `undefined` when it could be for several clients, or for none. */
  hear(notification: Mcp.Notification): Effect.Effect<void> | undefined {
    return this.soleClient()?.hear(notification) ?? this.solePeer()?.notify(notification)
  }

  /** Does `act` as soon as `isFree` holds, or when the wait for that has lasted a turn. */
  private inTurn(isFree: () => boolean, act: () => void): Effect.Effect<void> {
    return Effect.suspend(() => (this.takesTurns() ? this.when(isFree, turnMillis, act) : Effect.succeed(act())))
  }

  /** The call that asked cannot end before it has its answer, so a question waits until the others have. */
  private trace(question: Mcp.Request): Answer {
    const asker = (): ActiveCall | undefined => {
      const running = this.running()
      if (running.length === 0) return [...this.calls].at(-1)?.call
      // Any number of calls may be waiting for one answer about roots.
      if (running.length === 1 || question.method === "roots/list") return running[0]
      const areAllWaiting = this.held.size >= running.length
      return areAllWaiting && [...this.held][0] === question ? running[0] : undefined
    }
    const put = () => {
      const call = asker() ?? this.running().at(-1)
      this.held.delete(question)
      return this.askCall(call, question)
    }
    this.held.add(question)
    this.changed.fire()
    const traced = this.when(() => asker() !== undefined || this.calls.isEmpty, holdMillis, put)
    return Effect.ensuring(
      Effect.flatten(traced),
      Effect.sync(() => this.held.delete(question))
    )
  }

  private askCall(call: ActiveCall | undefined, question: Mcp.Request): Answer {
    if (call === undefined) return nobodyToAsk(question)
    let isOpen = true
    const close = () => {
      if (isOpen) this.count(call, -1)
      isOpen = false
    }
    this.count(call, 1)
    const goOn = this.inTurn(() => this.running().length === 0, close)
    return Effect.ensuring(Effect.zipLeft(call.ask(question), goOn), Effect.sync(close))
  }

  private count(call: ActiveCall, questions: number): void {
    const served = [...this.calls].find((each) => each.call === call)
    if (served === undefined) return
    served.openQuestions += questions
    served.link?.remove()
    served.link = this.calls.add(served)
    this.changed.fire()
  }

  private until(holds: () => boolean): Effect.Effect<void> {
    return Effect.suspend(() => (holds() ? Effect.void : Effect.zipRight(this.changed.next(), this.until(holds))))
  }

  /** Does `act` in the same step in which `holds` is seen to be true, or after `millis` whether it is or not. */
  private when<A>(holds: () => boolean, millis: number, act: () => A): Effect.Effect<A> {
    const check = (deadline: number): Effect.Effect<A> =>
      Effect.clockWith((clock) => {
        const left = deadline - clock.unsafeCurrentTimeMillis()
        if (left <= 0 || holds()) return Effect.succeed(act())
        return Effect.zipRight(Effect.raceFirst(this.changed.next(), Effect.sleep(left)), check(deadline))
      })
    return Effect.clockWith((clock) => check(clock.unsafeCurrentTimeMillis() + millis))
  }

  /** The calls that wait for no answer. */
  private running(): ReadonlyArray<ActiveCall> {
    return [...this.calls].flatMap(({ call, openQuestions }) => (openQuestions === 0 ? [call] : []))
  }

  /** The newest call, if all calls in flight are one client's. */
  private soleClient(): ActiveCall | undefined {
    const calls = [...this.calls].map(({ call }) => call)
    const newest = calls.at(-1)
    const isSole = calls.every((call) => call === newest || (call.identity ?? call) === newest?.identity)
    return isSole ? newest : undefined
  }

  private solePeer(): Peer | undefined {
    return this.calls.isEmpty && this.peers.size === 1 && !this.hasSessionless ? [...this.peers][0] : undefined
  }
}
