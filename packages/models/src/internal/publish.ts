/** The input schemas of the chat tools, derived from the routes. */
import { toJsonSchema } from "@signalbox/core/SchemaJson"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Schema from "effect/Schema"
import type { Blueprint } from "../Blueprint.js"
import { boundOf, capability } from "./CapabilityValidator.js"
import { defaultOf } from "./ParameterRouter.js"
import type { Parameter } from "./routes.js"

const written = ({ schema }: Parameter): JsonObject => toJsonSchema(Schema.Struct({ value: schema }))

/** What the references of recursive parameters point to. */
const definitionsOf = (parameters: ReadonlyArray<Parameter>): JsonObject => {
  const all = parameters.flatMap((parameter) => Object.entries(objectOrEmpty(written(parameter).$defs)))
  return all.length === 0 ? {} : { $defs: Object.fromEntries(all) }
}

/** Agents pay for every byte in each request, so limits that no sane call meets are enforced but not published. */
const shapeOf = (parameter: Parameter): JsonObject => {
  const { value } = objectOrEmpty(written(parameter).properties)
  const {
    title: _title,
    description: _description,
    pattern: _pattern,
    maxItems: _maxItems,
    ...shape
  } = objectOrEmpty(value)
  const isAnyObject = shape.type === "object" && Object.keys(objectOrEmpty(shape.properties)).length === 0
  return isAnyObject ? { type: "object" } : shape
}

const narrowed = (parameter: Parameter, model: Blueprint): JsonObject => {
  const usual = defaultOf(model, parameter)
  const bound = boundOf(model, parameter)
  return {
    ...(parameter.oneOf !== undefined && { enum: capability(model, parameter.oneOf) }),
    ...(bound !== undefined && { maximum: capability(model, bound) }),
    // In words, because some providers refuse a tool whose schema has a `default`.
    ...(usual !== undefined && { description: `${parameter.description}. Default: ${JSON.stringify(usual)}` })
  }
}

/** Their names say as much as their descriptions, which the tool of each model would repeat. */
const SELF_EVIDENT = ["instructions", "output_format", "temperature", "structured_output_schema", "web_search"]

const described = ({ description, name }: Parameter, model: Blueprint | undefined): JsonObject =>
  model !== undefined && SELF_EVIDENT.includes(name) ? {} : { description }

/** With a model, each parameter offers only the values that the model takes. */
export const inputSchema = (parameters: ReadonlyArray<Parameter>, model?: Blueprint): JsonObject => ({
  type: "object",
  properties: Object.fromEntries(
    parameters.map((parameter) => [
      parameter.name,
      { ...shapeOf(parameter), ...described(parameter, model), ...(model && narrowed(parameter, model)) }
    ])
  ),
  required: parameters.filter(({ required }) => required).map(({ name }) => name),
  ...definitionsOf(parameters)
})
