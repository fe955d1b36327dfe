import { isObject } from "@signalbox/protocol/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { Description } from "../../Handler.js"
import type { Host } from "./Host.js"

/** Completes the answer to `server/discover`, which an interceptor may have mocked. */
export const describe = (host: Host, result: Mcp.Result): Description & { readonly serverInfo: Mcp.Implementation } => {
  if (isObject(result.serverInfo)) host.identity = result.serverInfo as Mcp.Implementation
  return {
    ...result,
    capabilities: isObject(result.capabilities) ? result.capabilities : {},
    serverInfo: host.identity
  }
}
