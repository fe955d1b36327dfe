/** What each side says of itself. */
import { isObject } from "@signalbox/protocol/internal/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { Description } from "../../Handler.js"
import type { Host } from "./Host.js"

/** Clients are lax about the rest of their description, and nothing depends on it. */
export const clientOf = (info: unknown): Mcp.Implementation | undefined =>
  isObject(info) && typeof info.name === "string" ? (info as Mcp.Implementation) : undefined

/** Completes the answer to `server/discover`, which an interceptor may have mocked. */
export const describe = (host: Host, result: Mcp.Result): Description & { readonly serverInfo: Mcp.Implementation } => {
  if (isObject(result.serverInfo)) host.identity = result.serverInfo as Mcp.Implementation
  return {
    ...result,
    capabilities: isObject(result.capabilities) ? result.capabilities : {},
    serverInfo: host.identity
  }
}
