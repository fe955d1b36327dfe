/** The events of a plain reply in each provider's format. */
import type { BetaRawMessageStreamEvent } from "@anthropic-ai/sdk/resources/beta/messages/messages"
import type { Part } from "@google/genai"
import type { ChatCompletionChunk } from "openai/resources/chat/completions"
import type { ResponseOutputItem, ResponseOutputMessage } from "openai/resources/responses/responses"

export const outputMessage = (text: string, more: Partial<ResponseOutputMessage> = {}): ResponseOutputMessage => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text, annotations: [] }],
  ...more
})

export const completed = (output: ReadonlyArray<ResponseOutputItem>, more: object = {}): object => ({
  type: "response.completed",
  response: { id: "resp_1", status: "completed", error: null, output, ...more }
})

export const candidate = (parts: ReadonlyArray<Part>, finishReason?: string, more: object = {}): object => ({
  candidates: [{ content: { role: "model", parts }, finishReason, ...more }]
})

type Delta = Extract<BetaRawMessageStreamEvent, { type: "content_block_delta" }>["delta"]

export const block = (
  index: number,
  start: object,
  ...deltas: ReadonlyArray<Partial<Delta>>
): ReadonlyArray<object> => [
  { type: "content_block_start", index, content_block: start },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index }
]

export const textBlock = (index: number, ...pieces: ReadonlyArray<string>): ReadonlyArray<object> =>
  block(index, { type: "text", text: "" }, ...pieces.map((text) => ({ type: "text_delta" as const, text })))

export const stop = (stop_reason: string, usage: object = {}, more: object = {}): ReadonlyArray<object> => [
  { type: "message_delta", delta: { stop_reason, ...more }, usage },
  { type: "message_stop" }
]

export const chunk = (
  delta: ChatCompletionChunk.Choice.Delta | object,
  finish_reason: string | null = null
): object => ({
  choices: [{ index: 0, delta, finish_reason }]
})

const responses = (pieces: ReadonlyArray<string>): ReadonlyArray<unknown> => [
  ...pieces.map((delta) => ({ type: "response.output_text.delta", delta })),
  completed([outputMessage(pieces.join(""))])
]

/** Without its last event, none of these is complete. */
export const plain = {
  openai: responses,
  xai: responses,
  google: (pieces) => [...pieces.map((text) => candidate([{ text }])), candidate([], "STOP")],
  anthropic: (pieces) => [...textBlock(0, ...pieces), ...stop("end_turn")],
  local: (pieces) => [...pieces.map((content) => chunk({ content })), chunk({}, "stop")]
} satisfies Record<string, (pieces: ReadonlyArray<string>) => ReadonlyArray<unknown>>
