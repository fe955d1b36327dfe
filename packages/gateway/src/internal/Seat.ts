/** Which callers may share one instance of an upstream, and what that instance is told about them. */

import type { Caller, Peer } from "@signalbox/core/Call"
import { canonical, isObject, type JsonObject } from "@signalbox/protocol/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { tasksExtension } from "@signalbox/protocol/Method"

export type Era = "handshake" | "modern"

/** What an upstream can learn of a caller, and so all that its lists can depend on. */
export interface Profile {
  readonly key: string
  readonly capabilities: Mcp.ClientCapabilities
  readonly canBeAsked: boolean
}

export interface Seat {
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

/** The tasks of the two eras differ, so those of 2025-11-25 are never declared, and a session gets none at all. */
export const withRelayableTasks = (capabilities: JsonObject, { peer }: Caller): JsonObject => {
  const { tasks: _, ...rest } = capabilities
  if (peer === undefined || !isObject(rest.extensions)) return rest
  const { [tasksExtension]: __, ...extensions } = rest.extensions
  return { ...rest, extensions }
}

const profiles = new WeakMap<Caller, Profile>()

export const profileOf = (caller: Caller): Profile => {
  const known = profiles.get(caller)
  if (known !== undefined) return known
  const capabilities: Mcp.ClientCapabilities = withRelayableTasks(caller.capabilities, caller)
  const profile = {
    key: `${caller.principal}\n${canonical(capabilities)}`,
    capabilities,
    canBeAsked: (capabilities.elicitation ?? capabilities.sampling ?? capabilities.roots) !== undefined
  }
  profiles.set(caller, profile)
  return profile
}

/** What tells this client from all others, if anything does. A process has one stdio, and so one client on it. */
export const identityOf = (caller: Caller): string | undefined =>
  caller.sessionId ?? (caller.transport === "stdio" ? "stdio" : undefined)

export const seatOf = (caller: Caller, era: Era, isolate: boolean, roots?: Mcp.Result): Seat => {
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
