/** Sends each validated value where its route says, and fills in the defaults that the model accepts. */
import type { Blueprint } from "../Blueprint.js"
import type { Destination } from "../Route.js"
import { refusal } from "./CapabilityValidator.js"
import type { Parameter } from "./routes.js"

export type Routed = Readonly<Record<Destination, Readonly<Record<string, unknown>>>>

export const defaultOf = (model: Blueprint, parameter: Parameter): unknown => {
  const value = model.defaults?.[parameter.name] ?? parameter.default
  return refusal(model, parameter, value) === undefined ? value : undefined
}

export const route = (
  model: Blueprint,
  parameters: ReadonlyArray<Parameter>,
  values: Readonly<Record<string, unknown>>
): Routed => {
  const routed: Record<Destination, Record<string, unknown>> = { prompt: {}, adapter: {}, session: {} }
  for (const parameter of parameters) {
    const value = values[parameter.name] ?? defaultOf(model, parameter)
    if (value !== undefined && refusal(model, parameter, value) === undefined) {
      routed[parameter.destination][parameter.name] = value
    }
  }
  return routed
}
