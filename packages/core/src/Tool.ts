import * as Mcp from "@signalbox/protocol/Mcp"
import { messageOf } from "@signalbox/shared/Errors"
import { isObject, type JsonObject, printJson, rounded } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { decodeJsonEither, strictly } from "./internal/decodeJson.js"
import { explain } from "./internal/toolbox/explain.js"
import { toJsonSchema } from "./internal/toolbox/jsonSchema.js"

/**
 * A failure of `call` becomes a tool error with the failure's message, which the calling model reads. An `McpError`
 * stays a JSON-RPC error.
 */
export interface Tool<R = never> {
  readonly definition: Mcp.Tool
  call(args: JsonObject): Effect.Effect<Mcp.Result, unknown, R>
}

/** Text, or a whole result. */
export type Reply = string | Mcp.CallToolResult

type About = Omit<Mcp.Tool, "inputSchema" | "outputSchema">

const toResult = (reply: Reply): Mcp.CallToolResult => (typeof reply === "string" ? Mcp.textResult(reply) : reply)

const structured = (name: string, output: Schema.Schema.AnyNoContext) => {
  const encode = Schema.encodeUnknown(output)
  const misfit = ({ message }: Error) =>
    new Error(`Tool '${name}' returned a value that does not fit its output: ${message}`)
  return (value: unknown): Effect.Effect<Mcp.CallToolResult> =>
    Effect.map(Effect.orDieWith(encode(value), misfit), (structuredContent) => ({
      ...Mcp.textResult(printJson(structuredContent)),
      structuredContent
    }))
}

const propertyNames = ({ properties }: JsonObject): ReadonlyArray<string> =>
  isObject(properties) ? Object.keys(properties) : []

const published = (name: string, part: string, schema: Schema.Schema.AnyNoContext): JsonObject => {
  try {
    return toJsonSchema(schema)
  } catch (error) {
    throw new Error(`The ${part} of tool '${name}' cannot be written as JSON Schema: ${messageOf(error)}`)
  }
}

const noParameters = Schema.Struct({})

interface Parameters<A, I> extends About {
  /** A Struct. It is published as JSON Schema, and arguments that do not fit it are refused. */
  readonly parameters?: Schema.Schema<A, I>
}

/** A tool whose parameters, and optionally whose output, are Schemas. */
export function make<O, OI, A = JsonObject, I = JsonObject, R = never>(
  options: Parameters<A, I> & {
    /** Published too. The value that `run` returns is sent both as structured content and as JSON text. */
    readonly output: Schema.Schema<O, OI>
    readonly run: (args: NoInfer<A>) => Effect.Effect<NoInfer<O>, unknown, R>
  }
): Tool<R>
export function make<A = JsonObject, I = JsonObject, R = never>(
  options: Parameters<A, I> & { readonly run: (args: NoInfer<A>) => Effect.Effect<Reply, unknown, R> }
): Tool<R>
export function make<R>(
  options: Parameters<unknown, unknown> & {
    readonly output?: Schema.Schema.AnyNoContext
    readonly run: (args: unknown) => Effect.Effect<unknown, unknown, R>
  }
): Tool<R> {
  const { parameters = noParameters, output, run, ...about } = options
  const inputSchema = published(about.name, "parameters", parameters)
  if (inputSchema.type !== "object") throw new Error(`The parameters of tool '${about.name}' must be a Schema.Struct.`)
  const schema: Schema.Schema.AnyNoContext = parameters
  const decode = decodeJsonEither(schema, strictly)
  const encode = output === undefined ? undefined : structured(about.name, output)
  return {
    definition: {
      ...about,
      inputSchema,
      ...(output !== undefined && { outputSchema: published(about.name, "output", output) })
    },
    call: (args) => {
      const decoded = decode(args)
      if (Either.isLeft(decoded))
        return Effect.succeed(Mcp.toolError(explain(decoded.left, propertyNames(inputSchema))))
      const ran = run(decoded.right)
      return encode === undefined ? Effect.map(ran, (reply) => toResult(reply as Reply)) : Effect.flatMap(ran, encode)
    }
  }
}

/** A tool whose schemas are JSON Schema (2020-12), published as they are. Arguments are validated against them. */
export const fromJsonSchema = <R = never>(
  options: Mcp.Tool & { readonly run: (args: JsonObject) => Effect.Effect<Reply, unknown, R> }
): Tool<R> => {
  const { run, ...definition } = options
  const loadValidator = Effect.promise(async () => {
    const { Validator } = await import("@cfworker/json-schema")
    return new Validator(structuredClone(rounded(definition.inputSchema)), "2020-12", false)
  })
  const validator = Effect.runSync(Effect.cached(Effect.uninterruptible(loadValidator)))
  return {
    definition,
    call: (args) =>
      Effect.flatMap(validator, (loaded) => {
        const problems = loaded.validate(rounded(args)).errors.map((each) => `${each.instanceLocation}: ${each.error}`)
        if (problems.length === 0) return Effect.map(run(args), toResult)
        return Effect.succeed(Mcp.toolError(`Invalid arguments.\n${problems.slice(0, 10).join("\n")}`))
      })
  }
}
