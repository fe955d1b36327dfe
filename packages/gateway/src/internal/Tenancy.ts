/** Which callers may share one instance of an upstream, and what that instance is told about them. */

import type { Caller, Peer } from "@signalbox/core/Call"
import { canonical } from "@signalbox/protocol/internal/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { type Profile, profileOf } from "./Profile.js"

export type Era = "handshake" | "modern"

export interface Tenancy {
  /** Callers with the same key share an instance. */
  readonly key: string
  readonly profile: Profile
  /** Present when the instance serves one kind of client. */
  readonly client: Mcp.Implementation | undefined
  /** The session that has the instance to itself. */
  readonly peer: Peer | undefined
  /** One call at a time: a question names no call, and these callers cannot be told apart otherwise. */
  readonly takesTurns: boolean
  /** What a caller without a session gave as its roots. */
  readonly roots: Mcp.Result | undefined
}

/** What tells this client from all others, if anything does. A process has one stdio, and so one client on it. */
export const identityOf = (caller: Caller): string | undefined =>
  caller.session ?? (caller.transport === "stdio" ? "stdio" : undefined)

export const tenancyOf = (caller: Caller, era: Era, isolate: boolean, roots?: Mcp.Result): Tenancy => {
  const profile = profileOf(caller)
  const identity = identityOf(caller)
  const mayBeAsked = era === "handshake" && profile.canBeAsked
  const isOwn = isolate || mayBeAsked || identity === "stdio"
  // Revision 2026-07-28 declares capabilities with each request, so one instance serves them all.
  const shared = era === "modern" ? caller.principal : profile.key
  const own = isOwn ? `\n${identity ?? caller.client?.name}` : ""
  return {
    key: shared + own + (roots === undefined ? "" : `\n${canonical(roots)}`),
    profile,
    client: isOwn ? caller.client : undefined,
    peer: isOwn ? caller.peer : undefined,
    takesTurns: mayBeAsked && identity === undefined,
    roots
  }
}
