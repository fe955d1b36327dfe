/**
 * A parameter is declared once. Its annotation says where the value goes and what the model must be able to do;
 * the published schema, both validators and the router derive from that.
 */
import * as Schema from "effect/Schema"
import type { Capabilities, NameOf } from "./Capabilities.js"
import { RouteId } from "./internal/routes.js"

/** `prompt` builds the question, `adapter` reaches `generate`, `session` picks the conversation. */
export type Destination = "prompt" | "adapter" | "session"

export interface Options<A, C> {
  readonly description: string
  /** Used when the caller gives no value, and only for a model that accepts it. */
  readonly default?: A
  /** Place in the published schema, lowest first. Parameters without one follow, as declared. */
  readonly order?: number
  /** The capability that must be true for the parameter to be given at all. */
  readonly requires?: NameOf<C, boolean>
  /** The capability that lists the values a model accepts. */
  readonly oneOf?: NameOf<C, ReadonlyArray<unknown>>
  /** The capability that holds the greatest value a model accepts. */
  readonly atMost?: NameOf<C, number>
}

/** Declares a field of a `Schema.Struct`. It is optional unless `required` is set. */
export interface Declare<C> {
  <S extends Schema.Schema.AnyNoContext>(
    schema: S,
    options: Options<S["Type"], C> & { readonly required: true }
  ): Schema.propertySignature<S>
  <S extends Schema.Schema.AnyNoContext>(schema: S, options: Options<S["Type"], C>): Schema.optional<S>
}

const declare = <C>(destination: Destination): Declare<C> =>
  ((schema: Schema.Schema.AnyNoContext, options: Options<unknown, C> & { readonly required?: true }) => {
    const required = options.required === true
    const annotations = { description: options.description, [RouteId]: { ...options, destination, required, schema } }
    return required
      ? Schema.propertySignature(schema).annotations(annotations)
      : Schema.optional(schema).annotations(annotations)
  }) as Declare<C>

/**
 * The three routes for an adapter with capabilities of its own. A name that `C` lacks does not compile.
 *
 * @example
 * import { Schema } from "effect"
 * import { Capabilities, Route } from "signalbox/models"
 *
 * const route = Route.forCapabilities<Capabilities.Capabilities & { supportsSeed: boolean }>()
 * const seed = route.adapter(Schema.Int, { description: "For repeatable answers", requires: "supportsSeed" })
 */
export const forCapabilities = <C extends Capabilities>(): Record<Destination, Declare<C>> => ({
  prompt: declare("prompt"),
  adapter: declare("adapter"),
  session: declare("session")
})

/**
 * A parameter whose value becomes part of the question.
 *
 * @example
 * import { Schema } from "effect"
 * import { Parameters, Route } from "signalbox/models"
 *
 * const parameters = Schema.Struct({
 *   ...Parameters.common,
 *   audience: Route.prompt(Schema.String, { description: "Who will read the answer" })
 * })
 */
export const prompt: Declare<Capabilities> = declare("prompt")
/**
 * A parameter whose value reaches `generate`, in `params`.
 *
 * @example
 * import { Schema } from "effect"
 * import { Parameters, Route } from "signalbox/models"
 *
 * const parameters = Schema.Struct({
 *   ...Parameters.common,
 *   seed: Route.adapter(Schema.Int, { description: "For repeatable answers", default: 42 })
 * })
 */
export const adapter: Declare<Capabilities> = declare("adapter")
/**
 * A parameter whose value reaches `generate` in `context.session`.
 *
 * @example
 * import { Schema } from "effect"
 * import { Parameters, Route } from "signalbox/models"
 *
 * const parameters = Schema.Struct({
 *   ...Parameters.common,
 *   thread: Route.session(Schema.String, { description: "The provider's own thread" })
 * })
 */
export const session: Declare<Capabilities> = declare("session")
