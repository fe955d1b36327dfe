/** The catalogue as rows, for the `list_models` tool and the `models` command. */
import * as Tool from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { today } from "../../Accounting.js"
import type { Price } from "../../Blueprint.js"
import { Catalogue, type Model } from "../../Catalogue.js"
import { supports } from "../CapabilityValidator.js"
import { toolNameOf } from "../toolNames.js"

export interface ModelRow {
  readonly id: string
  readonly provider: string
  readonly description: string
  readonly available: boolean
  readonly default: boolean
  /** Its own tool, when it has one. */
  readonly tool: string | undefined
  readonly contextWindow: number
  readonly maxOutputTokens: number
  /** The adapter parameters that it takes. */
  readonly parameters: ReadonlyArray<string>
  readonly reasoningEfforts: ReadonlyArray<string>
  readonly price: Price | undefined
  readonly shutdown: string | undefined
}

export interface ProviderRow {
  readonly provider: string
  readonly configured: boolean
  /** How to enable it, or why its models could not be listed. */
  readonly note: string | undefined
}

/** `1M`, `200k`. */
export const tokens = (count: number): string => {
  if (count >= 1e6) return `${Math.floor(count / 1e5) / 10}M`
  return count >= 1e4 ? `${Math.floor(count / 1e3)}k` : String(count)
}

const rowOf = ({ adapter, blueprint, parameters }: Model, featured: ReadonlyArray<Model>, usual?: Model): ModelRow => ({
  id: blueprint.id,
  provider: adapter.provider,
  description: blueprint.description,
  available: adapter.missing === undefined,
  default: usual?.blueprint.id === blueprint.id,
  tool: featured.filter((model) => model.blueprint.id === blueprint.id).map(toolNameOf)[0],
  contextWindow: blueprint.capabilities.contextWindow,
  maxOutputTokens: blueprint.capabilities.maxOutputTokens,
  parameters: parameters
    .filter((one) => one.destination === "adapter" && supports(blueprint, one))
    .map(({ name }) => name),
  reasoningEfforts: blueprint.capabilities.reasoningEfforts,
  price: blueprint.price,
  shutdown: blueprint.shutdown
})

export const rows: Effect.Effect<
  { models: ReadonlyArray<ModelRow>; providers: ReadonlyArray<ProviderRow> },
  never,
  Catalogue
> = Effect.gen(function* () {
  const catalogue = yield* Catalogue
  const providers = yield* catalogue.providers
  const featured = yield* catalogue.featured
  const usual = Option.getOrUndefined(yield* Effect.option(catalogue.resolve()))
  return {
    models: providers.flatMap(({ models }) => models.map((model) => rowOf(model, featured, usual))),
    providers: providers.map(({ adapter: { provider, missing }, problem }) => ({
      provider,
      configured: missing === undefined,
      note: missing ?? problem
    }))
  }
})

/** What to say about providers that cannot be used. */
export const remarks = (providers: ReadonlyArray<ProviderRow>): ReadonlyArray<string> =>
  providers.flatMap(({ provider, configured, note }) =>
    note === undefined ? [] : [configured ? `Could not list ${provider}: ${note}` : `To enable ${provider}, ${note}.`]
  )

/** A model past its date can still be named, since a provider may keep it longer. */
export const isShutDown = ({ shutdown }: ModelRow, day: string): boolean => shutdown !== undefined && shutdown <= day

const line = (row: ModelRow, day: string): string => {
  const parameters = row.parameters.map((name) =>
    name === "reasoning_effort" ? `${name} (${row.reasoningEfforts.join("|")})` : name
  )
  return [
    `${row.id} (${row.provider}${row.default ? ", default" : ""}): ${row.description.replace(/\.$/, "")}`,
    `${tokens(row.contextWindow)} context`,
    ...(row.price ? [`$${row.price.input} in, $${row.price.output} out per million tokens`] : []),
    ...(row.shutdown ? [`${isShutDown(row, day) ? "Shut down on" : "Shutdown date"} ${row.shutdown}`] : []),
    `Takes ${parameters.join(", ") || "no options"}`
  ].join(". ")
}

/** A router can offer hundreds of models, which would flood the caller's context. */
const MAX_LISTED = 60

export const listModels: Tool.Tool<Catalogue> = Tool.make({
  name: "list_models",
  description: "List the models that chat can ask, with limits, prices and parameters.",
  annotations: { readOnlyHint: true },
  parameters: Schema.Struct({
    search: Schema.optional(Schema.String).annotations({ description: "Part of an id or provider" })
  }),
  run: ({ search = "" }) =>
    Effect.zipWith(rows, today, ({ models: all, providers }, day) => {
      const found = all.filter(
        (row) => row.available && `${row.provider}/${row.id}`.toLowerCase().includes(search.toLowerCase())
      )
      const models = found.slice(0, MAX_LISTED)
      const omitted = found.length - models.length
      const text = [
        ...(found.length === 0
          ? [search === "" ? "No model is available." : "No available model matches."]
          : models.map((row) => line(row, day))),
        ...(omitted > 0 ? [`And ${omitted} more: narrow the list with 'search'.`] : []),
        ...remarks(providers)
      ].join("\n")
      return { ...Mcp.textResult(text), structuredContent: { models, providers, ...(omitted > 0 && { omitted }) } }
    })
})
