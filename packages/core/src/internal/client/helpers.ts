import * as Headers from "@signalbox/protocol/Headers"
import * as Mcp from "@signalbox/protocol/Mcp"
import { type Listing, listings } from "@signalbox/protocol/Method"
import * as Revision from "@signalbox/protocol/Revision"
import { type JsonObject, parseJson, printJson } from "@signalbox/shared/Json"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { ClientError } from "../../ClientError.js"
import { itemsOf, logged, readPages } from "../../Lists.js"
import { decodeJson } from "../decodeJson.js"
import { firstProblem } from "../toolbox/explain.js"
import type { Session } from "./Session.js"
import type { CallOptions, Core, Failure } from "./types.js"

/** A tool that was called for its value reported an error instead. */
export class ToolFailed extends Data.TaggedError("ToolFailed")<{
  readonly message: string
  readonly result: Mcp.CallToolResult
}> {}

/** Each of these answers the server's questions through the Client's handlers, and decodes the result. */
export interface Helpers {
  /** Any request, taken through all its rounds. */
  request<A, I, R>(
    request: Mcp.Request,
    schema: Schema.Schema<A, I, R>,
    options?: CallOptions
  ): Effect.Effect<A, Failure, R>
  /** The lists hold every page. Over HTTP, tools whose `x-mcp-header` is invalid are left out, with a warning. */
  readonly listTools: Effect.Effect<ReadonlyArray<Mcp.Tool>, Failure>
  readonly listPrompts: Effect.Effect<ReadonlyArray<Mcp.Prompt>, Failure>
  readonly listResources: Effect.Effect<ReadonlyArray<Mcp.Resource>, Failure>
  readonly listResourceTemplates: Effect.Effect<ReadonlyArray<Mcp.ResourceTemplate>, Failure>
  /** A tool's own failure is a result with `isError`. */
  callTool(name: string, args?: JsonObject, options?: CallOptions): Effect.Effect<Mcp.CallToolResult, Failure>
  /** Decodes the tool's `structuredContent`, or failing that its text: as it is, then as JSON. */
  callToolAs<A, I, R>(
    schema: Schema.Schema<A, I, R>,
    name: string,
    args?: JsonObject,
    options?: CallOptions
  ): Effect.Effect<A, Failure | ToolFailed, R>
  getPrompt(
    name: string,
    args?: Readonly<Record<string, string>>,
    options?: CallOptions
  ): Effect.Effect<Mcp.GetPromptResult, Failure>
  readResource(uri: string, options?: CallOptions): Effect.Effect<Mcp.ReadResourceResult, Failure>
  complete(params: Mcp.CompleteParams, options?: CallOptions): Effect.Effect<Mcp.CompleteResult, Failure>
}

export const textsOf = ({ content }: Mcp.CallToolResult): ReadonlyArray<string> =>
  content.flatMap((block) => (block.type === "text" ? [block.text] : []))

/** Servers that return structured content often leave `content` out. */
const ToolResult = Schema.compose(
  Schema.transform(Schema.Object, Schema.Unknown, {
    decode: (result) => ({ content: [], ...result }),
    encode: (result) => result as object
  }),
  Mcp.CallToolResult
)

const JsonText = Schema.transformOrFail(Schema.String, Schema.Unknown, {
  decode: (text, _, ast) =>
    ParseResult.try({ try: () => parseJson(text), catch: () => new ParseResult.Type(ast, text, "It is not JSON") }),
  encode: (value) => ParseResult.succeed(printJson(value))
})

/** `complete` takes a request through all its rounds. */
export const makeHelpers = (session: Session, send: Core["send"], complete: Core["send"]): Helpers => {
  const decode = <A, I, R>(schema: Schema.Schema<A, I, R>, value: unknown, what: string) =>
    Effect.mapError(
      decodeJson(schema)(value),
      (issue) =>
        new ClientError({ reason: "Invalid", message: `${session.name}: The result of ${what} ${firstProblem(issue)}` })
    )

  const request: Helpers["request"] = (first, schema, options) =>
    Effect.flatMap(complete(first, options), (result) => decode(schema, result, first.method))

  const list = <A, I>(method: string, item: Schema.Schema<A, I>) =>
    Effect.flatMap(
      Effect.flatMap(
        readPages(method, (params) => send({ method, params })),
        (read) => logged(session.name, read)
      ),
      (pages) =>
        decode(
          Schema.Array(item),
          pages.flatMap((page) => itemsOf(page, listings.get(method) as Listing)),
          method
        )
    )

  const isCallable = ({ name, inputSchema }: Mcp.Tool): Effect.Effect<boolean> => {
    const mirrors = Headers.mirrorsOf(inputSchema)
    if (Either.isRight(mirrors) || session.transport !== "http" || session.revision !== Revision.modern) {
      return Effect.succeed(true)
    }
    return Effect.as(Effect.logWarning(`${session.name}: Tool '${name}' is left out: ${mirrors.left}`), false)
  }

  const callTool: Helpers["callTool"] = (name, args = {}, options) =>
    request({ method: "tools/call", params: { name, arguments: args } }, ToolResult, options)

  return {
    request,
    listTools: Effect.flatMap(list("tools/list", Mcp.Tool), (tools) => Effect.filter(tools, isCallable)),
    listPrompts: list("prompts/list", Mcp.Prompt),
    listResources: list("resources/list", Mcp.Resource),
    listResourceTemplates: list("resources/templates/list", Mcp.ResourceTemplate),
    callTool,
    callToolAs: Effect.fnUntraced(function* (schema, name, args, options) {
      const result = yield* callTool(name, args, options)
      const what = `tool '${name}'`
      const text = textsOf(result).join("\n")
      if (result.isError) return yield* new ToolFailed({ message: text, result })
      if (result.structuredContent !== undefined) return yield* decode(schema, result.structuredContent, what)
      return yield* Effect.orElse(decode(schema, text, what), () =>
        Effect.flatMap(decode(JsonText, text, what), (value) => decode(schema, value, what))
      )
    }),
    getPrompt: (name, args = {}, options) =>
      request({ method: "prompts/get", params: { name, arguments: args } }, Mcp.GetPromptResult, options),
    readResource: (uri, options) =>
      request({ method: "resources/read", params: { uri } }, Mcp.ReadResourceResult, options),
    complete: (params, options) => request({ method: "completion/complete", params }, Mcp.CompleteResult, options)
  }
}
