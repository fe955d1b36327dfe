/** Stored turns, in the form that the model of this turn can take. */

import { printJson } from "@signalbox/shared/Json"
import { counted } from "@signalbox/shared/Wording"
import type { Model } from "../../Catalogue.js"
import type { Turn } from "../../Conversations.js"
import type { ImagePart, Message, Part } from "../../Message.js"
import { quote } from "../text.js"
import { makeAdmitter } from "./imageLimits.js"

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

const adapt = (message: Message, { adapter, blueprint }: Model, unsent: ReadonlySet<Part>): Message => {
  const readable = blueprint.capabilities.supportsTools ? message : asText(message)
  if (readable.role === "user") {
    return { role: "user", parts: readable.parts.map((part) => (unsent.has(part) ? withoutImage(part) : part)) }
  }
  if (readable.role === "assistant" && readable.replay?.provider !== adapter.provider) {
    return { role: "assistant", text: readable.text, toolCalls: readable.toolCalls }
  }
  return readable
}

const imagesOf = (message: Message): ReadonlyArray<ImagePart> =>
  message.role === "user" ? message.parts.filter((part) => part.type === "image") : []

/** A discovered model's id gains and loses its provider's name, as other providers come and go. */
export const isBy = ({ model, provider }: Turn, { adapter, blueprint: { id } }: Model): boolean =>
  provider === adapter.provider && (model === id || model === `${provider}/${id}` || id === `${provider}/${model}`)

/** The note follows the question. In the answer it would read as a habit of the model's own, and be copied. */
const attributed = ({ messages, model }: Turn): ReadonlyArray<Message> => {
  const [asked, ...rest] = messages
  if (asked?.role !== "user") return messages
  const text = `[The reply to this message is not yours. Another model, ${quote(model)}, wrote it: judge it for yourself.]`
  return [{ ...asked, parts: [...asked.parts, { type: "text", text }] }, ...rest]
}

/** The earlier images that this model is not sent, and why. The question's own come first, then the newest. */
const unsentImages = (
  { adapter, blueprint }: Model,
  earlier: ReadonlyArray<ImagePart>,
  own: ReadonlyArray<ImagePart>
) => {
  if (earlier.length === 0) return { unsent: [], notices: [] }
  if (!blueprint.capabilities.supportsImages) {
    return { unsent: earlier, notices: [`${blueprint.id} takes no images, so it did not see those of earlier turns.`] }
  }
  const admit = makeAdmitter(adapter.imageLimits)
  for (const image of own) admit(image)
  const refused = earlier.toReversed().flatMap((image) => {
    const limit = admit(image)
    return limit === undefined ? [] : [{ image, limit }]
  })
  const notice = `${blueprint.id} got a note in place of ${counted(refused.length, "earlier image")}: ${adapter.provider} takes ${refused[0]?.limit}.`
  return { unsent: refused.map(({ image }) => image), notices: refused.length > 0 ? [notice] : [] }
}

/** `images` are those of the question. */
export const history = (turns: ReadonlyArray<Turn>, model: Model, images: ReadonlyArray<ImagePart> = []): History => {
  const stored = turns.flatMap((turn) => (isBy(turn, model) ? turn.messages : attributed(turn)))
  const { unsent, notices } = unsentImages(model, stored.flatMap(imagesOf), images)
  const left = new Set<Part>(unsent)
  return { messages: stored.map((message) => adapt(message, model, left)), notices }
}
