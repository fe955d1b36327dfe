/**
 * Who is behind one instance. On stdio, a question or a log names no call, so it is passed on only when there is just
 * one client that it can be for.
 */
import type { Peer } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import type * as Effect from "effect/Effect"

export type Answer = Effect.Effect<Mcp.Result, McpError.McpError>

/** A call that the instance is serving. */
export interface Listener {
  /** The same for all calls of one client. */
  readonly owner: unknown
  ask(question: Mcp.Request): Answer
  hear(notification: Mcp.Notification): Effect.Effect<void>
}

export class Audience {
  readonly calls = new Set<Listener>()
  /** The sessions that have used the instance and not ended. */
  readonly peers = new Set<Peer>()
  /** Whether a client without a session has called it. What it says between calls may then be about that client. */
  hasStrangers = false

  ask(question: Mcp.Request): Answer {
    const call = this.soleCaller()
    if (call !== undefined) return call.ask(question)
    const refusal = () => McpError.invalidRequest(`No client can be asked ${question.method} now`)
    return this.solePeer()?.request(question) ?? refusal()
  }

  /** `undefined` when it could be for several clients, or for none. */
  hear(notification: Mcp.Notification): Effect.Effect<void> | undefined {
    return this.soleCaller()?.hear(notification) ?? this.solePeer()?.notify(notification)
  }

  /** The newest call, if all calls in flight are one client's. */
  private soleCaller(): Listener | undefined {
    let newest: Listener | undefined
    for (const call of this.calls) {
      if (newest !== undefined && call.owner !== newest.owner) return undefined
      newest = call
    }
    return newest
  }

  private solePeer(): Peer | undefined {
    return this.calls.size === 0 && this.peers.size === 1 && !this.hasStrangers ? [...this.peers][0] : undefined
  }
}
