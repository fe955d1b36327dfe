/** Checks the headers in which revision 2026-07-28 mirrors a request against the request itself. */
import * as McpHeaders from "@signalbox/protocol/Headers"
import type * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import type { Route } from "../../Handler.js"
import { type Headers, header } from "./messages.js"

const mismatch = (name: string): McpError.McpError =>
  new McpError.McpError({
    code: McpError.Code.HeaderMismatch,
    message: `Header mismatch: ${name} is missing, malformed, or differs from the body`
  })

export const checkStandardHeaders = (headers: Headers, request: JsonRpc.Request): McpError.McpError | undefined => {
  const revision = Meta.of(request.params)[Meta.protocolVersion]
  // A body without a revision is at fault itself, and the dialect says so.
  if (typeof revision !== "string") return undefined
  if (header(headers, McpHeaders.protocolVersion) !== revision) return mismatch("MCP-Protocol-Version")
  if (header(headers, McpHeaders.method) !== request.method) return mismatch("Mcp-Method")
  const name = McpHeaders.nameOf(request)
  if (name === undefined) return undefined
  const sent = header(headers, McpHeaders.name)
  return sent !== undefined && McpHeaders.decodeValue(sent) === name ? undefined : mismatch("Mcp-Name")
}

export interface ParamHeaders {
  /** After `check`, only those that the tool's schema does not account for. */
  readonly headers: Record<string, string>
  check(route: Route): McpError.McpError | undefined
}

/** Makes the function that reads the `Mcp-Param-*` headers of a request. Each tool's schema is searched once. */
export const makeParamHeaders = (): ((headers: Headers) => ParamHeaders) => {
  const known = new WeakMap<JsonObject, ReadonlyArray<McpHeaders.Mirror>>()
  const mirrorsOf = (schema: JsonObject) => {
    if (!known.has(schema))
      known.set(
        schema,
        Either.getOrElse(McpHeaders.mirrorsOf(schema), () => [])
      )
    return known.get(schema) ?? []
  }
  return (all) => {
    const headers: Record<string, string> = {}
    for (const name in all) if (name.startsWith(McpHeaders.paramPrefix)) headers[name] = header(all, name) ?? ""
    const check = ({ tool, request }: Route) => {
      const mirrors = tool?.inputSchema === undefined ? [] : mirrorsOf(tool.inputSchema)
      // A client that reaches a tool by way of another, such as `call_tool`, mirrors the schema of that other.
      const isDirect = mirrors.length > 0 && McpHeaders.decodeValue(header(all, McpHeaders.name) ?? "") === tool?.name
      const wrong = isDirect ? McpHeaders.findMismatch(mirrors, request.params.arguments, headers) : undefined
      for (const mirror of mirrors) delete headers[mirror.header]
      return wrong && mismatch(wrong.header)
    }
    return { headers, check }
  }
}
