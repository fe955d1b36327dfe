import { printJson } from "@signalbox/shared/Json"
import type { StopReason } from "../../Adapter.js"
import type { Step } from "../../ToolLoop.js"
import type { Usage } from "../../Usage.js"
import { type Activity, DONE, type Reader } from "../common/events.js"
import { badResponse, classify } from "../common/fault.js"
import { citationsOf, newCallId, parseArguments, type Speaker, unreadable } from "../common/history.js"
import { count, isObject, type Json, object, objects, string, strings } from "../common/json.js"

interface CallDraft {
  readonly index: unknown
  id: string
  name: string
  arguments: string
  /** Where Gemini's signature travels. */
  extra_content?: unknown
}

interface Draft {
  content: string
  refusal: string
  reasoning_content: string
  reasoning: string
  readonly details: Array<Json>
  readonly calls: Array<CallDraft>
  readonly sources: Array<Json>
  /** Perplexity repeats its sources beside the choices of every chunk. The answer cites them by their position. */
  cited: ReadonlyArray<Json>
  /** The types of the parts that are not text. */
  readonly unread: Set<string>
}

const MAX_CALLS = 1024

/** Fragments share an index. Some servers give every call the same index, or none, so a new id starts a new call. */
const addFragment = (calls: Array<CallDraft>, fragment: Json): void => {
  const id = string(fragment.id)
  const { name, arguments: args } = object(fragment.function)
  let call = calls.findLast(({ index }) => index === fragment.index)
  const isNew = id === "" ? fragment.index === undefined && string(name) !== "" : call?.id !== id && string(name) !== ""
  if (call === undefined || isNew) {
    call = { index: fragment.index, id, name: "", arguments: "" }
    calls.push(call)
  }
  call.name ||= string(name)
  call.arguments += isObject(args) ? printJson(args) : string(args)
  call.extra_content ??= fragment.extra_content
}

/** OpenRouter streams each reasoning block in pieces, and wants it back whole. */
const addDetail = (details: Array<Json>, piece: Json): void => {
  const last = details.at(-1)
  const field = ["text", "summary"].find((name) => piece.type === `reasoning.${name}`)
  if (field === undefined || last === undefined || last.type !== piece.type || last.index !== piece.index)
    details.push(piece)
  else {
    const signature = piece.signature || last.signature
    details[details.length - 1] = { ...last, ...piece, signature, [field]: string(last[field]) + string(piece[field]) }
  }
}

/** `content` is text, or a list of parts as Mistral sends. Gives the delta with all its parts as text. */
const flattened = (delta: Json, unread: Set<string>): Json => {
  if (typeof delta.content !== "object" || delta.content === null) return delta
  const flat = { content: "", refusal: string(delta.refusal), reasoning_content: string(delta.reasoning_content) }
  const textIn = (value: unknown) =>
    [value]
      .flat()
      .map((part) => string(isObject(part) ? part.text : part))
      .join("")
  for (const given of [delta.content].flat()) {
    const part: Json = typeof given === "string" ? { text: given } : object(given)
    if (/thinking|reasoning/.test(string(part.type)))
      flat.reasoning_content += textIn(part.thinking ?? part.summary ?? part.text)
    else if (typeof part.text === "string") flat.content += part.text
    else if (typeof part.refusal === "string") flat.refusal += part.refusal
    else unread.add(string(part.type))
  }
  return { ...delta, ...flat }
}

const sourcesOf = ({ citations, search_results }: Json): ReadonlyArray<Json> => {
  const results = objects(search_results)
  const cited = strings(citations).map((url) => results.find((result) => result.url === url) ?? { url })
  return [...cited, ...objects(citations), ...results]
}

const addDelta = (draft: Draft, delta: Json): Activity => {
  for (const field of ["images", "audio"]) if ([delta[field] ?? []].flat().length > 0) draft.unread.add(field)
  for (const field of ["content", "refusal", "reasoning_content", "reasoning"] as const)
    draft[field] += string(delta[field])
  for (const piece of objects(delta.reasoning_details)) addDetail(draft.details, piece)
  for (const fragment of objects(delta.tool_calls)) addFragment(draft.calls, fragment)
  for (const annotation of objects(delta.annotations)) draft.sources.push(object(annotation.url_citation))
  if (draft.calls.length > 0) {
    const text = objects(delta.tool_calls).map((fragment) => string(object(fragment.function).arguments))
    return { doing: "Preparing a tool call", text: text.join("") }
  }
  if (draft.content === "")
    return { doing: "Thinking", text: string(delta.reasoning_content) || string(delta.reasoning) }
  return { doing: "Writing", text: string(delta.content) }
}

/** A server without a reasoning parser leaves the model's thinking at the start of the answer. */
const withoutThinking = (content: string): string => {
  if (!content.trimStart().startsWith("<think>")) return content
  const end = content.indexOf("</think>")
  return end < 0 ? "" : content.slice(end + "</think>".length).trimStart()
}

/** Plain reasoning is wanted back only beside the tool calls that it led to. */
const reasoningOf = ({ details, calls, reasoning_content, reasoning }: Draft): Json => {
  if (details.length > 0) return { reasoning_details: details }
  if (calls.length === 0) return {}
  return reasoning_content === "" ? { reasoning: reasoning || undefined } : { reasoning_content }
}

const stopReasonOf = (finish: string, draft: Draft): StopReason => {
  if (finish === "content_filter" || draft.refusal !== "") return "refusal"
  if (finish === "length") return "length"
  return /^(|stop|eos|tool_calls|function_call)$/.test(finish) ? "stop" : "other"
}

/** OpenAI counts reasoning as part of `completion_tokens`. xAI and Gemini count it only in the total. */
const usageOf = (usage: Json): Usage => {
  const details = object(usage.prompt_tokens_details)
  const inputTokens = count(usage.prompt_tokens)
  const completion = count(usage.completion_tokens)
  const reasoningTokens = count(object(usage.completion_tokens_details).reasoning_tokens ?? usage.reasoning_tokens)
  const rest = inputTokens > 0 ? count(usage.total_tokens) - inputTokens : 0
  const written = count(details.cache_write_tokens)
  return {
    inputTokens,
    cachedInputTokens: count(details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens),
    ...(written > 0 && { cacheWriteTokens: written }),
    outputTokens: Math.max(rest, reasoningTokens > completion ? completion + reasoningTokens : completion),
    reasoningTokens
  }
}

const stepOf = ({ provider, model }: Speaker, draft: Draft, finish: string, usage: Json): Step => ({
  message: {
    role: "assistant",
    text: draft.refusal || withoutThinking(draft.content),
    toolCalls: draft.calls.map((call) => ({
      id: call.id || newCallId(),
      name: call.name,
      arguments: parseArguments(call.arguments)
    })),
    // The extra fields of the message, then those of each call.
    replay: {
      provider,
      model,
      data: [reasoningOf(draft), ...draft.calls.map(({ extra_content }) => ({ extra_content }))]
    }
  },
  stopReason: stopReasonOf(finish, draft),
  stopDetail: finish || undefined,
  usage: usageOf(usage),
  citations: citationsOf([...draft.cited, ...draft.sources]),
  notices: unreadable(draft.unread)
})

export const makeReader = (speaker: Speaker): Reader<Step> => {
  const draft: Draft = {
    content: "",
    refusal: "",
    reasoning_content: "",
    reasoning: "",
    details: [],
    calls: [],
    sources: [],
    cited: [],
    unread: new Set()
  }
  let usage: Json = {}
  let finish: string | undefined
  return {
    read: (event) => {
      if (event === DONE) {
        finish ??= ""
        return "end"
      }
      const choice = objects(event.choices)[0]
      usage = [event.usage, object(event.x_groq).usage, choice?.usage].find(isObject) ?? usage
      const cited = sourcesOf(event)
      if (cited.length > 0) draft.cited = cited
      if (choice === undefined) return undefined
      if (choice.error || choice.finish_reason === "error") return classify(choice)
      const delta = flattened(object(choice.delta ?? choice.message), draft.unread)
      if (draft.calls.length + objects(delta.tool_calls).length > MAX_CALLS) {
        return badResponse(`it holds more than ${MAX_CALLS} tool calls`)
      }
      finish = string(choice.finish_reason) || finish
      return addDelta(draft, delta)
    },
    result: () => (finish === undefined ? undefined : stepOf(speaker, draft, finish, usage))
  }
}
