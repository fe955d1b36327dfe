/** A conversation in a form that every provider can be given. These are Schemas because they are stored. */
import * as Schema from "effect/Schema"

export const TextPart = Schema.Struct({ type: Schema.Literal("text"), text: Schema.String })
export type TextPart = typeof TextPart.Type

/** A file as it was shown to the model. `text` is already framed, so an adapter sends it like any other text. */
export const FilePart = Schema.Struct({
  type: Schema.Literal("file"),
  path: Schema.String,
  /** Of the content, to tell whether a later turn must send the file again. */
  hash: Schema.String,
  /** The first and last line of each excerpt. Absent when the file is whole. */
  lines: Schema.optional(Schema.Array(Schema.Tuple(Schema.Number, Schema.Number))),
  text: Schema.String
})
export type FilePart = typeof FilePart.Type

export const ImagePart = Schema.Struct({
  type: Schema.Literal("image"),
  mediaType: Schema.String,
  /** Base64. */
  data: Schema.String,
  path: Schema.optional(Schema.String)
})
export type ImagePart = typeof ImagePart.Type

export const Part = Schema.Union(TextPart, FilePart, ImagePart)
export type Part = typeof Part.Type

export const ToolCall = Schema.Struct({
  /** The provider's id for the call. An adapter makes one up when its provider gives none. */
  id: Schema.String,
  name: Schema.String,
  /** An object; or the model's raw text when that was not JSON, which the dispatcher answers with an error. */
  arguments: Schema.Unknown
})
export type ToolCall = typeof ToolCall.Type

export const ToolResult = Schema.Struct({
  callId: Schema.String,
  name: Schema.String,
  text: Schema.String,
  isError: Schema.Boolean
})
export type ToolResult = typeof ToolResult.Type

/** A provider's own form of a reply (reasoning items, signatures), as JSON. Only that provider is given it back. */
export const Replay = Schema.Struct({ provider: Schema.String, model: Schema.String, data: Schema.Unknown })
export type Replay = typeof Replay.Type

export const UserMessage = Schema.Struct({ role: Schema.Literal("user"), parts: Schema.Array(Part) })
export type UserMessage = typeof UserMessage.Type

export const AssistantMessage = Schema.Struct({
  role: Schema.Literal("assistant"),
  text: Schema.String,
  toolCalls: Schema.Array(ToolCall),
  replay: Schema.optional(Replay)
})
export type AssistantMessage = typeof AssistantMessage.Type

/** The results of all the calls of the assistant message before it, in their order. */
export const ToolMessage = Schema.Struct({ role: Schema.Literal("tool"), results: Schema.Array(ToolResult) })
export type ToolMessage = typeof ToolMessage.Type

export const Message = Schema.Union(UserMessage, AssistantMessage, ToolMessage)
export type Message = typeof Message.Type

export const Citation = Schema.Struct({ url: Schema.String, title: Schema.optional(Schema.String) })
export type Citation = typeof Citation.Type
