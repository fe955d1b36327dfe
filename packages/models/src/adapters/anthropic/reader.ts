import type { StopReason } from "../../Adapter.js"
import type { Usage } from "../../Usage.js"
import type { Activity, Reader } from "../common/events.js"
import { citationsOf, parseArguments, type Speaker } from "../common/history.js"
import { count, type Json, list, object, objects, ofType, string } from "../common/json.js"
import type { Leg } from "../common/legs.js"

/** A content block while its deltas arrive. */
interface Draft {
  readonly block: Record<string, unknown>
  inputJson: string
}

const STOP_REASONS = new Map<string, StopReason>([
  ["end_turn", "stop"],
  ["tool_use", "stop"],
  ["stop_sequence", "stop"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["pause_turn", "length"],
  ["refusal", "refusal"]
])

const usageOf = (usage: Json): Usage => {
  const read = count(usage.cache_read_input_tokens)
  const written = count(usage.cache_creation_input_tokens)
  return {
    inputTokens: count(usage.input_tokens) + read + written,
    cachedInputTokens: read,
    ...(written > 0 && { cacheWriteTokens: written }),
    outputTokens: count(usage.output_tokens),
    reasoningTokens: count(object(usage.output_tokens_details).thinking_tokens)
  }
}

const applyDelta = (draft: Draft, delta: Json): void => {
  const { block } = draft
  for (const field of ["text", "thinking", "signature"]) {
    if (delta.type === `${field}_delta`) block[field] = string(block[field]) + string(delta[field])
  }
  if (delta.type === "input_json_delta") draft.inputJson += string(delta.partial_json)
  if (delta.type === "citations_delta") block.citations = [...list(block.citations), delta.citation]
}

const activityOf = ({ block }: Draft, delta: Json): Activity => {
  if (block.type === "text") return { doing: "Writing", text: string(delta.text) }
  if (block.type === "tool_use") return { doing: "Preparing a tool call", text: string(delta.partial_json) }
  if (string(block.type).includes("thinking")) return { doing: "Thinking", text: string(delta.thinking) }
  return { doing: "Searching the web" }
}

const inputOf = ({ block, inputJson }: Draft): unknown => (inputJson === "" ? block.input : parseArguments(inputJson))

/** Citations split a sentence into blocks, so neighbours join directly, and only a search starts a new paragraph. */
export const textOf = (blocks: ReadonlyArray<Json>): string =>
  blocks.reduce((text, block, at) => {
    if (block.type !== "text") return text
    return text + (text !== "" && blocks[at - 1]?.type !== "text" ? "\n\n" : "") + string(block.text)
  }, "")

/** Without what the model said on the way, such as "I will search for that". */
export const afterLastSearch = (blocks: ReadonlyArray<Json>): ReadonlyArray<Json> =>
  blocks.slice(blocks.findLastIndex((block) => block.type === "web_search_tool_result") + 1)

const legOf = ({ provider, model }: Speaker, drafts: ReadonlyArray<Draft>, ending: Json, usage: Json): Leg => {
  const reason = string(ending.stop_reason)
  const blocks = drafts.map((draft) =>
    string(draft.block.type).endsWith("tool_use") ? { ...draft.block, input: object(inputOf(draft)) } : draft.block
  )
  const toolCalls = drafts
    .filter(({ block }) => block.type === "tool_use")
    .map((draft) => ({ id: string(draft.block.id), name: string(draft.block.name), arguments: inputOf(draft) }))
  const text = string(object(ending.stop_details).explanation) || textOf(blocks)
  return {
    message: {
      role: "assistant",
      text: reason === "schema_enforcement_failed" ? "" : text,
      toolCalls,
      replay: { provider, model, data: blocks }
    },
    stopReason: STOP_REASONS.get(reason) ?? "other",
    stopDetail: reason || undefined,
    usage: usageOf(usage),
    citations: citationsOf(ofType(blocks, "text").flatMap((block) => objects(block.citations))),
    continuation: reason === "pause_turn" ? reason : undefined
  }
}

export const makeReader = (speaker: Speaker): Reader<Leg> => {
  const drafts = new Map<unknown, Draft>()
  let usage: Json = {}
  let ending: Json = {}
  let stopped = false
  const countUsage = (more: unknown): void => {
    usage = { ...usage, ...Object.fromEntries(Object.entries(object(more)).filter(([, value]) => value !== null)) }
  }
  return {
    read: (event) => {
      // Its count of output is a placeholder, and must not pass for the real one if that never comes.
      if (event.type === "message_start") countUsage({ ...object(object(event.message).usage), output_tokens: null })
      if (event.type === "message_delta") {
        countUsage(event.usage)
        ending = { ...ending, ...object(event.delta) }
      }
      if (event.type === "message_stop") {
        stopped = true
        return "end"
      }
      if (event.type === "content_block_start") {
        drafts.set(event.index, { block: { ...object(event.content_block) }, inputJson: "" })
      }
      const draft = string(event.type).startsWith("content_block_") ? drafts.get(event.index) : undefined
      if (draft === undefined) return undefined
      applyDelta(draft, object(event.delta))
      return activityOf(draft, object(event.delta))
    },
    result: () => (stopped ? legOf(speaker, [...drafts.values()], ending, usage) : undefined)
  }
}
