import { printJson } from "@signalbox/shared/Json"
import type { Message, Part } from "../../Message.js"
import { alsoAsk, argumentsObject, dataUrl, native, resultText } from "../common/history.js"
import type { Json } from "../common/json.js"
import { askForJson, toolParameters } from "../common/schemas.js"
import { type Question, unlessEmpty } from "../common/turn.js"

/** Some servers take a list of parts only for models that see images. */
const contentOf = (parts: ReadonlyArray<Part>): unknown =>
  parts.every((part) => part.type !== "image")
    ? parts.map((part) => part.text).join("\n\n")
    : parts.map((part) =>
        part.type === "image"
          ? { type: "image_url", image_url: { url: dataUrl(part) } }
          : { type: "text", text: part.text }
      )

const messagesOf = (message: Message): ReadonlyArray<Json> => {
  if (message.role === "user") return [{ role: "user", content: contentOf(message.parts) }]
  if (message.role === "tool") {
    return message.results.map((result) => ({ role: "tool", tool_call_id: result.callId, content: resultText(result) }))
  }
  const [reasoning, ...callExtras] = native(message) ?? []
  const calls = message.toolCalls.map((call, index) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: printJson(argumentsObject(call)) },
    ...callExtras[index]
  }))
  return [{ role: "assistant", content: message.text, tool_calls: unlessEmpty(calls), ...reasoning }]
}

export const bodyOf = ({ model, system, messages, params, tools }: Question, limitField = "max_tokens"): Json => {
  const schema = params.structured_output_schema
  return {
    model,
    messages: [
      ...(system === "" ? [] : [{ role: "system", content: system }]),
      // A local server turns the schema into a grammar without showing it to the model.
      ...alsoAsk(messages, schema && askForJson(schema)).flatMap(messagesOf)
    ],
    tools: unlessEmpty(
      tools.map(({ name, description, inputSchema }) => ({
        type: "function",
        function: { name, description, parameters: toolParameters(inputSchema) }
      }))
    ),
    // That grammar would also keep the model from calling a tool.
    response_format:
      schema && tools.length === 0 ? { type: "json_schema", json_schema: { name: "answer", schema } } : undefined,
    temperature: params.temperature,
    reasoning_effort: params.reasoning_effort,
    [limitField]: params.max_tokens,
    web_search_options: params.web_search ? {} : undefined,
    stream: true,
    stream_options: { include_usage: true }
  }
}
