import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { canonical, type JsonObject, objectOrEmpty, objectsIn, printJson, tryParseJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"

const blockText = (block: JsonObject): string => {
  const { text, uri } = block.type === "resource" ? objectOrEmpty(block.resource) : block
  if (typeof text === "string") return text
  return block.type === "resource_link" ? `[Link to ${uri}]` : `[The ${block.type} in this result cannot be shown]`
}

/** A tool's result as a model can read it. What is not text is named, not dropped. */
export const textOf = (result: Mcp.Result): string => {
  const blocks = objectsIn(result.content)
  if (blocks.length > 0) return blocks.map(blockText).join("\n")
  return result.structuredContent === undefined ? "" : printJson(result.structuredContent)
}

/** Servers repeat their structured content as JSON text, or wrap what the text says in an object of one member. */
const isRepeated = (result: Mcp.Result, blocks: ReadonlyArray<JsonObject>): boolean => {
  const members = Object.values(objectOrEmpty(result.structuredContent))
  const forms = [result.structuredContent, ...(members.length === 1 ? members : [])].map((form) => canonical(form))
  const texts = blocks.map(blockText)
  const values = texts.map((text) => {
    const value = tryParseJson(text)
    return value === undefined ? text : value
  })
  return forms[0] === "{}" || [...texts, ...values, values, blocks].some((said) => forms.includes(canonical(said)))
}

/** The text, and then the structured content if that says more. */
const wholeOf = (result: Mcp.Result): string => {
  const blocks = objectsIn(result.content)
  const isInText = result.structuredContent == null || blocks.length === 0 || Meta.of(result)[Meta.sameForms] === true
  if (isInText || isRepeated(result, blocks)) return textOf(result)
  return `${textOf(result)}\n${printJson(result.structuredContent)}`
}

/** A tool's result, as the dispatcher takes it. */
export const settle = (result: Mcp.Result): Effect.Effect<string, { readonly message: string }> =>
  result.isError === true ? Effect.fail({ message: wholeOf(result) }) : Effect.succeed(wholeOf(result))
