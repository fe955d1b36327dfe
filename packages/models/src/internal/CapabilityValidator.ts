/** Refuses a parameter, or a value of it, that the chosen model does not support. */
import * as Effect from "effect/Effect"
import type { Blueprint } from "../Blueprint.js"
import { InvalidParameter } from "../Errors.js"
import type { Parameter } from "./routes.js"

/** A capability by the name that a route gives. */
export const capability = (model: Pick<Blueprint, "capabilities">, name: string): unknown =>
  Reflect.get(model.capabilities, name)

export const supports = (model: Blueprint, parameter: Parameter): boolean =>
  parameter.requires === undefined || capability(model, parameter.requires) === true

/** The capability that bounds a parameter. A reply that can be continued is not bound by one request's output. */
export const boundOf = (model: Pick<Blueprint, "capabilities">, { atMost }: Parameter): string | undefined =>
  atMost === "maxOutputTokens" && model.capabilities.maxContinuedTokens !== undefined ? "maxContinuedTokens" : atMost

/** Why the model does not take this value, or `undefined` when it does. */
export const refusal = (model: Blueprint, parameter: Parameter, value: unknown): string | undefined => {
  const refused = `Parameter '${parameter.name}' is not supported by model '${model.id}'`
  if (!supports(model, parameter)) return `${refused} because its '${parameter.requires}' is false`
  const allowed = parameter.oneOf === undefined ? undefined : capability(model, parameter.oneOf)
  if (Array.isArray(allowed) && !allowed.includes(value)) {
    return `${refused} with the value '${String(value)}' because its '${parameter.oneOf}' are ${allowed.join(", ")}`
  }
  const bound = boundOf(model, parameter)
  const most = bound === undefined ? undefined : capability(model, bound)
  if (typeof most === "number" && typeof value === "number" && value > most) {
    return `${refused} with the value ${value} because its '${bound}' is ${most}`
  }
  return undefined
}

/** `web_search: false` and `images: []` ask for nothing, so every model can honour them. */
export const asksForNothing = (value: unknown): boolean =>
  value === false || (Array.isArray(value) && value.length === 0)

/** The first parameter of these models that `args` uses, and that is not among `names`. */
export const usedBeyond = (
  names: ReadonlyArray<string>,
  models: ReadonlyArray<{ readonly parameters: ReadonlyArray<Parameter> }>,
  args: Readonly<Record<string, unknown>>
): Parameter | undefined =>
  models
    .flatMap(({ parameters }) => parameters)
    .find(({ name }) => !names.includes(name) && args[name] != null && !asksForNothing(args[name]))

const advice = (model: Blueprint, parameter: Parameter): string =>
  supports(model, parameter) ? "" : " Leave it out, or choose another model from list_models."

/** Names every refused parameter at once, so that one retry is enough. */
export const validate = (
  model: Blueprint,
  parameters: ReadonlyArray<Parameter>,
  values: Readonly<Record<string, unknown>>
): Effect.Effect<void, InvalidParameter> => {
  const refusals = parameters.flatMap((parameter) => {
    const value = values[parameter.name]
    const reason = value === undefined || asksForNothing(value) ? undefined : refusal(model, parameter, value)
    return reason === undefined ? [] : [`${reason}.${advice(model, parameter)}`]
  })
  return refusals.length === 0 ? Effect.void : new InvalidParameter({ message: refusals.join("\n") })
}
