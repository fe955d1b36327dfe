/** Sends a consultation through the pipeline as `signalbox/consult`, now that its files and cost are known. */
import { hash } from "node:crypto"
import { Call } from "@signalbox/core/Call"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { canonical, type JsonObject, printJson } from "@signalbox/shared/Json"
import { counted, startOf } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { OverBudget } from "../../Errors.js"
import { PromptTooLong } from "../../ModelError.js"
import { textOf } from "../resultText.js"
import { type Plan, promptOf } from "./Consultation.js"
import { estimate } from "./cost.js"
import { questionOf } from "./draft.js"
import type { Generated } from "./generate.js"

const method = "signalbox/consult"

export interface Sent {
  /** The answer, as the interceptors left it. */
  readonly text: string
  /** Absent when an interceptor or a person answered in the model's place. */
  readonly reply: Generated | undefined
}

/** The failures that a consultation acts on. Of any other, only the message goes on. */
type Handled = PromptTooLong | OverBudget

export const send = Effect.fnUntraced(function* (
  plan: Plan,
  askModel: Effect.Effect<Generated, { readonly message: string }, Call>
): Effect.fn.Return<Sent, Handled | McpError.McpError, Call> {
  const params = paramsOf(plan)
  // Only JSON crosses the pipeline, and rules may rewrite it. What really happened is kept here.
  let outcome: Either.Either<Generated, unknown> | undefined

  const run = Effect.fnUntraced(function* (approved: Mcp.Request) {
    const edited = BINDING.find((name) => canonical(approved.params[name]) !== canonical(params[name]))
    if (edited !== undefined) return yield* cannotEdit(edited)
    const replied = yield* Effect.either(askModel)
    outcome = replied
    if (Either.isLeft(replied)) return yield* McpError.internal(replied.left.message)
    const { cost, text, usage } = replied.right
    return { ...Mcp.textResult(text), usage, cost }
  })

  const call = yield* Call
  const result = yield* Effect.mapError(call.inner({ method, params }, { run }), (error) =>
    outcome !== undefined && Either.isLeft(outcome) ? retyped(outcome.left, error) : error
  )
  if (result.isError === true) return yield* McpError.blocked(textOf(result))
  return { text: textOf(result), reply: outcome && Either.getOrUndefined(outcome) }
})

/** What an edit would be meant to change. The other parameters only describe the consultation. */
const BINDING = ["model", "provider", "question", "files", "tools"]

/** The prompt is already built, so an edit could only make the message differ from what is sent. */
const cannotEdit = (name: string): McpError.McpError =>
  McpError.blocked(
    `A rule changed '${name}', but a ${method} message cannot be edited, so nothing was sent. Edit the tool call instead${name === "files" ? ", or leave those files out with a '!' entry in 'context'" : ""}.`
  )

/** The failure keeps its type, and takes the words that the rules left. A rule that refused it has the last word. */
const retyped = (failure: unknown, error: McpError.McpError): Handled | McpError.McpError => {
  const { code, message } = error
  if (code === McpError.Code.Blocked) return error
  if (failure instanceof PromptTooLong) return new PromptTooLong({ ...failure, message })
  if (failure instanceof OverBudget) return new OverBudget({ left: failure.left, message })
  return error
}

const MAX_QUESTION_CHARACTERS = 4000

/** The cut never falls within a word, because the half of a key would not be recognised and redacted. */
const bounded = (question: string): string => {
  if (question.length <= MAX_QUESTION_CHARACTERS) return question
  const start = startOf(question, MAX_QUESTION_CHARACTERS).replace(/(?<![!-~])[!-~]+$/, "")
  return `${start}\n[And ${counted(question.length - start.length, "more character")}]`
}

/** What a person needs most comes first, since lists of pauses show only the start. */
const paramsOf = ({ draft, request }: Plan): JsonObject => {
  // A rule on cost is a guard, so it hears of all the output that the call asks for.
  const { usage, cost } = estimate({ draft, request }, request.params.max_tokens)
  return {
    model: request.model.blueprint.id,
    // A run that is picked up again was approved and paid for when it was sent.
    ...(request.job?.checkpoint ? { cost: 0, resumed: true } : { cost: cost ?? 0 }),
    question: bounded(questionOf(request)),
    files: draft.files,
    tools: draft.tools.map(({ name }) => name),
    provider: request.model.adapter.provider,
    tokens: usage.inputTokens,
    priced: cost !== undefined,
    // So that an approval, or a recording, of one consultation never stands for another of the same size.
    digest: hash("sha256", printJson([promptOf(draft), request.params])).slice(0, 32)
  }
}
