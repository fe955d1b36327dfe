/** Consults a model from a handler of your own. The rules, the history and the budget see it as they see `chat`. */
import { Call } from "@signalbox/core/Call"
import { InputRequired } from "@signalbox/core/Input"
import { decodeJson, explain, toJsonSchema } from "@signalbox/core/SchemaJson"
import { Code } from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { StopReason } from "./Adapter.js"
import { Catalogue } from "./Catalogue.js"
import { Conversations } from "./Conversations.js"
import { FileAccess } from "./FileAccess.js"
import { FileIndex } from "./FileIndex.js"
import type * as Consultation from "./internal/consult/Consultation.js"
import { consult } from "./internal/consult/consult.js"
import { prepare } from "./internal/consult/request.js"
import { askForRoots } from "./internal/context/access.js"
import * as ParameterValidator from "./internal/ParameterValidator.js"
import { keyOf } from "./internal/project.js"
import { Ledger } from "./Ledger.js"
import type { Citation } from "./Message.js"
import type * as Parameters from "./Parameters.js"
import type { Usage } from "./Usage.js"

export type Options = Omit<Consultation.Options, "review">

/** The parameters of `chat`, under the same names. */
export interface Question<A = undefined, I = A>
  extends Omit<typeof Parameters.Common.Type, "dry_run" | "structured_output_schema"> {
  /** Default: the conversation's last model, or else the default one. */
  readonly model?: string | undefined
  /** The model is asked for JSON of this shape, and `data` is that, decoded. */
  readonly output?: Schema.Schema<A, I> | undefined
  /** Parameters that only this model's adapter has. */
  readonly parameters?: JsonObject | undefined
}

export interface Answer<A = undefined> {
  readonly text: string
  readonly data: A
  readonly model: string
  /** Pass it as `session_id` to continue the conversation. */
  readonly sessionId: string
  /** `length` is an answer that was cut off. */
  readonly stopReason: StopReason
  readonly usage: Usage
  /** US dollars, if the model has a price. */
  readonly cost?: number | undefined
  readonly citations: ReadonlyArray<Citation>
  /** What `chat` would note under the answer, such as files that did not fit. */
  readonly notices: ReadonlyArray<string>
}

/** `Invalid`: a wrong model or parameter. `Blocked`: by a rule or a person. `OverBudget`: or over the call's own limits. */
export class ConsultError extends Schema.TaggedError<ConsultError>()("ConsultError", {
  reason: Schema.Literal("Invalid", "Blocked", "OverBudget", "Failed"),
  message: Schema.String
}) {}

export interface Service {
  ask<A = undefined, I = A>(question: Question<A, I>): Effect.Effect<Answer<A>, ConsultError | InputRequired, Call>
}

export class Consult extends Context.Tag("signalbox/Consult")<Consult, Service>() {}

/**
 * Asks as part of the current call, and as its caller. With files, it may first ask the client for its roots, and the
 * handler then runs again, as after `Input.ask`.
 *
 * @example
 * import { Effect, Schema } from "effect"
 * import { Tool } from "signalbox/core"
 * import { Consult } from "signalbox/models"
 *
 * const Verdict = Schema.Struct({ spam: Schema.Boolean })
 *
 * const isSpam = Tool.make({
 *   name: "is_spam",
 *   parameters: Schema.Struct({ text: Schema.String }),
 *   output: Verdict,
 *   run: ({ text }) =>
 *     Effect.map(Consult.ask({ instructions: `Is this spam? ${text}`, output: Verdict }), ({ data }) => data)
 * })
 */
export const ask = <A = undefined, I = A>(
  question: Question<A, I>
): Effect.Effect<Answer<A>, ConsultError | InputRequired, Consult | Call> =>
  Effect.flatMap(Consult, (service) => service.ask(question))

const REASONS: Readonly<Record<string, ConsultError["reason"]>> = {
  InvalidParameter: "Invalid",
  UnknownModel: "Invalid",
  NotConfigured: "Invalid",
  OverBudget: "OverBudget",
  OverLimit: "OverBudget"
}

const toError = (error: { readonly _tag?: string; readonly code?: unknown; readonly message: string }) => {
  if (error instanceof InputRequired) return error
  const reason = error.code === Code.Blocked ? "Blocked" : REASONS[error._tag ?? ""]
  return new ConsultError({ reason: reason ?? "Failed", message: error.message })
}

const answer = Effect.fnUntraced(function* <A, I>(options: Options, question: Question<A, I>) {
  const { model: id, output, parameters, ...common } = question
  const call = yield* Call
  const { session_id, context, priority_context, images } = common
  const key = id === undefined && session_id ? yield* keyOf(options, call.caller.principal, session_id) : undefined
  const last = key && (yield* (yield* Conversations).read(key)).at(-1)
  const model = yield* (yield* Catalogue).resolve(id ?? last?.model, last?.provider)

  const args = { ...parameters, ...common, structured_output_schema: output && toJsonSchema(output) }
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined))
  const names = model.parameters.map(({ name }) => name)
  const values = yield* ParameterValidator.validate(model, given, names)
  const clientRoots = (context ?? priority_context ?? images ?? common.diff) ? yield* askForRoots : undefined
  const isOwnTool = (name: string) => name === call.request.params.name
  const answered = yield* consult(yield* prepare(model, values, { options, clientRoots, isOwnTool }))

  const decode = decodeJson(output ?? (Schema.Undefined as Schema.Schema.AnyNoContext), {})
  const data: A = yield* Effect.mapError(decode(answered.data), (issue) => ({
    message: `The answer of '${answered.model}' does not fit the output Schema. ${explain(issue, [])}`
  }))
  const { text, sessionId, stopReason, usage, cost, citations, notices } = answered
  return { text, data, model: answered.model, sessionId, stopReason, usage, cost, citations, notices }
})

/**
 * Provides what `ask` needs, and publishes no tool. Files can be sent if a `FileAccess` is provided too.
 *
 * @example
 * import { Layer } from "effect"
 * import { Catalogue, Consult, Conversations, Ledger } from "signalbox/models"
 * import { MockAdapter } from "signalbox/testing"
 *
 * const catalogue = Layer.provideMerge(MockAdapter.make().layer, Catalogue.layer())
 *
 * const consult = Consult.layer({ project: "mail", budget: { daily: 5 } }).pipe(
 *   Layer.provide([catalogue, Conversations.layerMemory, Ledger.layerMemory])
 * )
 */
export const layer = (options: Options): Layer.Layer<Consult, never, Catalogue | Conversations | Ledger> =>
  Layer.effect(
    Consult,
    Effect.map(Effect.context<Catalogue | Conversations | Ledger>(), (context) => {
      const services = context.pipe(Context.pick(Catalogue, Conversations, Ledger, FileAccess, FileIndex))
      return { ask: (question) => answer(options, question).pipe(Effect.mapError(toError), Effect.provide(services)) }
    })
  )
