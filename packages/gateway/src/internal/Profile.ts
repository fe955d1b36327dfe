import type { Caller } from "@signalbox/core/Call"
import { canonical, type JsonObject } from "@signalbox/protocol/internal/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"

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
