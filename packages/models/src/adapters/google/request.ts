import { isNumber } from "@signalbox/shared/Json"
import type { AssistantMessage, Message, Part, ToolResult } from "../../Message.js"
import { argumentsObject, native } from "../common/history.js"
import { isObject, type Json, list, object } from "../common/json.js"
import { keepOnly, modernised, rewrite, simplify, toolParameters } from "../common/schemas.js"
import { type Question, unlessEmpty } from "../common/turn.js"

/** Google's documented stand-in for the signature of a call that another model made. */
const FOREIGN_SIGNATURE = "skip_thought_signature_validator"

const KEYWORDS = new Set(
  `$id $defs definitions $ref $anchor type format title description items prefixItems minItems maxItems minimum maximum
  anyOf properties additionalProperties required propertyOrdering`.split(/\s+/)
)

const isKnown = (keyword: string, value: unknown): boolean =>
  keyword === "enum" ? list(value).every((item) => typeof item === "string" || isNumber(item)) : KEYWORDS.has(keyword)

/** Beside `$ref`, Gemini allows only keywords that start with `$`. */
const toSubset = (schema: Json): Json =>
  rewrite(schema, (node) =>
    "$ref" in node
      ? Object.fromEntries(Object.entries(node).filter(([key]) => /^(\$ref|\$defs|definitions)$/.test(key)))
      : keepOnly(simplify(node), isKnown)
  )

const partOf = (part: Part): Json =>
  part.type === "image" ? { inlineData: { mimeType: part.mediaType, data: part.data } } : { text: part.text }

const modelParts = (message: AssistantMessage): ReadonlyArray<Json> =>
  native(message) ?? [
    ...(message.text === "" ? [] : [{ text: message.text }]),
    ...message.toolCalls.map((call, index) => ({
      functionCall: { name: call.name, args: argumentsObject(call) },
      thoughtSignature: index === 0 ? FOREIGN_SIGNATURE : undefined
    }))
  ]

/** An id is echoed only when Gemini gave one. Otherwise results are matched to calls by their order. */
const resultParts = (results: ReadonlyArray<ToolResult>, before: Message | undefined): ReadonlyArray<Json> => {
  const parts = before?.role === "assistant" ? modelParts(before) : []
  const calls = parts.map((part) => part.functionCall).filter(isObject)
  return results.map(({ name, text, isError }, index) => ({
    functionResponse: { id: object(calls[index]).id, name, response: isError ? { error: text } : { output: text } }
  }))
}

const contentOf = (message: Message, before: Message | undefined): { role: string; parts: ReadonlyArray<Json> } => {
  if (message.role === "assistant") return { role: "model", parts: modelParts(message) }
  return {
    role: "user",
    parts: message.role === "user" ? message.parts.map(partOf) : resultParts(message.results, before)
  }
}

export const bodyOf = ({ system, messages, params, tools }: Question, isVertex: boolean): Json => {
  const schema = params.structured_output_schema
  const functionDeclarations = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: toSubset(toolParameters(inputSchema))
  }))
  return {
    systemInstruction: system === "" ? undefined : { parts: [{ text: system }] },
    contents: messages
      .map((message, at) => contentOf(message, messages[at - 1]))
      .filter(({ parts }) => parts.length > 0),
    tools: unlessEmpty([
      ...(tools.length > 0 ? [{ functionDeclarations }] : []),
      ...(params.web_search ? [{ googleSearch: {} }] : [])
    ]),
    // The Gemini API wants this to mix search with functions. Vertex does not know the field.
    toolConfig:
      params.web_search && tools.length > 0 && !isVertex ? { includeServerSideToolInvocations: true } : undefined,
    generationConfig: {
      temperature: params.temperature,
      maxOutputTokens: params.max_tokens,
      thinkingConfig: params.reasoning_effort && { thinkingLevel: params.reasoning_effort.toUpperCase() },
      ...(schema && { responseMimeType: "application/json", responseJsonSchema: toSubset(modernised(schema)) })
    }
  }
}
