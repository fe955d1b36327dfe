/** One model of one provider. Its `chat_with_*` tool is generated from this. */
import type * as Duration from "effect/Duration"
import type { Capabilities } from "./Capabilities.js"

/** US dollars per million tokens. */
export interface Price {
  readonly input: number
  readonly output: number
  /** For input read from the provider's cache. Default: the price of other input. */
  readonly cachedInput?: number | undefined
  /** For input written to the provider's cache. Default: the price of other input. */
  readonly cacheWrite?: number | undefined
  /** What a whole request costs instead, once its input is above so many tokens. */
  readonly long?: (Omit<Price, "long"> & { readonly above: number }) | undefined
}

export interface Blueprint<C extends Capabilities = Capabilities> {
  /** What callers pass as `model`. Unique across providers. */
  readonly id: string
  /** The name that the provider knows, when it is not `id`. */
  readonly apiName?: string | undefined
  /** A few words on what the model is good for. */
  readonly description: string
  readonly capabilities: C
  /** How long the model may work without calling a tool. Signalbox enforces it by interrupting `generate`. */
  readonly timeout: Duration.DurationInput
  readonly price?: Price | undefined
  /** Prices that replace `price`, each from its day (YYYY-MM-DD, in UTC) on. */
  readonly priceChanges?: ReadonlyArray<Price & { readonly from: string }> | undefined
  /** The day (YYYY-MM-DD) that the provider withdraws the model. Such a model is never chosen by default. */
  readonly shutdown?: string | undefined
  /** Values for adapter parameters, in place of the defaults of their routes. */
  readonly defaults?: Readonly<Record<string, unknown>> | undefined
}

/**
 * The name to send to the provider.
 *
 * @example
 * import { Adapter, Blueprint } from "signalbox/models"
 *
 * const bodyFor = ({ model }: Adapter.CallContext) => ({ model: Blueprint.apiName(model) })
 */
export const apiName = (blueprint: Blueprint): string => blueprint.apiName ?? blueprint.id
