/** Gemini and Anthropic may hand over a long reply in legs, each of which has to be asked for. */
import * as Effect from "effect/Effect"
import type { CallContext } from "../../Adapter.js"
import type { AdapterError } from "../../ModelError.js"
import type { Step } from "../../ToolLoop.js"
import * as Usage from "../../Usage.js"
import { list } from "./json.js"

/** After these, the reply is reported as cut off. */
export const MAX_LEGS = 10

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

const UNPAID = "The reply was not continued, because max_cost or the budget does not cover another request."

/**
 * Each leg is a request with its own price, so it is reserved and billed by itself. `ask` is given the reply so far, and
 * `outputLeft` says how much the next leg can write, if that is less than the first could.
 */
export const allLegs = Effect.fnUntraced(function* (
  context: CallContext,
  ask: (soFar: Leg | undefined) => Effect.Effect<Leg, AdapterError>,
  outputLeft?: (soFar: Leg) => number
): Effect.fn.Return<Step, AdapterError> {
  const askAndBill = (soFar?: Leg) => Effect.tap(ask(soFar), (leg) => context.billed(leg.usage, leg.message))
  let reply = yield* askAndBill()
  for (let legs = 1; reply.continuation !== undefined && legs < MAX_LEGS; legs++) {
    if (context.continuing !== undefined && !(yield* context.continuing(outputLeft?.(reply)))) {
      reply = { ...reply, notices: [...(reply.notices ?? []), UNPAID] }
      break
    }
    reply = join(reply, yield* askAndBill(reply))
  }
  const { continuation: _, ...step } = reply
  return { ...step, isBilled: true }
})
