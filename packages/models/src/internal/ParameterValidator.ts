/** Checks names, types and required fields against an adapter's Schema, in the same words as any local tool. */
import { decodeJson, decodeJsonStrings, explain, strictly } from "@signalbox/core/SchemaJson"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import type { Model } from "../Catalogue.js"
import { InvalidParameter } from "../Errors.js"
import { refusal, supports } from "./CapabilityValidator.js"
import { inputSchema } from "./publish.js"

/**
 * A model's tool does not publish what the model lacks, so nothing has decoded such an argument from a JSON string.
 * Doing it here gets the caller the real reason, rather than a type error.
 */
const withUnpublishedDecoded = ({ blueprint, parameters }: Model, args: JsonObject): JsonObject => {
  const lacking = parameters.filter((parameter) => parameter.name in args && !supports(blueprint, parameter))
  return objectOrEmpty(decodeJsonStrings({ arguments: args }, inputSchema(lacking)).arguments)
}

/** A word that no model takes is best answered with the words that this one does. */
const wrongChoice = ({ blueprint, parameters }: Model, args: JsonObject): string | undefined => {
  const wrong = parameters.find(
    ({ name, oneOf, schema }) =>
      oneOf !== undefined && typeof args[name] === "string" && !ParseResult.is(schema)(args[name])
  )
  const reason = wrong && refusal(blueprint, wrong, String(args[wrong.name]).slice(0, 200))
  return reason && `${reason}.`
}

/** `published` has the names to suggest for a misspelt one. Some clients send null for "not given". */
export const validate = (
  model: Model,
  args: JsonObject,
  published: ReadonlyArray<string>
): Effect.Effect<JsonObject, InvalidParameter> => {
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
  const decode = decodeJson(model.adapter.parameters, strictly)
  return Effect.mapError(
    decode(withUnpublishedDecoded(model, given)),
    (issue) => new InvalidParameter({ message: wrongChoice(model, given) ?? explain(issue, published) })
  )
}
