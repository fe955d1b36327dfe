/** Requests to the Responses API, which OpenAI and xAI speak. */
import { printJson } from "@signalbox/shared/Json"
import type { Message, Part } from "../../../Message.js"
import { alsoAsk, argumentsObject, dataUrl, native, resultText } from "../history.js"
import { isObject, type Json, strings } from "../json.js"
import { askForJson, close, everyNode, hasType, rewrite, toolParameters } from "../schemas.js"
import { type Question, unlessEmpty } from "../turn.js"

const contentOf = (part: Part): Json =>
  part.type === "image"
    ? { type: "input_image", image_url: dataUrl(part), detail: "auto" }
    : { type: "input_text", text: part.text }

export const itemsOf = (message: Message): ReadonlyArray<Json> => {
  switch (message.role) {
    case "user":
      return [{ role: "user", content: message.parts.map(contentOf) }]
    case "tool":
      return message.results.map((result) => ({
        type: "function_call_output",
        call_id: result.callId,
        output: resultText(result)
      }))
    case "assistant":
      return (
        native(message) ?? [
          ...(message.text === "" ? [] : [{ role: "assistant", content: message.text }]),
          ...message.toolCalls.map((call) => ({
            type: "function_call",
            call_id: call.id,
            name: call.name,
            arguments: printJson(argumentsObject(call))
          }))
        ]
      )
  }
}

const STRICT_KEYWORDS = new Set(
  `$schema $defs definitions $ref title description type enum const anyOf properties required additionalProperties
  items minItems maxItems pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`.split(
    /\s+/
  )
)

const fitsStrict = (node: Json): boolean => {
  if (!Object.keys(node).every((keyword) => STRICT_KEYWORDS.has(keyword))) return false
  if ("$ref" in node) return Object.keys(node).length === 1
  if (hasType(node, "array")) return isObject(node.items)
  if (!hasType(node, "object")) return "type" in node || "anyOf" in node
  const required = strings(node.required)
  return (
    node.additionalProperties === false && Object.keys(node.properties ?? {}).every((key) => required.includes(key))
  )
}

/** Strict mode guarantees a match but takes few schemas, and any mode needs an object at the root. */
const formatOf = (schema: Json): Json | undefined => {
  if (schema.type !== "object" || ["anyOf", "oneOf", "allOf", "not", "enum"].some((key) => key in schema))
    return undefined
  const closed = rewrite(schema, close)
  const strict = everyNode(closed, fitsStrict)
  return { type: "json_schema", name: "answer", strict, schema: strict ? closed : toolParameters(schema) }
}

export const bodyOf = ({ model, system, messages, params, tools, context }: Question): Json => {
  const schema = params.structured_output_schema
  const format = schema && formatOf(schema)
  return {
    model,
    instructions: system || undefined,
    input: alsoAsk(messages, schema && !format ? askForJson(schema) : undefined).flatMap(itemsOf),
    tools: unlessEmpty([
      ...tools.map(({ name, description, inputSchema }) => ({
        type: "function",
        name,
        description,
        parameters: toolParameters(inputSchema),
        strict: false
      })),
      ...(params.web_search ? [{ type: "web_search" }] : [])
    ]),
    text: format && { format },
    temperature: params.temperature,
    reasoning: params.reasoning_effort && { effort: params.reasoning_effort },
    max_output_tokens: params.max_tokens,
    include: context.model.capabilities.supportsReasoningEffort ? ["reasoning.encrypted_content"] : undefined,
    prompt_cache_key: context.cacheKey,
    store: false,
    stream: true
  }
}
