/** Which callers may share an instance of an upstream, and what that instance is told about them. */
import type { Caller } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { canonical, type JsonObject } from "@signalbox/shared/Json"

export type Era = "handshake" | "modern"

/** What an upstream can learn of a caller, and so all that its lists can depend on. */
export interface Profile {
  readonly key: string
  readonly capabilities: Mcp.ClientCapabilities
  readonly canBeAsked: boolean
}

/** The tasks of 2025-11-25 are never relayed. The extension is, and the Server itself keeps that from sessions. */
export const withoutHandshakeTasks = ({ tasks: _, ...capabilities }: JsonObject): JsonObject => capabilities

const profiles = new WeakMap<Caller, Profile>()

export const profileOf = (caller: Caller): Profile => {
  const known = profiles.get(caller)
  if (known !== undefined) return known
  const capabilities: Mcp.ClientCapabilities = withoutHandshakeTasks(caller.capabilities)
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
  caller.transport === "stdio" ? "stdio" : caller.session

/** Whether this client needs an instance to itself. A question from a server with a handshake names no client. */
export const needsOwn = (caller: Caller, era: Era, isolate: boolean): boolean =>
  isolate || caller.transport === "stdio" || (era === "handshake" && profileOf(caller).canBeAsked)

/** Whether the instance that was started for `first` may serve `caller` too. */
export const mayShare = (first: Caller, caller: Caller, era: Era, isolate: boolean): boolean => {
  if (first.principal !== caller.principal) return false
  if (first.transport === "stdio" || caller.transport === "stdio") {
    // A client may probe without a session, and then open one.
    const isAnotherSession =
      first.session !== undefined && caller.session !== undefined && first.session !== caller.session
    return first.transport === caller.transport && !isAnotherSession
  }
  // Revision 2026-07-28 declares capabilities with each request, so one instance serves them all.
  if (era === "handshake" && profileOf(first).key !== profileOf(caller).key) return false
  if (!needsOwn(caller, era, isolate)) return true
  return (
    first.session === caller.session && (caller.session !== undefined || first.client?.name === caller.client?.name)
  )
}

/** Whether `caller` has a capability that an instance started for `first` was not told of. */
export const declaresMore = (first: Caller, caller: Caller): boolean =>
  Object.keys(profileOf(caller).capabilities).some((name) => !(name in first.capabilities))
