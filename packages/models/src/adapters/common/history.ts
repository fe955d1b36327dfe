import type { AssistantMessage, Citation, ImagePart, Message, ToolCall, ToolResult } from "../../Message.js"
import { isObject, type Json, objects, parse, string } from "./json.js"

/** Who is being asked. Signatures and encrypted reasoning are bound to the model that made them. */
export interface Speaker {
  readonly provider: string
  readonly model: string
}

/** The provider's own form of a message, when there is one. */
export const native = (message: AssistantMessage): ReadonlyArray<Json> | undefined => {
  const items = objects(message.replay?.data)
  return items.length > 0 ? items : undefined
}

const isFrom = ({ replay }: AssistantMessage, speaker: Speaker): boolean =>
  replay?.provider === speaker.provider && replay.model === speaker.model

/**
 * Readies a history for one model. What others said loses its native form, and their calls get ids that every
 * provider accepts. The ids come from positions, so they are unique, and the same next turn for the prompt cache.
 */
export const addressedTo = (speaker: Speaker, messages: ReadonlyArray<Message>): ReadonlyArray<Message> =>
  messages.map((message, at) => {
    if (message.role === "assistant" && !isFrom(message, speaker)) {
      const toolCalls = message.toolCalls.map((call, index) => ({ ...call, id: `call_${at}_${index}` }))
      return { role: "assistant", text: message.text, toolCalls }
    }
    const before = messages[at - 1]
    if (message.role !== "tool" || (before?.role === "assistant" && isFrom(before, speaker))) return message
    return {
      ...message,
      results: message.results.map((result, index) => ({ ...result, callId: `call_${at - 1}_${index}` }))
    }
  })

/** Adds a request to the question. Earlier messages and the system prompt stay as the provider has cached them. */
export const alsoAsk = (messages: ReadonlyArray<Message>, text: string | undefined): ReadonlyArray<Message> => {
  const at = messages.findLastIndex(({ role }) => role === "user")
  const question = messages[at]
  return text === undefined || question?.role !== "user"
    ? messages
    : messages.with(at, { ...question, parts: [...question.parts, { type: "text", text }] })
}

export const newCallId = (): string => `call_${crypto.randomUUID().replaceAll("-", "")}`

/** Text that is not JSON is kept, so that the dispatcher can tell the model. */
export const parseArguments = (text: string): unknown => (text.trim() === "" ? {} : (parse(text) ?? text))

/** Providers refuse a history in which a call's arguments are anything but an object. */
export const argumentsObject = (call: ToolCall): Json => (isObject(call.arguments) ? call.arguments : {})

/** For formats that have no flag for a failed call. */
export const resultText = ({ isError, text }: ToolResult): string => (isError ? `Error: ${text}` : text)

export const dataUrl = ({ mediaType, data }: ImagePart): string => `data:${mediaType};base64,${data}`

export const citationsOf = (sources: ReadonlyArray<Json>): ReadonlyArray<Citation> => {
  const byUrl = new Map<string, Citation>()
  for (const source of sources) {
    const url = string(source.url ?? source.uri)
    if (url !== "" && !byUrl.has(url)) byUrl.set(url, { url, title: string(source.title) || undefined })
  }
  return [...byUrl.values()]
}

/** What to tell the caller of the parts of a reply that are not text. */
export const unreadable = (kinds: Iterable<string>): ReadonlyArray<string> => {
  const names = [...new Set(kinds)].slice(0, 10).map((kind) => kind.replace(/[^\w.-]/g, "").slice(0, 40) || "untyped")
  return names.length === 0 ? [] : [`The reply also held parts that Signalbox cannot show: ${names.join(", ")}.`]
}
