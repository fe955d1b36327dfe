/**
 * What a provider implements. It is a plain object: nothing is inherited.
 * `Catalogue.layerAdapter` turns one into a Layer, for the built-in providers and for users' own alike.
 *
 * Signalbox does the rest for every adapter: it validates parameters, loads files and images, enforces the time-out,
 * checks structured output, reports truncated, refused and empty replies, prices the usage and stores the turn.
 */
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import type * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { Blueprint } from "./Blueprint.js"
import type { Capabilities } from "./Capabilities.js"
import type { AssistantMessage, Citation, Message, ToolMessage } from "./Message.js"
import type { AdapterError, ProviderError } from "./ModelError.js"
import type { ForAdapter } from "./Parameters.js"
import type { ToolDispatcher } from "./ToolDispatcher.js"
import type { Usage } from "./Usage.js"

export interface Prompt {
  readonly system: string
  /** The history, then the new user message. Replay data of other providers is already removed. */
  readonly messages: ReadonlyArray<Message>
}

/** Lets a provider's background run outlive the process. */
export interface Background {
  /**
   * The id of a run that an earlier process started: wait for that one, and send nothing.
   * Its tool calls may have run already, so the dispatcher answers the first round with a note that says so.
   */
  readonly resume: string | undefined
  /** Call this as soon as the provider names a new run. */
  readonly started: (id: string) => Effect.Effect<void>
  /** Asked on interruption. True when the process is stopping and the job is not: the run is then left going. */
  readonly leaving?: (() => boolean) | undefined
}

export interface CallContext<C extends Capabilities = Capabilities> {
  readonly model: Blueprint<C>
  /** The same for every turn of a conversation, and reveals nothing about it. For providers' prompt caches. */
  readonly cacheKey: string
  /** The values of the parameters whose route is `session`. */
  readonly session?: Readonly<Record<string, unknown>> | undefined
  /** Tells the caller what is happening. Call it freely, per streamed chunk too: it is throttled. */
  readonly progress: (message: string) => Effect.Effect<void>
  /**
   * Counts one request's usage at once, so that it is known even if the turn then fails. `ToolLoop` calls it.
   * Give `Usage.zero` if the provider reports none: it is then estimated from the prompt and from `message`.
   */
  readonly billed: (usage: Usage, message?: AssistantMessage) => Effect.Effect<void>
  /** @internal Takes output as it streams in, so that a reply that is cut off can be estimated. */
  readonly received?: ((text: string) => void) | undefined
  /** @internal Takes the answer's own text as it streams in, for a person who is watching. */
  readonly written?: ((text: string) => void) | undefined
  /** @internal Run before a request that broke off is sent again: books the first, and reserves the second. */
  readonly resending?: Effect.Effect<void> | undefined
  /**
   * @internal Reserves a request that continues the one just billed, and that writes up to `outputTokens`. False if the
   * money does not cover it.
   */
  readonly continuing?: ((outputTokens?: number) => Effect.Effect<boolean>) | undefined
  /** Present when the consultation is stored as a job. */
  readonly background?: Background | undefined
}

/** `length`: cut off by a token limit. `refusal`: declined by the model or a filter. */
export type StopReason = "stop" | "length" | "refusal" | "other"

export interface Reply {
  /** The answer, or the wording of a refusal. May be empty. */
  readonly text: string
  readonly stopReason: StopReason
  /** The provider's own word for why it stopped, such as `SAFETY`. */
  readonly stopDetail?: string | undefined
  /** Over all the requests of this turn. */
  readonly usage: Usage
  /** What to add to the history: tool rounds, then the answer. Default: one assistant message holding `text`. */
  readonly messages?: ReadonlyArray<AssistantMessage | ToolMessage> | undefined
  readonly citations?: ReadonlyArray<Citation> | undefined
  /** Anything else that the caller should be told. */
  readonly notices?: ReadonlyArray<string> | undefined
}

/** What a provider takes in one request. Sizes are in characters of base64, and sides in pixels. */
export interface ImageLimits {
  readonly each?: number | undefined
  readonly together?: number | undefined
  readonly count?: number | undefined
  readonly side?: number | undefined
  /** The longest side once there are more than `above` images. */
  readonly sideOfMany?: { readonly above: number; readonly side: number } | undefined
}

export interface Adapter<P = unknown, C extends Capabilities = Capabilities> {
  /** Unique. It is the `provider` of `models.custom` and of replay data. */
  readonly provider: string
  /** A `Schema.Struct` of routed fields that includes `Parameters.base`. */
  readonly parameters: Schema.Schema.AnyNoContext
  /** What is assumed of a model that `models.custom` adds without `like`. */
  readonly capabilities: C
  /** The first one without a shutdown date is the provider's default. */
  readonly models: ReadonlyArray<Blueprint<C>>
  /** Asks the provider for more models. Run on first need, only when configured, and remembered for a while. */
  readonly discover?: Effect.Effect<ReadonlyArray<Blueprint<C>>, ProviderError> | undefined
  /** When the provider is not configured, how to enable it: `"set OPENAI_API_KEY"`. `generate` is then never called. */
  readonly missing?: string | undefined
  /** True when prompts stay on this machine. */
  readonly local?: boolean | undefined
  /** A call whose own images pass these is refused. Images of earlier turns give way to a note, oldest first. */
  readonly imageLimits?: ImageLimits | undefined
  /** @internal The names of the chat models that the provider has now, whether or not `models` knows them. */
  readonly listed?: Effect.Effect<ReadonlyArray<string>, ProviderError> | undefined
  /** @internal Finds out what a listing could only assume of a model, just before that model is consulted. */
  inspect?(model: Blueprint<C>): Effect.Effect<Blueprint<C>>
  /** @internal True when it uses the sign-in of the person who runs Signalbox. Nobody else may ask it. */
  readonly isPersonal?: boolean | undefined
  /** Rules that no single route can state. Returns why the parameters are refused, before anything is sent. */
  validate?(params: ForAdapter<P>, model: Blueprint<C>): string | undefined
  /** Stops a background run that no process is waiting for. */
  cancel?(run: string): Effect.Effect<void>
  /** Interruption must close the request. `params` holds only values that this model accepts, defaults included. */
  generate(
    prompt: Prompt,
    params: ForAdapter<P>,
    context: CallContext<C>,
    dispatcher: ToolDispatcher
  ): Effect.Effect<Reply, AdapterError>
}

/**
 * An adapter, with the types of `generate` inferred from `parameters` and `capabilities`.
 *
 * @example
 * import { Effect } from "effect"
 * import { Adapter, Capabilities, Parameters, Usage } from "signalbox/models"
 *
 * const capabilities = Capabilities.textOnly
 *
 * const oracle = Adapter.make({
 *   provider: "oracle",
 *   parameters: Parameters.Common,
 *   capabilities,
 *   models: [{ id: "oracle-1", description: "Always agrees", capabilities, timeout: "1m" }],
 *   generate: () => Effect.succeed({ text: "Yes.", stopReason: "stop", usage: Usage.zero })
 * })
 */
export const make = <P, I, C extends Capabilities>(
  adapter: Omit<Adapter<NoInfer<P>, C>, "parameters" | "models"> & {
    readonly parameters: Schema.Schema<P, I>
    readonly models: ReadonlyArray<Omit<Blueprint<C>, "timeout"> & { readonly timeout: TimeSpan.TimeSpan }>
  }
): Adapter<P, C> => ({
  ...adapter,
  models: adapter.models.map((model) => ({ ...model, timeout: TimeSpan.toInput(model.timeout) }))
})
