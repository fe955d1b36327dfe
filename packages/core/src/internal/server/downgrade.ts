/** Turns the shapes of revision 2026-07-28 into those that a client of a handshake revision can parse. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { isCacheable, tasksExtension } from "@signalbox/protocol/Method"
import { asText, isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { textBlock } from "../results/forms.js"

/** The two eras' tasks do not translate, so neither kind is offered or accepted across a handshake. */
export const withoutTasks = (capabilities: JsonObject): JsonObject => {
  const { tasks: _, extensions, ...rest } = capabilities
  const { [tasksExtension]: __, ...others } = objectOrEmpty(extensions)
  return Object.keys(others).length === 0 ? rest : { ...rest, extensions: others }
}

const downgradeBlock = (block: unknown, revision: string): unknown => {
  if (!isObject(block)) return block
  if (block.type === "resource_link") return textBlock(`Resource ${asText(block.name)}: ${asText(block.uri)}`)
  if (block.type !== "audio" || revision >= "2025-03-26") return block
  return { type: "resource", resource: { uri: "audio:inline", mimeType: block.mimeType, blob: block.data } }
}

const downgradeToolResult = (result: Mcp.Result, revision: string): Mcp.Result => {
  const { structuredContent, content } = result
  const isUnfit = structuredContent !== undefined && !isObject(structuredContent)
  if (!Array.isArray(content) || (!isUnfit && revision >= "2025-06-18")) return result
  const blocks = revision >= "2025-06-18" ? content : content.map((block) => downgradeBlock(block, revision))
  const needsText = structuredContent !== undefined && !content.some((block) => block?.type === "text")
  return {
    ...result,
    content: needsText ? [...blocks, textBlock(printJson(structuredContent))] : blocks,
    structuredContent: isUnfit ? undefined : structuredContent
  }
}

const downgradeTool = (tool: unknown): unknown =>
  isObject(tool) && isObject(tool.outputSchema) && tool.outputSchema.type !== "object"
    ? { ...tool, outputSchema: undefined }
    : tool

export const downgradeResult = (method: string, modern: Mcp.Result, revision: string): Mcp.Result => {
  let result = modern.resultType === undefined ? modern : { ...modern, resultType: undefined }
  if (method === "tools/call") return downgradeToolResult(result, revision)
  if (isCacheable(method)) result = { ...result, ttlMs: undefined, cacheScope: undefined }
  if (method === "tools/list" && Array.isArray(result.tools))
    return { ...result, tools: result.tools.map(downgradeTool) }
  if (method !== "prompts/get" || revision >= "2025-06-18" || !Array.isArray(result.messages)) return result
  return {
    ...result,
    messages: result.messages.map((message) => ({ ...message, content: downgradeBlock(message?.content, revision) }))
  }
}

export const downgradeError = (method: string, error: McpError.McpError): McpError.McpError =>
  method === "resources/read" && error.code === McpError.Code.InvalidParams && "uri" in objectOrEmpty(error.data)
    ? new McpError.McpError({ code: McpError.Code.ResourceNotFound, message: error.message, data: error.data })
    : error

export const downgradeQuestion = ({ method, params }: Mcp.Request): Mcp.Request =>
  method === "elicitation/create" && params.mode === "url"
    ? { method, params: { elicitationId: crypto.randomUUID(), ...params } }
    : { method, params }
