/** Stored turns, in the form that the model of this turn can take. */
import { printJson } from "@signalbox/shared/Json"
import type { Model } from "../../Catalogue.js"
import type { Turn } from "../../Conversations.js"
import type { Message, Part } from "../../Message.js"

export interface History {
  readonly messages: ReadonlyArray<Message>
  readonly notices: ReadonlyArray<string>
}

const withoutImage = (part: Part): Part =>
  part.type === "image" ? { type: "text", text: `[An image was here${part.path ? `: ${part.path}` : ""}]` } : part

/** A tool round as plain text, for a model that cannot read tool calls. */
const asText = (message: Message): Message => {
  if (message.role === "tool") {
    const text = message.results.map((result) => `[Result of ${result.name}]\n${result.text}`).join("\n\n")
    return { role: "user", parts: [{ type: "text", text }] }
  }
  if (message.role === "user" || message.toolCalls.length === 0) return message
  const calls = message.toolCalls.map((call) => `[Called ${call.name} with ${printJson(call.arguments)}]`)
  return { role: "assistant", text: [message.text, ...calls].join("\n").trim(), toolCalls: [] }
}

const adapt = (message: Message, { adapter, blueprint }: Model): Message => {
  const { supportsImages, supportsTools } = blueprint.capabilities
  const readable = supportsTools ? message : asText(message)
  if (readable.role === "user" && !supportsImages) return { role: "user", parts: readable.parts.map(withoutImage) }
  if (readable.role === "assistant" && readable.replay?.provider !== adapter.provider) {
    return { role: "assistant", text: readable.text, toolCalls: readable.toolCalls }
  }
  return readable
}

const hasImage = (message: Message): boolean =>
  message.role === "user" && message.parts.some((part) => part.type === "image")

export const history = (turns: ReadonlyArray<Turn>, model: Model): History => {
  const stored = turns.flatMap((turn) => turn.messages)
  const blind = !model.blueprint.capabilities.supportsImages && stored.some(hasImage)
  return {
    messages: stored.map((message) => adapt(message, model)),
    notices: blind ? [`${model.blueprint.id} takes no images, so it did not see those of earlier turns.`] : []
  }
}
