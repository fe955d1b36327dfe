/** An adapter that answers from a script and remembers what it was asked. It contacts nothing. */
import * as Adapter from "@signalbox/models/Adapter"
import type { Blueprint } from "@signalbox/models/Blueprint"
import * as Capabilities from "@signalbox/models/Capabilities"
import * as Catalogue from "@signalbox/models/Catalogue"
import type { Citation, Message } from "@signalbox/models/Message"
import { type AdapterError, type InvalidBlueprint, ProviderError } from "@signalbox/models/ModelError"
import * as Parameters from "@signalbox/models/Parameters"
import type { ToolDefinition } from "@signalbox/models/ToolDispatcher"
import * as ToolLoop from "@signalbox/models/ToolLoop"
import * as Usage from "@signalbox/models/Usage"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"

/** One request to the pretended provider. A turn with tool calls makes several. */
export interface Request {
  readonly model: string
  readonly system: string
  readonly messages: ReadonlyArray<Message>
  readonly params: Parameters.ForAdapter<typeof Parameters.Common.Type>
  readonly tools: ReadonlyArray<ToolDefinition>
}

/** The text of an answer, or more. With `toolCalls`, they are run and the next reply is asked for. */
export type Reply =
  | string
  | {
      readonly text?: string
      readonly toolCalls?: ReadonlyArray<{ readonly name: string; readonly arguments?: unknown }>
      readonly stopReason?: Adapter.StopReason
      readonly citations?: ReadonlyArray<Citation>
      /** Default: 100 tokens in and 10 out. */
      readonly usage?: Partial<Usage.Usage>
    }

export interface Options {
  /** Default: `mock`. */
  readonly provider?: string
  /** Default: one model with the provider's name. Make others with `model`. */
  readonly models?: ReadonlyArray<Blueprint>
  /** Replies in order, after which requests fail; or a function. Default: echo the question. */
  readonly replies?: ReadonlyArray<Reply> | ((request: Request) => Reply | Effect.Effect<Reply, AdapterError>)
}

export interface MockAdapter {
  readonly adapter: Adapter.Adapter
  /** Every request so far, oldest first. */
  readonly requests: ReadonlyArray<Request>
  readonly layer: Layer.Layer<never, InvalidBlueprint, Catalogue.Catalogue>
}

const everything: Capabilities.Capabilities = {
  contextWindow: 200_000,
  maxOutputTokens: 16_000,
  ...Capabilities.reasoning("low", "medium", "high"),
  supportsTemperature: true,
  supportsMaxTokens: true,
  supportsImages: true,
  supportsStructuredOutput: true,
  supportsWebSearch: true,
  supportsTools: true
}

/**
 * A model that can do everything but what `capabilities` takes away.
 *
 * @example
 * import { MockAdapter } from "signalbox/testing"
 *
 * const mock = MockAdapter.make({ models: [MockAdapter.model("small", { contextWindow: 4096, maxOutputTokens: 512 })] })
 */
export const model = (id: string, capabilities: Partial<Capabilities.Capabilities> = {}): Blueprint => ({
  id,
  description: "A mock model",
  capabilities: { ...everything, ...capabilities },
  timeout: "10 minutes",
  price: { input: 1, output: 10 }
})

const echo = ({ messages }: Request): string => {
  const question = messages
    .findLast((message) => message.role === "user")
    ?.parts.findLast((part) => part.type === "text")
  return `You asked: ${question?.text}`
}

const toStep = (reply: Reply, provider: string, request: Request): ToolLoop.Step => {
  const {
    text = "",
    toolCalls = [],
    stopReason = "stop",
    citations,
    usage
  } = typeof reply === "string" ? ({ text: reply } as Exclude<Reply, string>) : reply
  const position = request.messages.length
  return {
    message: {
      role: "assistant",
      text,
      toolCalls: toolCalls.map((call, index) => ({ id: `call_${position}_${index}`, arguments: {}, ...call })),
      replay: { provider, model: request.model, data: { position } }
    },
    stopReason,
    citations,
    usage: { ...Usage.zero, inputTokens: 100, outputTokens: 10, ...usage }
  }
}

/**
 * An adapter with a script. Its `layer` adds it to the Catalogue.
 *
 * @example
 * import { Signalbox } from "signalbox"
 * import { MockAdapter } from "signalbox/testing"
 *
 * const mock = MockAdapter.make({ replies: ["Looks right to me."] })
 * const server = Signalbox.layer({ models: { default: "mock" } }, { adapters: mock.layer })
 */
export const make = ({ provider = "mock", models = [model(provider)], replies = echo }: Options = {}): MockAdapter => {
  const requests: Array<Request> = []
  const answer = (request: Request): Effect.Effect<Reply, AdapterError> => {
    const count = requests.push(request)
    const reply = typeof replies === "function" ? replies(request) : replies[count - 1]
    if (reply !== undefined) return Effect.isEffect(reply) ? reply : Effect.succeed(reply)
    return new ProviderError({
      provider,
      reason: "Unavailable",
      message: `The mock has no reply for request ${count}.`
    })
  }
  const adapter = Adapter.make({
    provider,
    parameters: Parameters.Common,
    capabilities: everything,
    models,
    local: true,
    generate: (prompt, params, context, dispatcher) =>
      ToolLoop.run(prompt, context, dispatcher, (messages) => {
        const request = { model: context.model.id, system: prompt.system, messages, params, tools: dispatcher.tools }
        return Effect.map(answer(request), (reply) => toStep(reply, provider, request))
      })
  })
  return { adapter, requests, layer: Catalogue.layerAdapter(Effect.succeed(adapter)) }
}
