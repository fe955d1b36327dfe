import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings } from "@signalbox/protocol/Method"
import { messageOf } from "@signalbox/shared/Errors"
import { asText, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Route } from "../../Handler.js"
import { InputRequired } from "../../Input.js"
import type { Tool } from "../../Tool.js"
import { decodeJson } from "../decodeJson.js"
import { decodeJsonStrings } from "../decodeJsonStrings.js"
import { explain } from "./explain.js"
import type { Kind, Shelves } from "./Shelves.js"

type Work<R = never> = Effect.Effect<Mcp.Result, McpError.McpError, R>

/** A route whose work still needs the services `R`. */
export interface OpenRoute<R> extends Omit<Route, "run"> {
  readonly run: Work<R>
}

const maxCompletions = 100

const settled = <R>(
  work: () => Effect.Effect<Mcp.Result, unknown, R>,
  onFailure: (message: string) => Work = McpError.internal
): Work<R> =>
  Effect.catchAll(Effect.suspend(work), (error) => {
    if (error instanceof InputRequired) return Effect.succeed(error.result)
    return error instanceof McpError.McpError ? error : onFailure(messageOf(error))
  })

const asToolError = (message: string) => Effect.succeed(Mcp.toolError(message))

const callTool = <R>(tool: Tool<R>, { method, params: sent }: Mcp.Request): OpenRoute<R> => {
  const params = decodeJsonStrings(sent, tool.definition.inputSchema)
  const args = params.arguments ?? {}
  const run = isObject(args)
    ? settled(() => tool.call(args), asToolError)
    : McpError.invalidParams('"arguments" must be an object')
  return { request: { method, params }, tool: tool.definition, run }
}

const page = (kind: string, items: ReadonlyArray<JsonObject>, cursor: unknown, size: number): Work => {
  const start = cursor === undefined ? 0 : Number(/^from-(\d{1,9})$/.exec(asText(cursor))?.[1])
  if (!(start <= items.length)) return McpError.invalidParams("Invalid cursor: list again from the start")
  const end = start + size
  return Effect.succeed({ [kind]: items.slice(start, end), ...(end < items.length && { nextCursor: `from-${end}` }) })
}

const read = <R>(shelves: Shelves<R>, uri: unknown): Effect.Effect<Mcp.Result, unknown, R> | undefined => {
  const exact = shelves.resources.get(uri)
  if (exact !== undefined || typeof uri !== "string") return exact?.read
  for (const template of shelves.resourceTemplates.values()) {
    const matched = template.match(uri)
    if (matched !== undefined) return matched
  }
  return undefined
}

const decodeCompletion = decodeJson(Mcp.CompleteParams)

const complete = <R>(shelves: Shelves<R>, params: JsonObject): Work<R> | undefined => {
  const { type, name, uri } = objectOrEmpty(params.ref)
  const owner = type === "ref/prompt" ? shelves.prompts.get(name) : shelves.resourceTemplates.get(uri)
  if (owner === undefined) return undefined
  return settled(() =>
    decodeCompletion(params).pipe(
      Effect.mapError((issue) => McpError.invalidParams(explain(issue, []))),
      Effect.flatMap(({ argument, context }) => {
        const completer = Object.hasOwn(owner.complete, argument.name) ? owner.complete[argument.name] : undefined
        return completer?.(argument.value, context?.arguments ?? {}) ?? Effect.succeed([])
      }),
      Effect.map((all) => ({
        completion: { values: all.slice(0, maxCompletions), total: all.length, hasMore: all.length > maxCompletions }
      }))
    )
  )
}

const otherWork = <R>(shelves: Shelves<R>, { method, params }: Mcp.Request, pageSize: number) => {
  const kind = listings.get(method)?.items as Kind | undefined
  if (kind !== undefined) {
    const definitions = shelves.contents[kind]?.map((item): JsonObject => item.definition)
    return definitions && page(kind, definitions, params.cursor, pageSize)
  }
  if (method === "prompts/get") {
    const prompt = shelves.prompts.get(params.name)
    return prompt && settled(() => prompt.get(objectOrEmpty(params.arguments)))
  }
  if (method === "resources/read") {
    const reading = read(shelves, params.uri)
    return reading && settled(() => reading)
  }
  return method === "completion/complete" ? complete(shelves, params) : undefined
}

export const findRoute = <R>(shelves: Shelves<R>, request: Mcp.Request, pageSize: number): OpenRoute<R> | undefined => {
  if (request.method === "tools/call") {
    const tool = shelves.tools.get(request.params.name)
    return tool && callTool(tool, request)
  }
  const run = otherWork(shelves, request, pageSize)
  return run && { request, run }
}
