/** Runs the tool calls of a consulted model. One dispatcher serves one consultation. */

import { logCrash } from "@signalbox/core/CrashLog"
import { isObject } from "@signalbox/shared/Json"
import { startOf } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { wellFormed } from "./internal/text.js"
import type { ToolCall, ToolResult } from "./Message.js"
import { TooManyRounds } from "./ModelError.js"

export interface ToolDefinition {
  /** Matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`, which every provider accepts. */
  readonly name: string
  readonly description: string
  /** Any JSON Schema with an object root. The adapter fits it to its provider's subset. */
  readonly inputSchema: Readonly<Record<string, unknown>>
}

export interface ToolDispatcher {
  /** What to offer the model. Often empty. */
  readonly tools: ReadonlyArray<ToolDefinition>
  /** One call, which counts as a round. A tool's failure is a result with `isError`, for the model to read. */
  readonly execute: (call: ToolCall) => Effect.Effect<ToolResult, TooManyRounds>
  /** One round: the calls run in parallel, and the results keep their order. */
  readonly executeBatch: (calls: ReadonlyArray<ToolCall>) => Effect.Effect<ReadonlyArray<ToolResult>, TooManyRounds>
}

/** A tool that can be offered to a model. */
export interface ModelTool extends ToolDefinition {
  readonly run: (args: Record<string, unknown>) => Effect.Effect<string, { readonly message: string }>
}

export interface Limits {
  /** Default 20. */
  readonly maxRounds?: number | undefined
  /** Calls that run at once. Default 8. */
  readonly concurrency?: number | undefined
}

const MAX_RESULT_CHARACTERS = 200_000

const capped = (text: string): string =>
  text.length <= MAX_RESULT_CHARACTERS
    ? text
    : `${startOf(text, MAX_RESULT_CHARACTERS)}\n[Cut after ${MAX_RESULT_CHARACTERS} of ${text.length} characters. Ask for less.]`

const attempt = (tools: ReadonlyArray<ModelTool>, call: ToolCall): ReturnType<ModelTool["run"]> => {
  const tool = tools.find(({ name }) => name === call.name)
  if (tool === undefined) {
    const offered = tools.map(({ name }) => name).join(", ") || "none"
    return Effect.fail({ message: `There is no tool named '${call.name}'. Available: ${offered}.` })
  }
  const args = call.arguments ?? {}
  return isObject(args)
    ? Effect.suspend(() => tool.run(args))
    : Effect.fail({ message: "The arguments must be one JSON object." })
}

const answer = (tools: ReadonlyArray<ModelTool>, call: ToolCall): Effect.Effect<ToolResult> =>
  attempt(tools, call).pipe(
    Effect.catchAllDefect((defect) =>
      Effect.zipRight(
        logCrash(`Tool '${call.name}' crashed`, defect),
        Effect.fail({ message: `Tool '${call.name}' failed unexpectedly.` })
      )
    ),
    Effect.match({
      onFailure: ({ message }) => ({
        callId: call.id,
        name: call.name,
        text: wellFormed(capped(message)),
        isError: true
      }),
      onSuccess: (text) => ({ callId: call.id, name: call.name, text: wellFormed(capped(text)), isError: false })
    })
  )

/**
 * A dispatcher for these tools, as for testing an adapter's `generate`.
 *
 * @example
 * import { Effect } from "effect"
 * import { ToolDispatcher } from "signalbox/models"
 *
 * const dispatcher = ToolDispatcher.make(
 *   [{ name: "now", description: "The time", inputSchema: { type: "object" }, run: () => Effect.succeed("12:00") }],
 *   { maxRounds: 3 }
 * )
 */
export const make = (tools: ReadonlyArray<ModelTool>, limits: Limits = {}): Effect.Effect<ToolDispatcher> =>
  Effect.map(Effect.makeSemaphore(limits.concurrency ?? 8), (permits) => {
    const limit = limits.maxRounds ?? 20
    let rounds = 0
    const nextRound = Effect.suspend(() => (++rounds > limit ? new TooManyRounds({ limit }) : Effect.void))
    const run = (call: ToolCall) => permits.withPermits(1)(answer(tools, call))
    return {
      tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
      execute: (call) => Effect.zipRight(nextRound, run(call)),
      executeBatch: (calls) => Effect.zipRight(nextRound, Effect.forEach(calls, run, { concurrency: "unbounded" }))
    }
  })
