/**
 * The shapes of MCP, as revision 2026-07-28 has them. Every Schema keeps the fields that it does not know.
 */

import type { JsonObject } from "@signalbox/shared/Json"
import * as Schema from "effect/Schema"

const open = <Fields extends Schema.Struct.Fields>(fields: Fields): Schema.Struct<Fields> =>
  Schema.Struct(fields).annotations({ parseOptions: { onExcessProperty: "preserve" } })

const { optional, Array: List, Literal } = Schema
const AnyObject: Schema.Schema<JsonObject> = Schema.Record({ key: Schema.String, value: Schema.Unknown })
const text = optional(Schema.String)
const flag = optional(Schema.Boolean)
const object = optional(AnyObject)

const named = { name: Schema.String, title: text, description: text, icons: optional(List(AnyObject)) }
const block = { annotations: object, _meta: object }

/** A request or a notification, without its envelope. */
export interface Request {
  readonly method: string
  readonly params: JsonObject
}
export type Notification = Request

/** Any result. Inside Signalbox an absent `resultType` means "complete". */
export type Result = JsonObject

export const Implementation = open({ ...named, version: Schema.String, websiteUrl: text })
export type Implementation = typeof Implementation.Type

export const ClientCapabilities = open({
  roots: object,
  sampling: object,
  elicitation: object,
  experimental: object,
  extensions: object
})
export type ClientCapabilities = typeof ClientCapabilities.Type

export const ServerCapabilities = open({
  tools: optional(open({ listChanged: flag })),
  prompts: optional(open({ listChanged: flag })),
  resources: optional(open({ listChanged: flag, subscribe: flag })),
  logging: object,
  completions: object,
  experimental: object,
  extensions: object
})
export type ServerCapabilities = typeof ServerCapabilities.Type

export const logLevels = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"] as const
export type LogLevel = (typeof logLevels)[number]

export const Resource = open({
  ...named,
  ...block,
  uri: Schema.String,
  mimeType: text,
  size: optional(Schema.Number)
})
export type Resource = typeof Resource.Type

export const ResourceTemplate = open({ ...named, ...block, uriTemplate: Schema.String, mimeType: text })
export type ResourceTemplate = typeof ResourceTemplate.Type

export const ResourceContents = open({ uri: Schema.String, mimeType: text, text, blob: text, _meta: object })
export type ResourceContents = typeof ResourceContents.Type

export const ContentBlock = Schema.Union(
  open({ ...block, type: Literal("text"), text: Schema.String }),
  open({ ...block, type: Literal("image", "audio"), data: Schema.String, mimeType: Schema.String }),
  open({ ...Resource.fields, type: Literal("resource_link") }),
  open({ ...block, type: Literal("resource"), resource: ResourceContents })
)
export type ContentBlock = typeof ContentBlock.Type

export const ToolAnnotations = open({
  title: text,
  readOnlyHint: flag,
  destructiveHint: flag,
  idempotentHint: flag,
  openWorldHint: flag
})
export type ToolAnnotations = typeof ToolAnnotations.Type

export const Tool = open({
  ...named,
  inputSchema: AnyObject,
  outputSchema: object,
  annotations: optional(ToolAnnotations),
  _meta: object
})
export type Tool = typeof Tool.Type

export const CallToolResult = open({
  content: List(ContentBlock),
  structuredContent: optional(Schema.Unknown),
  isError: flag,
  _meta: object
})
export type CallToolResult = typeof CallToolResult.Type

export const Prompt = open({ ...named, arguments: optional(List(open({ ...named, required: flag }))), _meta: object })
export type Prompt = typeof Prompt.Type

const Role = Literal("user", "assistant")

export const GetPromptResult = open({
  description: text,
  messages: List(open({ role: Role, content: ContentBlock })),
  _meta: object
})
export type GetPromptResult = typeof GetPromptResult.Type

export const ReadResourceResult = open({ contents: List(ResourceContents), _meta: object })
export type ReadResourceResult = typeof ReadResourceResult.Type

export const CompleteParams = open({
  ref: Schema.Union(
    open({ type: Literal("ref/prompt"), name: Schema.String }),
    open({ type: Literal("ref/resource"), uri: Schema.String })
  ),
  argument: open({ name: Schema.String, value: Schema.String }),
  context: optional(open({ arguments: optional(Schema.Record({ key: Schema.String, value: Schema.String })) }))
})
export type CompleteParams = typeof CompleteParams.Type

export const CompleteResult = open({
  completion: open({ values: List(Schema.String), total: optional(Schema.Number), hasMore: flag })
})
export type CompleteResult = typeof CompleteResult.Type

export const ElicitResult = open({ action: Literal("accept", "decline", "cancel"), content: object })
export type ElicitResult = typeof ElicitResult.Type

export const CreateMessageResult = open({
  role: Role,
  content: Schema.Union(AnyObject, List(AnyObject)),
  model: Schema.String,
  stopReason: text
})
export type CreateMessageResult = typeof CreateMessageResult.Type

export const ListRootsResult = open({ roots: List(open({ uri: Schema.String, name: text })) })
export type ListRootsResult = typeof ListRootsResult.Type

export const SubscriptionFilter = open({
  toolsListChanged: flag,
  promptsListChanged: flag,
  resourcesListChanged: flag,
  resourceSubscriptions: optional(List(Schema.String))
})
export type SubscriptionFilter = typeof SubscriptionFilter.Type

export type Progress = {
  readonly progress: number
  readonly total?: number | undefined
  readonly message?: string | undefined
}

/** "Answer these, then call again with the answers and this state." */
export type InputRequired = {
  readonly resultType: "input_required"
  readonly inputRequests?: { readonly [key: string]: { readonly method: string; readonly params?: JsonObject } }
  readonly requestState?: string
}

/**
 * Whether a result asks questions in place of answering.
 *
 * @example
 * import { Mcp } from "signalbox/protocol"
 *
 * const questionsIn = (result: Mcp.Result) =>
 *   Mcp.isInputRequired(result) ? Object.keys(result.inputRequests ?? {}) : []
 */
export const isInputRequired = (result: Result): result is InputRequired => result.resultType === "input_required"

/**
 * A tool's result that holds one text.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 * import { Mcp } from "signalbox/protocol"
 *
 * const answer = Interceptor.Mock(Mcp.textResult("Sent"))
 */
export const textResult = (message: string): CallToolResult => ({ content: [{ type: "text", text: message }] })

/**
 * A failed tool call. Unlike a JSON-RPC error, the calling model gets to read it.
 *
 * @example
 * import { Effect } from "effect"
 * import { Tool } from "signalbox/core"
 * import { Mcp } from "signalbox/protocol"
 *
 * const send = Tool.make({ name: "send", run: () => Effect.succeed(Mcp.toolError("The mailbox is full.")) })
 */
export const toolError = (message: string): CallToolResult => ({ ...textResult(message), isError: true })
