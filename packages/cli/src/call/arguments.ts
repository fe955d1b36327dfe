/** A tool's arguments from the command line: JSON objects and NAME=VALUE pairs, later ones over earlier ones. */
import { defaults as defaultLimits } from "@signalbox/core/Limits"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Jsonc from "@signalbox/runtime/config/Jsonc"
import { toError } from "@signalbox/runtime/config/Problem"
import { UsageError } from "@signalbox/runtime/Failure"
import { Settings } from "@signalbox/runtime/Settings"
import {
  isObject,
  type JsonObject,
  keepSpelling,
  listOrEmpty,
  objectOrEmpty,
  setNumber,
  tryParseJson
} from "@signalbox/shared/Json"
import * as Text from "@signalbox/shared/Text"
import { grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import type { Page } from "../Help.js"
import * as Stdin from "../Stdin.js"

const object = (text: string): Effect.Effect<JsonObject, UsageError> => {
  const value = tryParseJson(text)
  const message = `Arguments are NAME=VALUE pairs or one JSON object, such as '{"name": "value"}'. Check the quoting.`
  return isObject(value) ? Effect.succeed(value) : new UsageError({ message })
}

const typesOf = (schema: JsonObject): ReadonlyArray<unknown> => [
  ...[schema.type ?? []].flat(),
  ...[schema.anyOf ?? schema.oneOf ?? []].flat().flatMap((member) => typesOf(objectOrEmpty(member)))
]

/** Text stays text wherever the schema takes a string. A list may be given by repeating its name. */
const typed = (text: string, schema: JsonObject, earlier: unknown): unknown => {
  const types = typesOf(schema)
  if (types.includes("string")) return text
  const parsed = tryParseJson(text)
  const value = parsed === undefined ? text : parsed
  if (!types.includes("array") || Array.isArray(value)) return value
  return [...listOrEmpty(earlier), typed(text, objectOrEmpty(schema.items), undefined)]
}

/** What is piped is often a saved file, so it may have comments as a config may, and a mistake is told with its place. */
const asJsonc = (text: string): Effect.Effect<unknown, UsageError> =>
  Effect.mapBoth(Jsonc.parse(text), {
    onFailure: (problems) => {
      const { message } = toError({ name: "stdin", text, offsetOf: () => undefined }, problems.slice(0, 1))
      return new UsageError({ message })
    },
    onSuccess: ({ value }) => value
  })

const fromStdin = Effect.gen(function* () {
  const { limits } = yield* (yield* Settings).current
  const most = limits?.maxMessageBytes ?? defaultLimits.maxMessageBytes
  const tooLarge = `The piped arguments are larger than ${grouped(most)} bytes, so nothing was sent. Send less, or raise limits.maxMessageBytes.`
  const text = Text.decode(yield* Stdin.collect(most, tooLarge))
  const value = tryParseJson(text) ?? (yield* asJsonc(text))
  return isObject(value)
    ? value
    : yield* new UsageError({ message: `Pipe one JSON object, such as {"name": "value"}.` })
})

export const read = (
  words: ReadonlyArray<string>,
  inputSchema: JsonObject = {}
): Effect.Effect<JsonObject, UsageError, Settings> =>
  Effect.reduce(words, {} as JsonObject, (args, word) => {
    const [, name, text = ""] = /^([^={\s]+)=([\s\S]*)$/.exec(word) ?? []
    if (name === undefined)
      return Effect.map(word === "-" ? fromStdin : object(word), (more) =>
        keepSpelling({ ...args, ...more }, args, more)
      )
    const schema = objectOrEmpty(objectOrEmpty(inputSchema.properties)[name])
    const next = keepSpelling({ ...args, [name]: typed(text, schema, args[name]) }, args)
    if (typeof next[name] === "number") setNumber(next, name, text.trim())
    return Effect.succeed(next)
  })

/** A tool as a page of help. */
export const pageOf = ({ name, description = "", inputSchema }: Mcp.Tool): Page => ({
  path: ["call", name],
  description,
  arguments: Object.entries(objectOrEmpty(inputSchema.properties)).map(([parameter, value]) => {
    const schema = objectOrEmpty(value)
    return {
      label: `${parameter}=${typesOf(schema).join("|").toUpperCase() || "VALUE"}`,
      description: typeof schema.description === "string" ? schema.description : "",
      optional: ![inputSchema.required].flat().includes(parameter)
    }
  }),
  options: [],
  subcommands: []
})
