/** What is wrong with an adapter's declarations, found when it is registered rather than when a model is asked. */
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Duration from "effect/Duration"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Adapter } from "../Adapter.js"
import type { Blueprint, Price } from "../Blueprint.js"
import * as Capabilities from "../Capabilities.js"
import * as Parameters from "../Parameters.js"
import { capability, refusal } from "./CapabilityValidator.js"
import { isUnlisted, type Parameter, parametersOf, unrouted } from "./routes.js"

const unless = (holds: boolean, problem: string): ReadonlyArray<string> => (holds ? [] : [problem])

const isText = (value: unknown): boolean => typeof value === "string" && value.trim() !== ""

/** A rate that is not a number would make every total of the ledger one too. */
const isPrice = ({ input, output, cachedInput = 0, cacheWrite = 0, long }: Price): boolean =>
  [input, output, cachedInput, cacheWrite].every((rate) => Number.isFinite(rate) && rate >= 0) &&
  (long === undefined || isPrice(long))

const fieldProblems = (model: Blueprint): ReadonlyArray<string> => [
  ...unless(isText(model.id), "it needs an id"),
  ...unless(isText(model.description), "it needs a description"),
  ...unless(
    Option.exists(Duration.decodeUnknown(model.timeout), Duration.greaterThan(0)),
    "it needs a timeout above zero"
  ),
  ...unless(
    model.shutdown === undefined || /^\d{4}-\d\d-\d\d$/.test(model.shutdown),
    "its shutdown must be YYYY-MM-DD"
  ),
  ...unless(
    model.price === undefined || isPrice(model.price),
    "its price needs input and output, and no rate below zero"
  ),
  ...unless(
    (model.priceChanges ?? []).every((change) => isPrice(change) && /^\d{4}-\d\d-\d\d$/.test(change.from)),
    "each of its priceChanges needs input, output, and a day (YYYY-MM-DD) as from"
  )
]

const capabilityProblems = (model: Blueprint): ReadonlyArray<string> => {
  const absent = Object.entries(Capabilities.textOnly)
    .filter(([name, example]) => typeof capability(model, name) !== typeof example)
    .map(([name]) => `it needs the capability '${name}'`)
  if (absent.length > 0) return absent
  const { contextWindow, maxOutputTokens, reasoningEfforts, supportsReasoningEffort } = model.capabilities
  return [
    ...unless(maxOutputTokens > 0, "its maxOutputTokens must be above zero"),
    ...unless(maxOutputTokens <= contextWindow, "its maxOutputTokens exceeds its contextWindow"),
    ...unless(
      supportsReasoningEffort === reasoningEfforts.length > 0,
      "it must list reasoningEfforts exactly when supportsReasoningEffort is true"
    )
  ]
}

const routeProblems = (model: Blueprint, parameter: Parameter): ReadonlyArray<string> =>
  [parameter.requires, parameter.oneOf, parameter.atMost]
    .filter((name) => name !== undefined && capability(model, name) === undefined)
    .map((name) => `it does not state '${name}', which parameter '${parameter.name}' needs`)

const defaultProblems = (model: Blueprint, parameters: ReadonlyArray<Parameter>): ReadonlyArray<string> =>
  Object.entries(model.defaults ?? {}).flatMap(([name, value]) => {
    const parameter = parameters.find((candidate) => candidate.name === name)
    const names = parameters.map((candidate) => candidate.name)
    if (parameter === undefined)
      return [`it has a default for '${name}', which is no parameter.${didYouMean(name, names)}`]
    if (!Schema.is(parameter.schema)(value)) return [`its default for '${name}' is not a valid value`]
    const refused = refusal(model, parameter, value)
    return unless(refused === undefined, `it has a default that it would refuse: ${refused}`)
  })

export const modelProblems = (model: Blueprint, parameters: ReadonlyArray<Parameter>): ReadonlyArray<string> =>
  [
    ...fieldProblems(model),
    ...(typeof model.capabilities === "object"
      ? [
          ...capabilityProblems(model),
          ...parameters.flatMap((parameter) => routeProblems(model, parameter)),
          ...defaultProblems(model, parameters)
        ]
      : ["it needs capabilities"])
  ].map((problem) => `Model '${model.id}': ${problem}`)

export const adapterProblems = (adapter: Adapter): ReadonlyArray<string> => {
  const parameters = parametersOf(adapter.parameters)
  const has = (name: string) => parameters.some((parameter) => parameter.name === name)
  return [
    ...unless(isText(adapter.provider), "It needs a provider name"),
    ...unless(typeof adapter.generate === "function", "It needs a generate function"),
    ...unless(
      Object.keys(Parameters.base).every((name) => has(name) || isUnlisted(name)),
      "Its parameters must include Parameters.base"
    ),
    ...unless(!has("model"), "The parameter name 'model' is reserved"),
    ...unrouted(adapter.parameters).map((name) => `Parameter '${name}' has no route: declare it with Route`),
    ...parameters.flatMap(({ name, schema, default: value }) =>
      unless(value === undefined || Schema.is(schema)(value), `The default of parameter '${name}' is not a valid value`)
    )
  ]
}
