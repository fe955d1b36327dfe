import * as Mcp from "@signalbox/protocol/Mcp"
import { messageOf } from "@signalbox/shared/Errors"
import { isObject, type JsonObject, printJson, rounded } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { decodeJsonEither, strictly } from "./internal/decodeJson.js"
import { explain } from "./internal/toolbox/explain.js"
import { isVoid, toJsonSchema, toOutputSchema } from "./internal/toolbox/jsonSchema.js"

/**
 * A failure of `call` becomes a tool error, which the calling model reads. It has the failure's message, unless that
 * is a library's, which is logged instead. An `McpError` stays a JSON-RPC error.
 */
export interface Tool<R = never> {
  readonly definition: Mcp.Tool
  /** @internal What `make` was given. */
  readonly schemas?: Partial<Record<"parameters" | "output" | "failure", Schema.Schema.AnyNoContext | undefined>>
  call(args: JsonObject): Effect.Effect<Mcp.Result, unknown, R>
}

/**
 * A Tool whose types `Client.typed` can read. No member uses them, so that a list which begins with one tool still
 * takes any other.
 */
export interface Typed<R, _Args, _Output, _Failure> extends Tool<R> {}

/** Text, or a whole result. */
export type Reply = string | Mcp.CallToolResult

type About = Omit<Mcp.Tool, "inputSchema" | "outputSchema">

const toResult = (reply: Reply): Mcp.CallToolResult => (typeof reply === "string" ? Mcp.textResult(reply) : reply)

/** Makes the function that turns what `run` returns into a result. */
const resultEncoder = (name: string, output: Schema.Schema.AnyNoContext) => {
  if (isVoid(output)) return () => Effect.succeed(Mcp.textResult("Done"))
  const encode = Schema.encodeUnknown(output)
  const misfit = ({ message }: Error) =>
    new Error(`Tool '${name}' returned a value that does not fit its output: ${message}`)
  // JSON has no `undefined`.
  const toStructured = (structuredContent: unknown = null): Mcp.CallToolResult => ({
    ...Mcp.textResult(printJson(structuredContent)),
    structuredContent
  })
  return (value: unknown) => Effect.map(Effect.orDieWith(encode(value), misfit), toStructured)
}

const propertyNames = ({ properties }: JsonObject): ReadonlyArray<string> =>
  isObject(properties) ? Object.keys(properties) : []

const published = (name: string, part: string, write: () => JsonObject): JsonObject => {
  try {
    return write()
  } catch (error) {
    throw new Error(`The ${part} of tool '${name}' cannot be written as JSON Schema: ${messageOf(error)}`)
  }
}

const noParameters: Schema.Schema.AnyNoContext = Schema.Struct({})

interface Options<A, I, O, OI, F, FI, R> extends About {
  /** A Struct. It is published as JSON Schema, and arguments that do not fit it are refused. */
  readonly parameters?: Schema.Schema<A, I>
  /** Published too. The value that `run` returns is sent both as structured content and as JSON text. */
  readonly output?: Schema.Schema<O, OI>
  /** Failures that fit it reach the caller with their fields. All others are then logged, and not shown. */
  readonly failure?: Schema.Schema<F, FI>
  /** Without an `output`, it returns text or a whole result. */
  readonly run: (args: NoInfer<A>) => Effect.Effect<NoInfer<O>, unknown, R>
}

/**
 * A tool whose parameters, and optionally whose output and failures, are Schemas.
 *
 * @example
 * import { Effect, Schema } from "effect"
 * import { Tool } from "signalbox/core"
 *
 * const add = Tool.make({
 *   name: "add",
 *   parameters: Schema.Struct({ a: Schema.Number, b: Schema.Number }),
 *   output: Schema.Struct({ sum: Schema.Number }),
 *   run: ({ a, b }) => Effect.succeed({ sum: a + b })
 * })
 */
export function make<O, OI, A = JsonObject, I = JsonObject, R = never, F = never, FI = never>(
  options: Options<A, I, O, OI, F, FI, R> & { readonly output: Schema.Schema<O, OI> }
): Typed<R, A, O, F>
export function make<A = JsonObject, I = JsonObject, R = never, F = never, FI = never>(
  options: Options<A, I, Reply, never, F, FI, R> & { readonly output?: never }
): Typed<R, A, Reply, F>
// The compiler reports a mistake against the last overload. This one takes both forms, so it names the wrong field.
export function make<A = JsonObject, I = JsonObject, R = never, F = never, FI = never, O = Reply, OI = unknown>(
  options: Options<A, I, O, OI, F, FI, R>
): Typed<R, A, O, F>
export function make<R>(options: Options<unknown, unknown, unknown, unknown, unknown, unknown, R>): Tool<R> {
  const { parameters, output, failure, run, ...about } = options
  const input = parameters ?? noParameters
  const inputSchema = published(about.name, "parameters", () => toJsonSchema(input))
  if (inputSchema.type !== "object") throw new Error(`The parameters of tool '${about.name}' must be a Schema.Struct.`)
  const definition: Mcp.Tool =
    output === undefined || isVoid(output)
      ? { ...about, inputSchema }
      : { ...about, inputSchema, outputSchema: published(about.name, "output", () => toOutputSchema(output)) }
  const decode = decodeJsonEither(input, strictly)
  const encode = output && resultEncoder(about.name, output)
  return {
    definition,
    schemas: { parameters, output, failure },
    call: (args) => {
      const decoded = decode(args)
      if (Either.isLeft(decoded))
        return Effect.succeed(Mcp.toolError(explain(decoded.left, propertyNames(inputSchema))))
      const ran = run(decoded.right)
      return encode === undefined ? Effect.map(ran, (reply) => toResult(reply as Reply)) : Effect.flatMap(ran, encode)
    }
  }
}

/**
 * A tool whose schemas are JSON Schema (2020-12), published as they are. Arguments are validated against them.
 *
 * @example
 * import { Effect } from "effect"
 * import { Tool } from "signalbox/core"
 *
 * const echo = Tool.fromJsonSchema({
 *   name: "echo",
 *   inputSchema: { type: "object", properties: { message: { type: "string" } }, required: ["message"] },
 *   run: ({ message }) => Effect.succeed(String(message))
 * })
 */
export const fromJsonSchema = <R = never>(
  options: Mcp.Tool & {
    readonly failure?: Schema.Schema.AnyNoContext
    readonly run: (args: JsonObject) => Effect.Effect<Reply, unknown, R>
  }
): Tool<R> => {
  const { run, failure, ...definition } = options
  const loadValidator = Effect.promise(async () => {
    const { Validator } = await import("@cfworker/json-schema")
    return new Validator(structuredClone(rounded(definition.inputSchema)), "2020-12", false)
  })
  const validator = Effect.runSync(Effect.cached(Effect.uninterruptible(loadValidator)))
  return {
    definition,
    schemas: { failure },
    call: (args) =>
      Effect.flatMap(validator, (loaded) => {
        const problems = loaded.validate(rounded(args)).errors.map((each) => `${each.instanceLocation}: ${each.error}`)
        if (problems.length === 0) return Effect.map(run(args), toResult)
        return Effect.succeed(Mcp.toolError(`Invalid arguments.\n${problems.slice(0, 10).join("\n")}`))
      })
  }
}
