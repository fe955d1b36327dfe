import type * as Mcp from "@signalbox/protocol/Mcp"
import { isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"

const blockText = (block: JsonObject): string => {
  const { text, uri } = block.type === "resource" ? objectOrEmpty(block.resource) : block
  if (typeof text === "string") return text
  return block.type === "resource_link" ? `[Link to ${uri}]` : `[The ${block.type} in this result cannot be shown]`
}

/** A tool's result as a model can read it. What is not text is named, not dropped. */
export const textOf = (result: Mcp.Result): string => {
  const blocks = Array.isArray(result.content) ? result.content.filter(isObject) : []
  if (blocks.length > 0) return blocks.map(blockText).join("\n")
  return result.structuredContent === undefined ? "" : printJson(result.structuredContent)
}

/** A tool's result, as the dispatcher takes it. */
export const settle = (result: Mcp.Result): Effect.Effect<string, { readonly message: string }> =>
  result.isError === true ? Effect.fail({ message: textOf(result) }) : Effect.succeed(textOf(result))
