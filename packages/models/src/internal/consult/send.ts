/** Sends a consultation through the pipeline as `signalbox/consult`, now that its files and cost are known. */
import { createHash } from "node:crypto"
import { Call } from "@signalbox/core/Call"
import { canonical, type JsonObject, printJson } from "@signalbox/protocol/internal/Json"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import { textOf } from "../resultText.js"
import { counted, startOf } from "../text.js"
import { type Draft, promptOf, type Request } from "./Consultation.js"
import { questionOf } from "./draft.js"
import { estimate } from "./estimate.js"
import type { Generated } from "./generate.js"

const method = "signalbox/consult"

export interface Sent {
  /** The answer, as the interceptors left it. */
  readonly text: string
  /** Absent when an interceptor or a person answered in the model's place. */
  readonly reply: Generated | undefined
}

const MAX_QUESTION_CHARACTERS = 4000

/** The cut never falls within a word, because the half of a key would not be recognised and redacted. */
const bounded = (question: string): string => {
  if (question.length <= MAX_QUESTION_CHARACTERS) return question
  const start = startOf(question, MAX_QUESTION_CHARACTERS).replace(/(?<![!-~])[!-~]+$/, "")
  return `${start}\n[And ${counted(question.length - start.length, "more character")}]`
}

/** What a person needs most comes first, since lists of pauses show only the start. */
const paramsOf = (request: Request, draft: Draft): JsonObject => {
  const { usage, cost } = estimate(request, draft)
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
    digest: createHash("sha256")
      .update(printJson([promptOf(draft), request.params]))
      .digest("hex")
      .slice(0, 32)
  }
}

/** The prompt is already built, so an edit could only make the message differ from what is sent. */
const edited = McpError.blocked(
  `A ${method} message cannot be edited, so nothing was sent. Edit the tool call instead.`
)

export const send = Effect.fnUntraced(function* <E extends { readonly message: string }>(
  request: Request,
  draft: Draft,
  work: Effect.Effect<Generated, E, Call>
): Effect.fn.Return<Sent, E | McpError.McpError, Call> {
  const params = paramsOf(request, draft)
  // Only JSON crosses the pipeline, so the typed outcome waits here.
  const outcome: { reply?: Generated; failure?: E } = {}
  const run = (approved: Mcp.Request) =>
    canonical(approved.params) !== canonical(params)
      ? Effect.fail(edited)
      : Effect.mapBoth(work, {
          onFailure: (failure) => {
            outcome.failure = failure
            return McpError.internal(failure.message)
          },
          onSuccess: (reply) => {
            outcome.reply = reply
            return { ...Mcp.textResult(reply.text), usage: reply.usage, cost: reply.cost }
          }
        })
  const result = yield* Effect.mapError((yield* Call).inner({ method, params }, { run }), (error) =>
    outcome.failure?.message === error.message ? outcome.failure : error
  )
  if (result.isError === true) return yield* McpError.blocked(textOf(result))
  return { text: textOf(result), reply: outcome.reply }
})
