import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Completers } from "./Completion.js"
import { decodeJson, strictly } from "./internal/decodeJson.js"
import { explain } from "./internal/toolbox/explain.js"
import { toJsonSchema } from "./internal/toolbox/jsonSchema.js"

export interface Prompt<R = never> {
  readonly definition: Mcp.Prompt
  readonly complete: Completers<R>
  /** @internal */
  readonly failure?: Schema.Schema.AnyNoContext | undefined
  get(args: JsonObject): Effect.Effect<Mcp.GetPromptResult, unknown, R>
}

export interface Options<A, I, R, R2> extends Omit<Mcp.Prompt, "arguments"> {
  /** A Struct whose fields decode from strings. */
  readonly parameters?: Schema.Schema<A, I>
  readonly complete?: Completers<R2>
  /** Failures that fit it reach the caller with their fields, as the error's `data`. All others are then only logged. */
  readonly failure?: Schema.Schema.AnyNoContext
  /** Text becomes one message from the user. */
  readonly get: (args: NoInfer<A>) => Effect.Effect<string | Mcp.GetPromptResult, unknown, R>
}

const argumentsOf = ({ properties, required }: JsonObject): NonNullable<Mcp.Prompt["arguments"]> =>
  Object.entries(objectOrEmpty(properties)).map(([name, property]) => {
    const { description } = objectOrEmpty(property)
    return {
      name,
      ...(typeof description === "string" && { description }),
      required: Array.isArray(required) && required.includes(name)
    }
  })

const toResult = (reply: string | Mcp.GetPromptResult): Mcp.GetPromptResult =>
  typeof reply === "string" ? { messages: [{ role: "user", content: { type: "text", text: reply } }] } : reply

/**
 * A prompt whose arguments are a Schema.
 *
 * @example
 * import { Effect, Schema } from "effect"
 * import { Prompt } from "signalbox/core"
 *
 * const explain = Prompt.make({
 *   name: "explain",
 *   parameters: Schema.Struct({ topic: Schema.String }),
 *   get: ({ topic }) => Effect.succeed(`Explain ${topic} in three sentences.`)
 * })
 */
export const make = <A = JsonObject, I = JsonObject, R = never, R2 = never>(
  options: Options<A, I, R, R2>
): Prompt<R | R2> => {
  const { parameters, complete = {}, failure, get, ...about } = options
  const schema: Schema.Schema.AnyNoContext = parameters ?? Schema.Struct({})
  const declared = argumentsOf(toJsonSchema(schema))
  const decode = decodeJson(schema, strictly)
  const names = declared.map(({ name }) => name)
  return {
    definition: declared.length === 0 ? about : { ...about, arguments: declared },
    complete,
    failure,
    get: (args) =>
      decode(args).pipe(
        Effect.mapError((issue) => McpError.invalidParams(explain(issue, names))),
        Effect.flatMap(get),
        Effect.map(toResult)
      )
  }
}
