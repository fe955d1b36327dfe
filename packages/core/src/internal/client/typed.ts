import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Rec from "effect/Record"
import * as Schema from "effect/Schema"
import { ClientError } from "../../ClientError.js"
import type * as Tool from "../../Tool.js"
import { decodeJson, decodeJsonEither } from "../decodeJson.js"
import { fieldsIn } from "../failures.js"
import { explain, firstProblem } from "../toolbox/explain.js"
import { isVoid } from "../toolbox/jsonSchema.js"
import { type Helpers, ToolFailed, textsOf } from "./helpers.js"
import type { CallOptions, Failure } from "./types.js"

/** A tool without an `output` gives its whole result. */
type Value<Output> = [Output, Tool.Reply] extends [Tool.Reply, Output] ? Mcp.CallToolResult : Output

type Method<Args, Output, Declared> = (
  ...call: Record<never, never> extends Args
    ? [args?: Args, options?: CallOptions]
    : [args: Args, options?: CallOptions]
) => Effect.Effect<Value<Output>, Declared | ToolFailed | Failure>

/** A method for each tool, under the tool's key. */
export type Typed<Tools> = {
  readonly [Key in keyof Tools]: Tools[Key] extends Tool.Typed<unknown, infer Args, infer Output, infer Declared>
    ? Method<Args, Output, Declared>
    : never
}

const failureIn = (result: Mcp.CallToolResult, declared: Schema.Schema.AnyNoContext | undefined): unknown => {
  const texts = textsOf(result)
  const decode = (fields: unknown) => (declared ? Option.getRight(decodeJsonEither(declared)(fields)) : Option.none())
  const found = Arr.findFirst(texts, (text) => Option.flatMap(fieldsIn(text), decode))
  return Option.getOrElse(found, () => new ToolFailed({ message: texts.join("\n"), result }))
}

const methodFor = (client: Pick<Helpers, "callTool">, { definition: { name }, schemas = {} }: Tool.Tool<unknown>) => {
  const { parameters = Schema.Unknown, output, failure } = schemas
  const encode = ParseResult.encodeUnknown(parameters as Schema.Schema<unknown, JsonObject>, { errors: "all" })
  const misfit = (issue: ParseResult.ParseIssue) =>
    new ClientError({ reason: "Invalid", message: `The result of tool '${name}' ${firstProblem(issue)}` })

  return Effect.fnUntraced(function* (args: unknown = {}, options?: CallOptions) {
    const sent = yield* Effect.mapError(encode(args), (issue) => McpError.invalidParams(explain(issue, [])))
    const result = yield* client.callTool(name, sent, options)
    if (result.isError) return yield* Effect.fail(failureIn(result, failure))
    if (output === undefined) return result
    if (isVoid(output)) return undefined
    // With a handshake, an output that is no object comes as JSON text alone.
    const value = result.structuredContent ?? Option.getOrUndefined(fieldsIn(textsOf(result)[0] ?? ""))
    return yield* Effect.mapError(decodeJson(output)(value), misfit)
  })
}

/**
 * Calls tools through their own Schemas: arguments are encoded, and the output and the declared failures decoded.
 * Any other tool error is a `ToolFailed`. The tools' `run` is not used.
 *
 * @example
 * import { Effect, Schema } from "effect"
 * import { Client, Tool } from "signalbox/core"
 *
 * const add = Tool.make({
 *   name: "add",
 *   parameters: Schema.Struct({ a: Schema.Number, b: Schema.Number }),
 *   output: Schema.Struct({ sum: Schema.Number }),
 *   run: ({ a, b }) => Effect.succeed({ sum: a + b })
 * })
 *
 * const sum = Effect.flatMap(Client.Client, (client) => Client.typed(client, { add }).add({ a: 1, b: 2 }))
 */
export const typed = <Tools extends Readonly<Record<string, Tool.Tool<unknown>>>>(
  client: Pick<Helpers, "callTool">,
  tools: Tools
): Typed<Tools> => Rec.map(tools, (tool) => methodFor(client, tool)) as Typed<Tools>
