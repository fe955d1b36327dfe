/**
 * Asking the client from a tool, prompt or resource, in a way that serves every revision.
 *
 * A question without an answer ends the round with `InputRequired`. The handler then runs again from its start, and
 * this time the question returns the answer. So ask first, and do what must happen only once afterwards.
 */

import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { lacking } from "@signalbox/protocol/Method"
import { type JsonObject, objectOrEmpty, parseJson, printJson } from "@signalbox/shared/Json"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import type * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { Call } from "./Call.js"
import { decodeJson } from "./internal/decodeJson.js"
import { explain } from "./internal/toolbox/explain.js"
import { toJsonSchema } from "./internal/toolbox/jsonSchema.js"

export interface Question<A> extends Mcp.Request {
  readonly decode: (answer: unknown) => Effect.Effect<A, ParseResult.ParseIssue>
}

/** Ends a round. Let it through: the Toolbox turns it into the result that asks the questions. */
export class InputRequired extends Data.TaggedError("InputRequired")<{ readonly result: Mcp.InputRequired }> {
  override readonly message: string =
    "Input.ask ends this run of the tool with InputRequired, which must not be caught or changed."
}

const question = <A, I>(method: string, params: JsonObject, answer: Schema.Schema<A, I>): Question<A> => ({
  method,
  params,
  decode: decodeJson(answer)
})

/**
 * An elicitation with the parameters of the specification: a form given as JSON Schema, or a URL.
 *
 * @example
 * import { Input } from "signalbox/core"
 *
 * const signIn = Input.elicitation({ mode: "url", url: "https://example.com/link", message: "Link your account" })
 */
export const elicitation = (params: JsonObject & { readonly message: string }): Question<Mcp.ElicitResult> =>
  question("elicitation/create", params, Mcp.ElicitResult)

export type FormAnswer<A> =
  { readonly action: "accept"; readonly content: A } | { readonly action: "decline" | "cancel" }

/**
 * A form whose fields are strings, numbers, booleans or choices.
 *
 * @example
 * import { Schema } from "effect"
 * import { Input } from "signalbox/core"
 *
 * const confirm = Input.form("Delete the branch?", Schema.Struct({ sure: Schema.Boolean }))
 */
export const form = <A, I>(message: string, fields: Schema.Schema<A, I>): Question<FormAnswer<A>> => {
  const { additionalProperties: _, ...requestedSchema } = toJsonSchema(fields)
  const answer = Schema.Union(
    Schema.Struct({ action: Schema.Literal("accept"), content: fields }),
    Schema.Struct({ action: Schema.Literal("decline", "cancel") })
  )
  return question("elicitation/create", { message, requestedSchema }, answer)
}

/**
 * Has the client's own model answer.
 *
 * @example
 * import { Input } from "signalbox/core"
 *
 * const haiku = Input.sampling({
 *   messages: [{ role: "user", content: { type: "text", text: "Write a haiku" } }],
 *   maxTokens: 100
 * })
 */
export const sampling = (
  params: JsonObject & { readonly messages: ReadonlyArray<JsonObject>; readonly maxTokens: number }
): Question<Mcp.CreateMessageResult> => question("sampling/createMessage", params, Mcp.CreateMessageResult)

export const roots: Question<Mcp.ListRootsResult> = question("roots/list", {}, Mcp.ListRootsResult)

/**
 * Whether the caller could answer. Asking one that cannot fails the call.
 *
 * @example
 * import { Effect } from "effect"
 * import { Input } from "signalbox/core"
 *
 * const folders = Effect.gen(function* () {
 *   return (yield* Input.canAsk(Input.roots)) ? (yield* Input.ask("roots", Input.roots)).roots : []
 * })
 */
export const canAsk = (asked: Question<unknown>): Effect.Effect<boolean, never, Call> =>
  Effect.map(Call, ({ caller }) => lacking(caller.capabilities, asked) === undefined)

/** The answers of this round, and those of earlier ones, which the signed state has kept. */
const answersSoFar = ({ inputResponses, requestState }: JsonObject): JsonObject => ({
  ...objectOrEmpty(inputResponses),
  ...(typeof requestState === "string" && objectOrEmpty(parseJson(requestState)))
})

export type Answers<Questions> = {
  readonly [Key in keyof Questions]: Questions[Key] extends Question<infer A> ? A : never
}

/**
 * Asks several questions in one round. A key names one question for the whole call.
 *
 * @example
 * import { Schema } from "effect"
 * import { Input } from "signalbox/core"
 *
 * const both = Input.askAll({
 *   folders: Input.roots,
 *   person: Input.form("Who are you?", Schema.Struct({ name: Schema.String }))
 * })
 */
export const askAll = <const Questions extends Readonly<Record<string, Question<unknown>>>>(
  questions: Questions
): Effect.Effect<Answers<Questions>, InputRequired | McpError.McpError, Call> =>
  Effect.gen(function* () {
    const known = answersSoFar((yield* Call).request.params)
    const decoded: Array<readonly [string, unknown]> = []
    const open: Array<readonly [string, Mcp.Request]> = []
    for (const [key, { method, params, decode }] of Object.entries(questions)) {
      const invalid = (issue: ParseResult.ParseIssue) =>
        McpError.invalidParams(`The answer to '${key}' is invalid. ${explain(issue, [])}`)
      if (Object.hasOwn(known, key)) decoded.push([key, yield* Effect.mapError(decode(known[key]), invalid)])
      else open.push([key, { method, params }])
    }
    if (open.length === 0) return Object.fromEntries(decoded) as Answers<Questions>
    const [inputRequests, requestState] = [Object.fromEntries(open), printJson(known)]
    return yield* new InputRequired({ result: { resultType: "input_required", inputRequests, requestState } })
  })

/**
 * Asks one question, which `key` names for the whole call.
 *
 * @example
 * import { Effect, Schema } from "effect"
 * import { Input, Tool } from "signalbox/core"
 *
 * const who = Input.form("Who are you?", Schema.Struct({ name: Schema.String }))
 *
 * const greet = Tool.make({
 *   name: "greet",
 *   run: () => Effect.map(Input.ask("who", who), (it) => (it.action === "accept" ? `Hi, ${it.content.name}` : "Hi"))
 * })
 */
export const ask = <A>(key: string, asked: Question<A>): Effect.Effect<A, InputRequired | McpError.McpError, Call> =>
  Effect.map(askAll({ [key]: asked }), (answers) => answers[key] as A)
