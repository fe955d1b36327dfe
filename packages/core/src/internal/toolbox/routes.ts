import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings } from "@signalbox/protocol/Method"
import { asText, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { Route } from "../../Handler.js"
import { InputRequired } from "../../Input.js"
import type { Tool } from "../../Tool.js"
import { decodeJson } from "../decodeJson.js"
import { decodeJsonStrings } from "../decodeJsonStrings.js"
import { type Disclosed, disclose, toText } from "../failures.js"
import { explain } from "./explain.js"
import type { Kind, Registry } from "./Registry.js"

type Work<R = never> = Effect.Effect<Mcp.Result, McpError.McpError, R>

/** A route whose work still needs the services `R`. */
export interface OpenRoute<R> extends Omit<Route, "run"> {
  readonly run: Work<R>
}

const maxCompletions = 100

const asToolError = (failure: Disclosed): Work => Effect.succeed(Mcp.toolError(toText(failure)))

const asMcpError = ({ message, fields }: Disclosed): Work =>
  McpError.internal(message || toText({ message, fields }), fields)

/** Runs a user's code, and turns its failure into an answer. `subject` names it in the log. */
const settled = <R>(
  subject: string,
  declared: Schema.Schema.AnyNoContext | undefined,
  work: () => Effect.Effect<Mcp.Result, unknown, R>,
  answer: (failure: Disclosed) => Work = asMcpError
): Work<R> =>
  Effect.catchAll(Effect.suspend(work), (error) => {
    if (error instanceof InputRequired) return Effect.succeed(error.result)
    if (error instanceof McpError.McpError) return error
    return Effect.flatMap(disclose(error, declared, subject), answer)
  })

const callTool = <R>(tool: Tool<R>, { method, params: sent }: Mcp.Request): OpenRoute<R> => {
  const params = decodeJsonStrings(sent, tool.definition.inputSchema)
  const args = params.arguments ?? {}
  const run = isObject(args)
    ? settled(`Tool '${tool.definition.name}'`, tool.schemas?.failure, () => tool.call(args), asToolError)
    : McpError.invalidParams('"arguments" must be an object')
  return { request: { method, params }, tool: tool.definition, run }
}

const page = (kind: string, items: ReadonlyArray<JsonObject>, cursor: unknown, size: number): Work => {
  const start = cursor === undefined ? 0 : Number(/^from-(\d{1,9})$/.exec(asText(cursor))?.[1])
  if (!(start <= items.length)) return McpError.invalidParams("Invalid cursor: list again from the start")
  const end = start + size
  return Effect.succeed({ [kind]: items.slice(start, end), ...(end < items.length && { nextCursor: `from-${end}` }) })
}

const read = <R>(registry: Registry<R>, uri: unknown): Work<R> | undefined => {
  const exact = registry.resources.get(uri)
  if (exact !== undefined) return settled(`Resource '${exact.definition.name}'`, exact.failure, () => exact.read)
  if (typeof uri !== "string") return undefined
  for (const template of registry.resourceTemplates.values()) {
    const reading = template.match(uri)
    if (reading !== undefined) return settled(`Resource '${template.definition.name}'`, template.failure, () => reading)
  }
  return undefined
}

const decodeCompletion = decodeJson(Mcp.CompleteParams)

const complete = <R>(registry: Registry<R>, params: JsonObject): Work<R> | undefined => {
  const { type, name, uri } = objectOrEmpty(params.ref)
  const owner = type === "ref/prompt" ? registry.prompts.get(name) : registry.resourceTemplates.get(uri)
  if (owner === undefined) return undefined
  return settled(`A completion of '${owner.definition.name}'`, owner.failure, () =>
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

const otherWork = <R>(registry: Registry<R>, { method, params }: Mcp.Request, pageSize: number) => {
  const kind = listings.get(method)?.items as Kind | undefined
  if (kind !== undefined) {
    const definitions = registry.contents[kind]?.map((item): JsonObject => item.definition)
    return definitions && page(kind, definitions, params.cursor, pageSize)
  }
  if (method === "prompts/get") {
    const prompt = registry.prompts.get(params.name)
    const args = objectOrEmpty(params.arguments)
    return prompt && settled(`Prompt '${prompt.definition.name}'`, prompt.failure, () => prompt.get(args))
  }
  if (method === "resources/read") return read(registry, params.uri)
  return method === "completion/complete" ? complete(registry, params) : undefined
}

export const findRoute = <R>(
  registry: Registry<R>,
  request: Mcp.Request,
  pageSize: number
): OpenRoute<R> | undefined => {
  if (request.method === "tools/call") {
    const tool = registry.tools.get(request.params.name)
    return tool && callTool(tool, request)
  }
  const run = otherWork(registry, request, pageSize)
  return run && { request, run }
}
