/** Checks a `structured_output_schema` before anything is paid for, and the answer against it afterwards. */
import { runInNewContext } from "node:vm"
import type * as JsonSchema from "@cfworker/json-schema"
import { messageOf } from "@signalbox/shared/Errors"
import { isDeeperThan, type JsonObject, parseJson, rounded } from "@signalbox/shared/Json"
import { jsonTypes } from "@signalbox/shared/JsonSchema"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { InvalidParameter } from "../../Errors.js"

/** The parsed answer, or what is wrong with it. */
export type Check = (text: string) => Either.Either<unknown, string>

const MAX_DEPTH = 64
const MAX_CHARACTERS = 100_000
const MAX_CHECK_MILLIS = 1000

/** The validator finds these faults only when a value reaches them, which would be after the model has answered. */
const assertSound = (parts: Record<string, JsonSchema.Schema | boolean>): void => {
  for (const part of Object.values(parts)) {
    if (typeof part === "boolean") continue
    if (part.__absolute_ref__ !== undefined && !(part.__absolute_ref__ in parts)) {
      throw new Error(`the $ref '${part.$ref}' points to nothing in the schema`)
    }
    const unknown = [part.type ?? []].flat().find((type) => !jsonTypes.has(type))
    if (unknown !== undefined)
      throw new Error(`${JSON.stringify(unknown)} is not a type; use ${[...jsonTypes].join(", ")}`)
    if (![part.required, part.enum].every((list) => Array.isArray(list ?? []))) {
      throw new Error("'required' and 'enum' must be arrays")
    }
    for (const pattern of [part.pattern ?? "", ...Object.keys(part.patternProperties ?? {})]) new RegExp(pattern, "u")
  }
}

/** Models without constrained decoding tend to put their JSON in a code fence. */
const unfenced = (text: string): string => /^```(?:json)?\s*\n([\s\S]*)\n```$/.exec(text.trim())?.[1] ?? text

const checkWith =
  (validator: JsonSchema.Validator): Check =>
  (text) =>
    Either.gen(function* () {
      const value: unknown = yield* Either.try({ try: () => parseJson(unfenced(text)), catch: () => "it is not JSON" })
      // The caller's patterns are ordinary regular expressions, and only a script's time-out can stop one.
      const validate = () => validator.validate(rounded(value))
      const { errors } = yield* Either.try({
        try: (): JsonSchema.ValidationResult =>
          runInNewContext("validate()", { validate }, { timeout: MAX_CHECK_MILLIS }),
        catch: (error) => `it could not be checked (${messageOf(error)})`
      })
      const deepest = errors.at(-1)
      return deepest === undefined ? value : yield* Either.left(`at ${deepest.instanceLocation}: ${deepest.error}`)
    })

export const compile = (schema: JsonObject): Effect.Effect<Check, InvalidParameter> =>
  Effect.tryPromise({
    try: async () => {
      if (isDeeperThan(schema, MAX_DEPTH)) throw new Error(`it nests more than ${MAX_DEPTH} deep`)
      if (JSON.stringify(schema).length > MAX_CHARACTERS) throw new Error(`it has over ${MAX_CHARACTERS} characters`)
      const { Validator, dereference } = await import("@cfworker/json-schema")
      // The library writes into the schema that it is given.
      const own = structuredClone(rounded(schema))
      assertSound(dereference(own))
      return checkWith(new Validator(own, "2020-12"))
    },
    catch: (error) =>
      new InvalidParameter({
        message: `Parameter 'structured_output_schema' is not a usable JSON Schema: ${messageOf(error)}.`
      })
  })
