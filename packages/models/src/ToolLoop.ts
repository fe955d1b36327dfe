/** The loop that every adapter needs: ask the model, run the tools that it calls, and ask again. */
import * as Effect from "effect/Effect"
import type { CallContext, Prompt, Reply } from "./Adapter.js"
import type { AssistantMessage, Citation, Message, ToolMessage } from "./Message.js"
import type { AdapterError } from "./ModelError.js"
import type { ToolDispatcher } from "./ToolDispatcher.js"
import * as Usage from "./Usage.js"

/** The outcome of one request to the provider. */
export interface Step extends Omit<Reply, "text" | "messages"> {
  readonly message: AssistantMessage
  /** @internal The step took several requests, and has billed each by itself. */
  readonly isBilled?: boolean | undefined
}

/**
 * Calls `request` with the messages so far until the model stops calling tools.
 *
 * @example
 * import { Effect } from "effect"
 * import { Adapter, Message, ToolLoop } from "signalbox/models"
 *
 * // One request to the provider.
 * declare const complete: (system: string, messages: ReadonlyArray<Message.Message>) => Effect.Effect<ToolLoop.Step>
 *
 * const generate: Adapter.Adapter["generate"] = (prompt, _params, context, dispatcher) =>
 *   ToolLoop.run(prompt, context, dispatcher, (messages) => complete(prompt.system, messages))
 */
export const run = <R>(
  prompt: Prompt,
  context: Pick<CallContext, "progress" | "billed">,
  dispatcher: ToolDispatcher,
  request: (messages: ReadonlyArray<Message>) => Effect.Effect<Step, AdapterError, R>
): Effect.Effect<Reply, AdapterError, R> =>
  Effect.gen(function* () {
    const messages: Array<AssistantMessage | ToolMessage> = []
    const citations: Array<Citation> = []
    const notices: Array<string> = []
    let usage = Usage.zero
    while (true) {
      const { message, isBilled, ...step } = yield* request([...prompt.messages, ...messages])
      if (!isBilled) yield* context.billed(step.usage, message)
      usage = Usage.add(usage, step.usage)
      citations.push(...(step.citations ?? []))
      notices.push(...(step.notices ?? []))
      if (message.toolCalls.length === 0 || step.stopReason !== "stop") {
        // The calls of a reply that was cut off are not run, and no provider accepts unanswered calls in a history.
        messages.push(
          message.toolCalls.length === 0 ? message : { role: "assistant", text: message.text, toolCalls: [] }
        )
        return { ...step, text: message.text, usage, messages, citations, notices }
      }
      yield* context.progress(`Calling ${message.toolCalls.map((call) => call.name).join(", ")}`)
      messages.push(message, { role: "tool", results: yield* dispatcher.executeBatch(message.toolCalls) })
    }
  })
