/** Offers the server's other tools to the consulted model. Its calls take the same path as a client's. */

import { Call } from "@signalbox/core/Call"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import { asText, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import { fits } from "@signalbox/shared/wildcards"
import * as Effect from "effect/Effect"
import { InvalidParameter } from "../../Errors.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import { settle } from "../resultText.js"
import type { Request } from "./Consultation.js"

/** Counts the models above a call. It travels in `_meta`, so it also holds when an upstream is another Signalbox. */
export const NESTING = "signalbox/nesting"
const MAX_NESTING = 2
/** The most that every provider accepts, less room for Signalbox's own. */
const MAX_TOOLS = 120

const refuse = (why: string) => new InvalidParameter({ message: `Parameter 'tools': ${why}` })

const noMatch = (pattern: string, names: ReadonlyArray<string>): InvalidParameter => {
  const ofServer = names.some((name) => name.startsWith(`${pattern}__`))
  const hint = ofServer ? ` Did you mean '${pattern}__*'?` : didYouMean(pattern, names)
  const none = names.length === 0 ? " There are none: add servers under mcpServers in the config." : ""
  return refuse(`no gateway tool matches '${pattern.slice(0, 200)}'.${hint}${none}`)
}

const listAll = Effect.fnUntraced(function* (call: Call["Type"]) {
  const tools: Array<JsonObject> = []
  const seen = new Set<unknown>()
  let cursor: unknown
  do {
    seen.add(cursor)
    const page = yield* call.inner({ method: "tools/list", params: cursor === undefined ? {} : { cursor } })
    if (Array.isArray(page.tools)) tools.push(...page.tools.filter(isObject))
    cursor = page.nextCursor
  } while (!seen.has(cursor) && seen.size < 1000)
  return tools
})

const toModelTool = (call: Call["Type"], tool: JsonObject, nesting: number): ModelTool => {
  const name = String(tool.name)
  return {
    name,
    description: asText(tool.description ?? tool.title ?? ""),
    inputSchema: { ...objectOrEmpty(tool.inputSchema), type: "object" },
    run: (args) => {
      const params = { name, arguments: args, _meta: { [NESTING]: nesting } }
      return Effect.flatMap(call.inner({ method: "tools/call", params }, { origin: "model" }), settle)
    }
  }
}

export const selectGatewayTools = Effect.fnUntraced(function* (
  request: Request
): Effect.fn.Return<ReadonlyArray<ModelTool>, InvalidParameter | McpError, Call> {
  const patterns = request.params.tools ?? []
  if (patterns.length === 0) return []
  const call = yield* Call
  const above = Math.max(Number(Meta.of(call.request.params)[NESTING]) || 0, call.origin === "model" ? 1 : 0)
  if (above >= MAX_NESTING)
    return yield* refuse(`models that consult models with tools may be nested ${MAX_NESTING} deep at most.`)
  const available = (yield* listAll(call)).filter((tool) => !request.isOwnTool(String(tool.name)))
  const names = available.map((tool) => String(tool.name))
  const unmatched = patterns.find((pattern) => !names.some((name) => fits(pattern, name)))
  if (unmatched !== undefined) return yield* noMatch(unmatched, names)
  const chosen = available.filter((tool) => patterns.some((pattern) => fits(pattern, String(tool.name))))
  if (chosen.length > MAX_TOOLS) return yield* refuse(`${chosen.length} tools match, and the limit is ${MAX_TOOLS}.`)
  return chosen.map((tool) => toModelTool(call, tool, above + 1))
})
