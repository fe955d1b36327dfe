/**
 * The HTTP headers in which revision 2026-07-28 mirrors parts of a request. Names are in lower case.
 */

import { asText, isObject, type JsonObject } from "@signalbox/shared/Json"
import { holdsData } from "@signalbox/shared/JsonSchema"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import type * as Mcp from "./Mcp.js"

export const protocolVersion = "mcp-protocol-version"
export const sessionId = "mcp-session-id"
export const method = "mcp-method"
export const name = "mcp-name"
export const paramPrefix = "mcp-param-"

const wrapped = /^=\?base64\?(.*)\?=$/s
const plain = /^(?:[\x21-\x7e](?:[\x20-\x7e\t]*[\x21-\x7e])?)?$/
const token = /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/

export const encodeValue = (value: string): string =>
  plain.test(value) && !wrapped.test(value) ? value : `=?base64?${Encoding.encodeBase64(value)}?=`

/** The text that a header stands for, or `undefined` if the header is malformed. */
export const decodeValue = (header: string): string | undefined => {
  const base64 = wrapped.exec(header)?.[1]
  if (base64 !== undefined) return Either.getOrUndefined(Encoding.decodeBase64String(base64))
  return plain.test(header) ? header : undefined
}

const nameFields: ReadonlyMap<string, string> = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"]
])

/** What `Mcp-Name` must say for this request, if it needs one. */
export const nameOf = (request: Mcp.Request): string | undefined => {
  const field = nameFields.get(request.method)
  const value = field === undefined ? undefined : request.params[field]
  return typeof value === "string" ? value : undefined
}

/** A tool parameter that is mirrored into a header. */
export interface Mirror {
  readonly header: string
  readonly path: ReadonlyArray<string>
}

interface Mark {
  readonly schema: JsonObject
  /** Absent where the way from the root leaves `properties`. */
  readonly path: ReadonlyArray<string> | undefined
}

const marksIn = (schema: unknown, path: ReadonlyArray<string> | undefined): ReadonlyArray<Mark> => {
  if (Array.isArray(schema)) return schema.flatMap((member) => marksIn(member, undefined))
  if (!isObject(schema)) return []
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword === "x-mcp-header") return [{ schema, path }]
    if (keyword !== "properties" || !isObject(value)) return holdsData.has(keyword) ? [] : marksIn(value, undefined)
    return Object.entries(value).flatMap(([key, property]) => marksIn(property, path && [...path, key]))
  })
}

const isMirrorable = (type: unknown): boolean =>
  Array.isArray(type)
    ? type.every((member) => member === "null" || isMirrorable(member))
    : type === "string" || type === "integer" || type === "boolean"

/** The parameters that a tool's input schema marks with `x-mcp-header`, or why the marks are invalid. */
export const mirrorsOf = (inputSchema: JsonObject): Either.Either<ReadonlyArray<Mirror>, string> => {
  const mirrors: Array<Mirror> = []
  for (const { schema, path } of marksIn(inputSchema, [])) {
    const mark = schema["x-mcp-header"]
    const refuse = (why: string) => Either.left(`x-mcp-header ${JSON.stringify(mark)} ${why}`)
    if (typeof mark !== "string" || !token.test(mark)) return refuse("is not a valid header name")
    if (path === undefined || path.length === 0) return refuse('must be reached through "properties" alone')
    if (!isMirrorable(schema.type)) return refuse("must be on a string, an integer or a boolean")
    const header = paramPrefix + mark.toLowerCase()
    if (mirrors.some((mirror) => mirror.header === header)) return refuse("is used twice")
    mirrors.push({ header, path })
  }
  return Either.right(mirrors)
}

const valueAt = (args: unknown, path: ReadonlyArray<string>): unknown =>
  path.reduce((value, key) => (isObject(value) ? value[key] : undefined), args) ?? undefined

/** The `Mcp-Param-*` headers for these arguments. */
export const encodeParams = (mirrors: ReadonlyArray<Mirror>, args: unknown): Record<string, string> =>
  Object.fromEntries(
    mirrors.flatMap(({ header, path }) => {
      const value = valueAt(args, path)
      return value === undefined ? [] : [[header, encodeValue(asText(value))]]
    })
  )

const agrees = (header: string | undefined, value: unknown): boolean => {
  if (header === undefined || value === undefined) return header === value
  const text = decodeValue(header)
  return typeof value === "number" ? text !== "" && Number(text) === value : text === asText(value)
}

/** The first mirrored header that is missing, malformed or at odds with the arguments. */
export const findMismatch = (
  mirrors: ReadonlyArray<Mirror>,
  args: unknown,
  headers: Readonly<Record<string, string>>
): Mirror | undefined => mirrors.find(({ header, path }) => !agrees(headers[header], valueAt(args, path)))
