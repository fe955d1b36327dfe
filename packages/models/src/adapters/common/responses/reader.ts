/** Replies of the Responses API, which OpenAI and xAI speak. */
import type { StopReason } from "../../../Adapter.js"
import type { Step } from "../../../ToolLoop.js"
import type { Usage } from "../../../Usage.js"
import type { Activity, Reader } from "../events.js"
import { classify, Fault } from "../fault.js"
import { citationsOf, parseArguments, type Speaker, unreadable } from "../history.js"
import { count, isObject, type Json, object, objects, ofType, string } from "../json.js"

export const usageOf = (usage: Json): Usage => {
  const input = count(usage.input_tokens)
  const cached = count(object(usage.input_tokens_details).cached_tokens)
  const written = count(object(usage.input_tokens_details).cache_write_tokens)
  // xAI sometimes counts cached tokens apart from the input, and reasoning apart from the output.
  const inputTokens = cached > input ? input + cached : input
  return {
    inputTokens,
    cachedInputTokens: cached,
    ...(written > 0 && { cacheWriteTokens: written }),
    outputTokens: Math.max(count(usage.output_tokens), input && count(usage.total_tokens) - inputTokens),
    reasoningTokens: count(object(usage.output_tokens_details).reasoning_tokens)
  }
}

/** Nothing is stored at the provider, so reasoning that came without its encrypted content cannot be sent back. */
const replayable = (output: ReadonlyArray<Json>): ReadonlyArray<Json> => {
  const items = output.slice(0, output.findLastIndex((item) => item.type !== "reasoning") + 1)
  const isLost = (item: Json): boolean => item.type === "reasoning" && !item.encrypted_content
  if (!items.some(isLost)) return items
  // An id would tie the item to the reasoning that is left out.
  return items.flatMap(({ id: _, ...item }) => {
    if (item.type === "function_call") return [item]
    return item.type === "message" ? [{ role: "assistant", content: textOf([item]), phase: item.phase }] : []
  })
}

const partsOf = (messages: ReadonlyArray<Json>): ReadonlyArray<Json> =>
  messages.flatMap((item) => objects(item.content))

const textOf = (messages: ReadonlyArray<Json>): string =>
  messages
    .map((item) => objects(item.content).map((part) => string(part.text ?? part.refusal)))
    .map((texts) => texts.join(""))
    .filter(Boolean)
    .join("\n\n")

const stopReasonOf = (response: Json, detail: string, refused: boolean): StopReason => {
  if (refused || detail === "content_filter") return "refusal"
  if (response.status !== "incomplete") return "stop"
  return detail === "" || detail === "max_output_tokens" ? "length" : "other"
}

type Asked = Speaker & { readonly params?: { readonly structured_output_schema?: unknown } }

/** A model may answer twice. Two JSON values in a row are none, so under a schema the last one stands. */
const answerOf = ({ params }: Asked, messages: ReadonlyArray<Json>): string => {
  const final = messages.filter((item) => item.phase !== "commentary")
  const answers = (final.length > 0 ? final : messages).filter((item) => textOf([item]) !== "")
  return textOf(params?.structured_output_schema === undefined ? answers : answers.slice(-1))
}

export const stepOf = (speaker: Asked, response: Json): Step => {
  const output = objects(response.output)
  const messages = ofType(output, "message")
  const parts = partsOf(messages)
  const detail = string(object(response.incomplete_details).reason)
  return {
    message: {
      role: "assistant",
      text: answerOf(speaker, messages),
      toolCalls: ofType(output, "function_call").map((call) => ({
        id: string(call.call_id),
        name: string(call.name),
        arguments: parseArguments(string(call.arguments))
      })),
      replay: { provider: speaker.provider, model: speaker.model, data: replayable(output) }
    },
    stopReason: stopReasonOf(response, detail, ofType(parts, "refusal").length > 0),
    stopDetail: detail || undefined,
    usage: usageOf(object(response.usage)),
    citations: citationsOf(parts.flatMap((part) => ofType(part.annotations, "url_citation"))),
    notices: unreadable(
      parts.filter((part) => typeof (part.text ?? part.refusal) !== "string").map(({ type }) => string(type))
    )
  }
}

export const isRunning = (response: Json): boolean => response.status === "queued" || response.status === "in_progress"

/** Why a response that is no longer running holds no answer. */
export const failureOf = (response: Json): Fault | undefined => {
  if (response.status === "failed") return classify(response)
  return response.status === "cancelled"
    ? new Fault({ reason: "Unavailable", detail: "the response was cancelled at the provider", retry: false })
    : undefined
}

const activityOf = (event: Json): Activity | undefined => {
  if (event.type === "response.output_text.delta") return { doing: "Writing", text: string(event.delta) }
  const subject = `${string(event.type)} ${string(object(event.item).type)}`
  if (subject.includes("reasoning")) return { doing: "Thinking", text: string(event.delta) }
  if (subject.includes("web_search")) return { doing: "Searching the web" }
  return subject.includes("function_call") ? { doing: "Preparing a tool call", text: string(event.delta) } : undefined
}

const LAST_EVENTS = new Set(["response.completed", "response.incomplete", "response.failed", "response.done"])

export const makeReader = (speaker: Asked): Reader<Step> => {
  const finished: Array<Json> = []
  let response: Json | undefined
  return {
    read: (event) => {
      if (event.type === "response.output_item.done" && isObject(event.item)) finished.push(event.item)
      const isWhole = event.object === "response" && !isRunning(event)
      if (!isWhole && !LAST_EVENTS.has(string(event.type))) return activityOf(event)
      const last = isWhole ? event : { status: string(event.type).replace("response.", ""), ...object(event.response) }
      const failure = failureOf(last)
      if (failure === undefined) response = last
      return failure ?? "end"
    },
    result: () =>
      response && stepOf(speaker, objects(response.output).length > 0 ? response : { ...response, output: finished })
  }
}
