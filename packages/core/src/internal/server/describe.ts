/** What each side says of itself. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { isObject } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import type { Caller } from "../../Call.js"
import type { Description } from "../../Handler.js"

/** Clients are lax about the rest of their description, and nothing depends on it. */
export const clientOf = (info: unknown): Mcp.Implementation | undefined =>
  isObject(info) && typeof info.name === "string" ? (info as Mcp.Implementation) : undefined

const MAX_REMEMBERED = 10_000

const keyOf = ({ client, principal }: Caller): string => `${principal}\n${client?.name.slice(0, 200) ?? ""}`

/** The name that the Server goes by with each caller. A Handler or a rule may give each caller another. */
export class Identities {
  private readonly told = new Recent<string, Mcp.Implementation>(MAX_REMEMBERED)

  constructor(private readonly own: Mcp.Implementation) {}

  /** What this caller was last told, or else the Server's own name. */
  toward(caller: Caller): Mcp.Implementation {
    return this.told.size === 0 ? this.own : (this.told.get(keyOf(caller)) ?? this.own)
  }

  /** Completes the answer to `server/discover`, which an interceptor may have mocked, and remembers its name. */
  describe(caller: Caller, result: Mcp.Result): Description & { readonly serverInfo: Mcp.Implementation } {
    if (isObject(result.serverInfo)) this.told.set(keyOf(caller), result.serverInfo as Mcp.Implementation)
    else this.told.delete(keyOf(caller))
    return {
      ...result,
      capabilities: isObject(result.capabilities) ? result.capabilities : {},
      serverInfo: this.toward(caller)
    }
  }
}
