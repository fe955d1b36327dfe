import * as Effect from "effect/Effect"
import type { CallContext, Prompt, Reply } from "../../Adapter.js"
import { apiName } from "../../Blueprint.js"
import type { Message } from "../../Message.js"
import type { AdapterError } from "../../ModelError.js"
import type { Common, ForAdapter } from "../../Parameters.js"
import type { ToolDefinition, ToolDispatcher } from "../../ToolDispatcher.js"
import * as ToolLoop from "../../ToolLoop.js"
import { addressedTo, citationsOf, type Speaker } from "./history.js"
import { withAcceptedNames } from "./toolArguments.js"

export type StandardParams = ForAdapter<typeof Common.Type>

/** All that one request to a provider is made from. */
export interface Question<P = StandardParams> extends Speaker {
  readonly system: string
  readonly messages: ReadonlyArray<Message>
  readonly params: P
  readonly tools: ReadonlyArray<ToolDefinition>
  readonly context: CallContext
}

/** The `generate` of an adapter, given how it asks its provider once. */
export const converse =
  <P>(provider: string, ask: (question: Question<P>) => Effect.Effect<ToolLoop.Step, AdapterError>) =>
  (prompt: Prompt, params: P, context: CallContext, given: ToolDispatcher): Effect.Effect<Reply, AdapterError> => {
    const dispatcher = withAcceptedNames(given)
    const speaker = { provider, model: apiName(context.model) }
    const fixed = { ...speaker, system: prompt.system, params, tools: dispatcher.tools, context }
    return ToolLoop.run(prompt, context, dispatcher, (messages) =>
      ask({ ...fixed, messages: addressedTo(speaker, messages) })
    ).pipe(
      Effect.map((reply) => ({
        ...reply,
        citations: citationsOf(reply.citations ?? []),
        notices: [...new Set(reply.notices)]
      }))
    )
  }

/** An empty list is left out of a request: several providers refuse one. */
export const unlessEmpty = <A>(items: ReadonlyArray<A>): ReadonlyArray<A> | undefined =>
  items.length > 0 ? items : undefined
