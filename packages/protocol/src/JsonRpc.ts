import type { ExactNumber } from "@signalbox/shared/ExactNumber"
import {
  isDeeperThan,
  isNumber,
  isObject,
  type JsonObject,
  objectOrEmpty,
  parseJson,
  printJson
} from "@signalbox/shared/Json"
import { inTurns, type LargeText, parseInSteps, printInSteps } from "@signalbox/shared/LargeJson"
import * as Effect from "effect/Effect"
import { toObject } from "./errorObject.js"
import * as McpError from "./McpError.js"

export type Id = string | number

/** An id that the other side chose. It may be an integer of any size, so compare it with `isSameJson`. */
export type PeerId = Id | ExactNumber

export const maxDepth = 256

/** One message, told apart by its envelope alone. Payloads are left as they came. */
export type Message =
  | { readonly _tag: "Request"; readonly id: PeerId; readonly method: string; readonly params: JsonObject }
  | { readonly _tag: "Notification"; readonly method: string; readonly params: JsonObject }
  | { readonly _tag: "Result"; readonly id: PeerId; readonly result: JsonObject }
  | { readonly _tag: "Error"; readonly id: PeerId | undefined; readonly error: McpError.ErrorObject }
  | Invalid

export type Request = Extract<Message, { _tag: "Request" }>
export type Notification = Extract<Message, { _tag: "Notification" }>
export type Response = Extract<Message, { _tag: "Result" | "Error" }>

/** Not a JSON-RPC message. `id` is there when the sender can be told which request was wrong. */
export interface Invalid {
  readonly _tag: "Invalid"
  readonly id: PeerId | undefined
  readonly error: McpError.McpError
  /** For a broken response, the request that it was meant to answer. */
  readonly answers?: PeerId | undefined
}

export interface Batch {
  readonly _tag: "Batch"
  readonly messages: ReadonlyArray<Message>
}

export const isId = (value: unknown): value is PeerId =>
  typeof value === "string" || (isNumber(value) && Number.isInteger(Number(value)))

const idOf = (value: JsonObject): PeerId | undefined => (isId(value.id) ? value.id : undefined)

const isResponse = (value: JsonObject): boolean => value.method === undefined && ("result" in value || "error" in value)

const invalid = (why: string, value: JsonObject = {}): Invalid => {
  const error = McpError.invalidRequest(`Invalid request: ${why}`)
  // A broken response carries no id here: answering it would look like the answer to a request of the sender's.
  return isResponse(value)
    ? { _tag: "Invalid", id: undefined, error, answers: idOf(value) }
    : { _tag: "Invalid", id: idOf(value), error }
}

const isErrorObject = (value: unknown): value is McpError.ErrorObject =>
  isObject(value) && typeof value.code === "number" && typeof value.message === "string"

const classifyResponse = (value: JsonObject, id: PeerId | undefined): Message => {
  if (isErrorObject(value.error)) return { _tag: "Error", id, error: value.error }
  if (id !== undefined && isObject(value.result)) return { _tag: "Result", id, result: value.result }
  return isResponse(value)
    ? invalid("a response needs an id and an object as its result, or an error with a code and a message", value)
    : invalid('"method" is missing', value)
}

const classify = (value: unknown): Message => {
  if (!isObject(value)) return invalid("a message must be a JSON object")
  const id = idOf(value)
  const { method, params = {} } = value
  if (value.jsonrpc !== "2.0") return invalid('"jsonrpc" must be "2.0"', value)
  if (method === undefined) return classifyResponse(value, id)
  if (typeof method !== "string") return invalid('"method" must be a string', value)
  if (!isObject(params)) return invalid('"params" must be an object', value)
  if (id !== undefined) return { _tag: "Request", id, method, params }
  return "id" in value ? invalid('"id" must be a string or an integer') : { _tag: "Notification", method, params }
}

export const parse = (text: string): Message | Batch => {
  let value: unknown
  try {
    value = parseJson(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text)
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    const message = "Parse error: the message is not valid JSON"
    return { _tag: "Invalid", id: undefined, error: new McpError.McpError({ code: McpError.Code.ParseError, message }) }
  }
  // Each level takes two characters, so a short text cannot be too deep.
  if (text.length > 2 * maxDepth && isDeeperThan(value, maxDepth)) {
    return invalid(`the message nests deeper than ${maxDepth} levels`, objectOrEmpty(value))
  }
  if (!Array.isArray(value)) return classify(value)
  return value.length === 0 ? invalid("a batch cannot be empty") : { _tag: "Batch", messages: value.map(classify) }
}

/** `parse`, during which other messages are served. */
export const parseLarge = (text: string): Effect.Effect<Message | Batch> =>
  Effect.match(inTurns(parseInSteps(text, maxDepth)), {
    onSuccess: (value) => (Array.isArray(value) ? parse(text) : classify(value)),
    onFailure: () => parse(text)
  })

const orNothing = (params: JsonObject): JsonObject | undefined => {
  for (const _ in params) return params
  return undefined
}

export const encodeRequest = (id: PeerId, method: string, params: JsonObject): string =>
  printJson({ jsonrpc: "2.0", id, method, params: orNothing(params) })

export const encodeNotification = (method: string, params: JsonObject): string =>
  printJson({ jsonrpc: "2.0", method, params: orNothing(params) })

export const encodeResult = (id: PeerId, result: JsonObject): string => printJson({ jsonrpc: "2.0", id, result })

/** `encodeResult`, during which other messages are served. */
export const encodeLargeResult = (id: PeerId, result: JsonObject): Effect.Effect<LargeText> =>
  Effect.orDie(inTurns(printInSteps({ jsonrpc: "2.0", id, result })))

export const encodeError = (id: PeerId | undefined, error: McpError.ErrorObject): string =>
  printJson({ jsonrpc: "2.0", id: id ?? null, error: toObject(error) })
