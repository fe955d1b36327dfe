/** Puts a large set of tools behind two: one to find them, and one to call them. */
import { Call, type Caller } from "@signalbox/core/Call"
import type { Route } from "@signalbox/core/Handler"
import { decodeJsonStrings } from "@signalbox/core/SchemaJson"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { isPartOfApp, isVisibleTo, showsApps } from "./apps.js"
import type { Pool } from "./Pool.js"
import type { Router, Routing } from "./Router.js"
import type { ToolRanker } from "./rank.js"

const defaultLimit = 5
const maxLimit = 50
const maxQueryLength = 1000
const maxNames = 500

const findTools = (servers: ReadonlyArray<string>): Mcp.Tool => ({
  name: "find_tools",
  description:
    `Searches the tools of these servers: ${servers.join(", ")}. Gives the best matches with their input schemas, ` +
    "to be run with call_tool. Without a query, it lists their names.",
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", description: "A few words on what the tool should do, or its name" },
      limit: { type: "integer", minimum: 1, maximum: maxLimit, description: `Default: ${defaultLimit}` }
    }
  },
  annotations: { readOnlyHint: true }
})

const callTool: Mcp.Tool = {
  name: "call_tool",
  description: "Runs a tool that find_tools gave.",
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string", description: "The tool's name" },
      arguments: { type: "object", additionalProperties: true, description: "As its input schema describes them" }
    },
    required: ["name"]
  }
}

const argumentsOf = ({ params }: Mcp.Request, tool: Mcp.Tool): JsonObject =>
  objectOrEmpty(decodeJsonStrings(params, tool.inputSchema).arguments)

const refusal = (request: Mcp.Request, message: string): Route => ({
  request,
  run: Effect.succeed(Mcp.toolError(message))
})

const search = (
  ranker: ToolRanker,
  tools: ReadonlyArray<Mcp.Tool>,
  query: string,
  limit: number
): Mcp.CallToolResult => {
  if (query.trim() === "") {
    const more = tools.length > maxNames ? `\nAnd ${tools.length - maxNames} more. Give a query.` : ""
    return Mcp.textResult(
      `${tools.length} tools:\n${tools
        .slice(0, maxNames)
        .map(({ name }) => name)
        .join("\n")}${more}`
    )
  }
  const matches = ranker.rank(tools, query.slice(0, maxQueryLength))
  if (matches.length === 0) return Mcp.textResult("No tool matches. Try other words, or no query for all the names.")
  const found = { matches: matches.length, tools: matches.slice(0, limit).map(({ icons: _, _meta, ...tool }) => tool) }
  return { ...Mcp.textResult(printJson(found)), structuredContent: found, _meta: { [Meta.sameForms]: true } }
}

const find = (router: Router, request: Mcp.Request, caller: Caller, tool: Mcp.Tool): Route => {
  const { query = "", limit = defaultLimit } = argumentsOf(request, tool)
  if (typeof query !== "string" || typeof limit !== "number" || limit < 1 || limit > maxLimit) {
    return refusal(request, `"query" must be text, and "limit" a number from 1 to ${maxLimit}.`)
  }
  const all = Effect.suspend(() => router.directory.searchable(caller))
  return {
    request,
    tool,
    run: Effect.map(all, (tools) => search(router.ranker, tools, query, limit))
  }
}

/** The route is that of the real tool, so rules and tapes never see `call_tool`. */
const call = (router: Router, request: Mcp.Request, caller: Caller): Routing => {
  const { name, arguments: args = {}, ...stray } = argumentsOf(request, callTool)
  if (typeof name !== "string" || !isObject(args) || Object.keys(stray).length > 0) {
    return Effect.succeed(refusal(request, 'Give the tool\'s "name", and all its arguments in the object "arguments".'))
  }
  const real = { method: request.method, params: { ...request.params, name, arguments: args } }
  return Effect.map(router.route(real, caller), (route) =>
    route !== undefined && isVisibleTo("model", route.tool ?? {})
      ? route
      : refusal(real, `Unknown tool '${name.slice(0, 200)}'. Look for it with find_tools.`)
  )
}

export const routeWithSearch = (router: Router, request: Mcp.Request, caller: Caller): Routing => {
  const { method, params } = request
  const { directory } = router
  const finder = () => findTools(directory.pools.map(({ upstream }) => upstream.name))
  if (method === "tools/call" && params.name === "call_tool") return call(router, request, caller)
  if (method === "tools/call" && params.name === "find_tools")
    return Effect.succeed(find(router, request, caller, finder()))
  if (method !== "tools/list" || params.cursor !== undefined) return router.route(request, caller)
  const run = Effect.flatMap(Call, ({ depth }) => {
    // A consulted model is offered tools by their real names.
    if (depth > 0) return directory.list(caller, method, { isForModel: true })
    // A client shows a page only for a tool that it has in its list.
    const withApps = showsApps(caller)
    const shows = ({ upstream }: Pool, tool: JsonObject) =>
      upstream.alwaysLoad === true || (withApps && isPartOfApp(tool))
    const listsAny = withApps || directory.pools.some(({ upstream }) => upstream.alwaysLoad)
    const listed = listsAny ? directory.list(caller, method, { shows }) : Effect.succeed<Mcp.Result>({ tools: [] })
    return Effect.map(listed, (list) => ({ ...list, tools: [finder(), callTool, ...(list.tools as Array<Mcp.Tool>)] }))
  })
  return Effect.succeed({ request, run })
}
