import type { Message, Part } from "../../Message.js"
import { alsoAsk, argumentsObject, native } from "../common/history.js"
import { count, type Json, string } from "../common/json.js"
import {
  askForJson,
  close,
  countOptional,
  everyNode,
  hasType,
  isRecursive,
  keepOnly,
  modernised,
  rewrite,
  simplify,
  toolParameters
} from "../common/schemas.js"
import { type Question, unlessEmpty } from "../common/turn.js"
import { DEFAULT_MAX_TOKENS } from "./definitions.js"

export const VERSION = "2026-10-21"

export const versionHeaders = { "anthropic-version": VERSION, "anthropic-beta": "thinking-binding-controls-2026-08-01" }

/** Where the clouds differ from Anthropic's own API. */
export interface Features {
  readonly enforcesSchemas: boolean
  /** The end of what is to be cached is marked on a block, and not asked for by the request as a whole. */
  readonly cachesByBlock: boolean
}

/**
 * Thinking is bound to the prompt and tools before it. A later turn may offer other tools, or be compacted;
 * Anthropic is asked to drop the old thinking then, where it would otherwise refuse the request.
 */
const THINKING = { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } }

/** Anthropic refuses a text block that is blank. */
const textBlocks = (text: string): ReadonlyArray<Json> => (text.trim() === "" ? [] : [{ type: "text", text }])

/** It also refuses its own blank text, and thinking that was cut off before its signature. */
const canGoBack = (block: Json): boolean =>
  block.type === "text" ? string(block.text).trim() !== "" : block.type !== "thinking" || string(block.signature) !== ""

const partBlocks = (part: Part): ReadonlyArray<Json> =>
  part.type === "image"
    ? [{ type: "image", source: { type: "base64", media_type: part.mediaType, data: part.data } }]
    : textBlocks(part.text)

const blocksOf = (message: Message): ReadonlyArray<Json> => {
  switch (message.role) {
    case "user":
      return message.parts.flatMap(partBlocks)
    case "tool":
      return message.results.map((result) => ({
        type: "tool_result",
        tool_use_id: result.callId,
        content: result.text || undefined,
        is_error: result.isError
      }))
    case "assistant":
      return (
        native(message)?.filter(canGoBack) ?? [
          ...textBlocks(message.text),
          ...message.toolCalls.map((call) => ({
            type: "tool_use",
            id: call.id,
            name: call.name,
            input: argumentsObject(call)
          }))
        ]
      )
  }
}

const KEYWORDS = new Set(
  "$defs definitions $ref type title description enum anyOf allOf properties required additionalProperties items".split(
    " "
  )
)
const FORMATS = new Set("date-time time date duration email hostname uri ipv4 ipv6 uuid".split(" "))

const isKnown = (keyword: string, value: unknown): boolean => {
  if (keyword === "minItems") return count(value) <= 1
  return keyword === "format" ? FORMATS.has(string(value)) : KEYWORDS.has(keyword)
}

const isEnforceable = (node: Json): boolean =>
  hasType(node, "object")
    ? node.additionalProperties === false
    : ["type", "anyOf", "allOf", "$ref", "enum"].some((keyword) => keyword in node)

/** With more, the schema's grammar fails to compile: from 11 on Vertex AI, and from 13 elsewhere. */
const MAX_OPTIONAL = 10

/** Anthropic cannot enforce recursion, tuples, open objects or values of any type. */
const formatOf = (given: Json): Json | undefined => {
  const schema = modernised(given)
  if (isRecursive(schema) || countOptional(schema) > MAX_OPTIONAL) return undefined
  if (!everyNode(schema, (node) => !("prefixItems" in node || "patternProperties" in node))) return undefined
  const fitted = rewrite(schema, (node) => keepOnly(close(simplify(node)), isKnown))
  return everyNode(fitted, isEnforceable) ? { type: "json_schema", schema: fitted } : undefined
}

const CACHE = { cache_control: { type: "ephemeral" } }

const markedAtEnd = (turns: ReadonlyArray<{ role: string; content: ReadonlyArray<Json> }>) => {
  const at = turns.findLastIndex(({ role }) => role === "user")
  const last = turns[at]
  return last
    ? turns.with(at, { ...last, content: last.content.with(-1, { ...last.content.at(-1), ...CACHE }) })
    : turns
}

export const bodyOf = ({ model, system, messages, params, tools, context }: Question, features: Features): Json => {
  const { capabilities } = context.model
  const { structured_output_schema: schema, reasoning_effort: effort } = params
  // Searching brings citations, which cannot be combined with an enforced format.
  const format = schema && features.enforcesSchemas && !params.web_search ? formatOf(schema) : undefined
  const turns = alsoAsk(messages, schema && !format ? askForJson(schema) : undefined)
    .map((message) => ({ role: message.role === "assistant" ? "assistant" : "user", content: blocksOf(message) }))
    .filter(({ content }) => content.length > 0)
  return {
    model,
    max_tokens: params.max_tokens ?? Math.min(DEFAULT_MAX_TOKENS, capabilities.maxOutputTokens),
    system: system || undefined,
    messages: features.cachesByBlock ? markedAtEnd(turns) : turns,
    tools: unlessEmpty([
      ...tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: toolParameters(inputSchema)
      })),
      ...(params.web_search ? [{ type: "web_search_20250305", name: "web_search" }] : [])
    ]),
    thinking: capabilities.supportsReasoningEffort ? THINKING : undefined,
    output_config: effort || format ? { effort, format } : undefined,
    ...(!features.cachesByBlock && CACHE),
    stream: true
  }
}
