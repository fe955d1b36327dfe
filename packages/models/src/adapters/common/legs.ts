/** Gemini and Anthropic may hand over a long reply in legs, each of which has to be asked for. */
import * as Effect from "effect/Effect"
import type { CallContext } from "../../Adapter.js"
import type { AdapterError } from "../../ModelError.js"
import type { Step } from "../../ToolLoop.js"
import * as Usage from "../../Usage.js"
import { list } from "./json.js"

/** After these, the reply is reported as cut off. */
const MAX_LEGS = 10

export interface Leg extends Step {
  /** Present when the provider has more to say. */
  readonly continuation?: string | undefined
}

const join = (first: Leg, next: Leg): Leg => ({
  ...next,
  message: {
    role: "assistant",
    text: first.message.text + next.message.text,
    toolCalls: [...first.message.toolCalls, ...next.message.toolCalls],
    replay: next.message.replay && {
      ...next.message.replay,
      data: [...list(first.message.replay?.data), ...list(next.message.replay.data)]
    }
  },
  usage: Usage.add(first.usage, next.usage),
  citations: [...(first.citations ?? []), ...(next.citations ?? [])],
  notices: [...(first.notices ?? []), ...(next.notices ?? [])]
})

/** `ask` is given the reply so far. */
export const allLegs = (
  context: CallContext,
  ask: (soFar: Leg | undefined) => Effect.Effect<Leg, AdapterError>
): Effect.Effect<Step, AdapterError> =>
  Effect.gen(function* () {
    let reply = yield* ask(undefined)
    for (let legs = 1; reply.continuation !== undefined && legs < MAX_LEGS; legs++) {
      const { usage } = reply
      reply = join(reply, yield* Effect.onError(ask(reply), () => context.billed(usage)))
    }
    const { continuation: _, ...step } = reply
    return step
  })
