import type { StopReason } from "../../Adapter.js"
import type { Usage } from "../../Usage.js"
import type { Activity, Reader } from "../common/events.js"
import { citationsOf, newCallId, type Speaker, unreadable } from "../common/history.js"
import { count, isObject, type Json, object, objects, string } from "../common/json.js"
import type { Leg } from "../common/legs.js"

const REFUSALS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|MODEL_ARMOR/

/** An enum's default value, which some servers write out, means that the field is not set. */
const reasonOf = (value: unknown): string => (string(value).endsWith("_UNSPECIFIED") ? "" : string(value))

const NOT_TEXT = ["inlineData", "fileData", "executableCode", "codeExecutionResult"]

const stopReasonOf = (finish: string): StopReason => {
  if (finish === "STOP" || finish === "FUNCTION_CALL") return "stop"
  if (finish === "MAX_TOKENS" || finish === "CONTINUATION") return "length"
  return REFUSALS.test(finish) ? "refusal" : "other"
}

const usageOf = (usage: Json): Usage => ({
  inputTokens: count(usage.promptTokenCount) + count(usage.toolUsePromptTokenCount),
  cachedInputTokens: count(usage.cachedContentTokenCount),
  outputTokens: count(usage.candidatesTokenCount) + count(usage.thoughtsTokenCount),
  reasoningTokens: count(usage.thoughtsTokenCount)
})

const isBareText = (part: Json | undefined): part is { text: string } =>
  typeof part?.text === "string" && Object.keys(part).length === 1

/** Joins runs of plain text. A part with a signature must go back exactly as it came. */
const append = (parts: Array<Json>, part: Json): void => {
  const last = parts.at(-1)
  if (isBareText(part) && isBareText(last)) parts[parts.length - 1] = { text: last.text + part.text }
  else if (!isBareText(part) || part.text !== "") parts.push(part)
}

const answerOf = (parts: ReadonlyArray<Json>): string =>
  parts.map((part) => (part.thought ? "" : string(part.text))).join("")

const activityOf = (parts: ReadonlyArray<Json>): Activity => {
  const text = answerOf(parts)
  if (text !== "") return { doing: "Writing", text }
  if (parts.some((part) => part.functionCall)) return { doing: "Preparing a tool call" }
  return { doing: "Thinking", text: parts.map((part) => string(part.text)).join("") }
}

/** Gemini has no last event, so this reads to the end of the stream and then wants to have seen a finish reason. */
export const makeReader = ({ provider, model }: Speaker): Reader<Leg> => {
  const parts: Array<Json> = []
  const sources: Array<Json> = []
  let usage: Json = {}
  let ending: Json = {}
  let blocked = ""
  return {
    read: (event) => {
      const candidate = objects(event.candidates)[0] ?? {}
      const added = objects(object(candidate.content).parts)
      for (const part of added) append(parts, part)
      for (const chunk of objects(object(candidate.groundingMetadata).groundingChunks)) sources.push(object(chunk.web))
      if (reasonOf(candidate.finishReason) !== "") ending = candidate
      usage = { ...usage, ...object(event.usageMetadata) }
      blocked ||= reasonOf(object(event.promptFeedback).blockReason)
      return activityOf(added)
    },
    result: () => {
      const finish = blocked || string(ending.finishReason)
      if (finish === "") return undefined
      const toolCalls = parts
        .map((part) => part.functionCall)
        .filter(isObject)
        .map((call) => ({ id: string(call.id) || newCallId(), name: string(call.name), arguments: call.args ?? {} }))
      return {
        message: { role: "assistant", text: answerOf(parts), toolCalls, replay: { provider, model, data: parts } },
        stopReason: blocked === "" ? stopReasonOf(finish) : "refusal",
        stopDetail: finish,
        usage: usageOf(usage),
        citations: citationsOf(sources),
        notices: unreadable(NOT_TEXT.filter((kind) => parts.some((part) => kind in part))),
        continuation: (finish === "CONTINUATION" && string(ending.continuationToken)) || undefined
      }
    }
  }
}
