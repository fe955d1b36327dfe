/** Ways to step in around the rounds of tool calls that an adapter runs. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { ToolCall, ToolResult } from "../../Message.js"
import type { ToolDispatcher } from "../../ToolDispatcher.js"

type Round = ReturnType<ToolDispatcher["executeBatch"]>

/** Passes each round through `wrap`. A single call is a round of one. */
export const around = (
  dispatcher: ToolDispatcher,
  wrap: (round: Round, calls: ReadonlyArray<ToolCall>) => Round
): ToolDispatcher => {
  const executeBatch = (calls: ReadonlyArray<ToolCall>) =>
    Effect.suspend(() => wrap(dispatcher.executeBatch(calls), calls))
  return {
    tools: dispatcher.tools,
    executeBatch,
    execute: (call) => Effect.map(executeBatch([call]), ([result]) => result as ToolResult)
  }
}

/**
 * The results of a round lead to one more request, so they reach the adapter only if `gate` lets them.
 * An adapter cannot fail with the gate's error, which therefore overtakes it.
 */
export const gated = <A, E, E2>(
  dispatcher: ToolDispatcher,
  gate: (results: ReadonlyArray<ToolResult>) => Effect.Effect<void, E2>,
  generate: (dispatcher: ToolDispatcher) => Effect.Effect<A, E>
): Effect.Effect<A, E | E2> =>
  Effect.flatMap(Deferred.make<never, E2>(), (refused) => {
    const pass = (results: ReadonlyArray<ToolResult>) =>
      Effect.catchAll(gate(results), (error) => Effect.zipRight(Deferred.fail(refused, error), Effect.never))
    return Effect.raceFirst(generate(around(dispatcher, Effect.tap(pass))), Deferred.await(refused))
  })
