/** The official clients throw away a result that does not fit its tool's `outputSchema`. This keeps edited ones valid. */
import type * as JsonSchema from "@cfworker/json-schema"
import type * as Mcp from "@signalbox/protocol/Mcp"
import {
  embeddedJson,
  isObject,
  type JsonObject,
  keepSpelling,
  objectOrEmpty,
  printJson,
  rounded
} from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Message } from "../pipeline/Message.js"
import { blocksOf, hasJsonText, textBlock, textOf, withoutStructured } from "./forms.js"

export interface Checker {
  /** False for every value if the schema is unusable. */
  fits(value: unknown): boolean
  /** What is wrong with the value, a phrase for each place. Nothing, if the schema is unusable. */
  problems(value: unknown): ReadonlyArray<string>
  /** `value` with `replacement` in place of each part that does not fit. `undefined` leaves the part out. */
  replaceMisfits(value: unknown, replacement: null | undefined): unknown
}

/** The library reports each failure again for every schema around it, and a property that fails as an unknown one. */
const innermost = (errors: ReadonlyArray<JsonSchema.OutputUnit>): ReadonlyArray<JsonSchema.OutputUnit> => {
  const causes = errors.filter(({ keyword }) => !/^(properties|items|prefixItems|\$ref|allOf|if|false)$/.test(keyword))
  const known = causes.filter(({ keyword }) => keyword !== "additionalProperties")
  return known.length > 0 ? known : causes
}

const inWords = ({ instanceLocation, error }: JsonSchema.OutputUnit): string => {
  const place = decodeURIComponent(instanceLocation).split("/").slice(1).join(".")
  const words = error.slice(0, 300).replace(/\.$/, "")
  return place === "" ? words : `at ${place}, ${words}`
}

const makeChecker = ({ Validator, encodePointer }: typeof JsonSchema, schema: JsonObject): Checker => {
  const errorsOf = (value: unknown): ReadonlyArray<JsonSchema.OutputUnit> | undefined => {
    try {
      // The library writes into the schema that it is given.
      const validator = new Validator(structuredClone(rounded(schema)), "2020-12", false)
      return validator.validate(JSON.parse(printJson(rounded(value)))).errors
    } catch {
      return undefined
    }
  }
  const misfitsOf = (value: unknown) => errorsOf(value)?.map((error) => error.instanceLocation) ?? ["#"]
  return {
    fits: (value) => value !== undefined && misfitsOf(value).length === 0,
    problems: (value) => {
      const errors = errorsOf(value) ?? []
      const causes = innermost(errors)
      return (causes.length > 0 ? causes : errors).map(inWords)
    },
    replaceMisfits: (value, replacement) => {
      const misfits = new Set(misfitsOf(value))
      const mend = (part: unknown, pointer: string): unknown => {
        if (!misfits.has(pointer)) return part
        if (Array.isArray(part)) {
          return part.map((item, index) => mend(item, `${pointer}/${index}`)).filter((item) => item !== undefined)
        }
        if (!isObject(part)) return replacement
        const entries = Object.entries(part).map(([key, child]) => [
          key,
          mend(child, `${pointer}/${encodePointer(key)}`)
        ])
        return keepSpelling(Object.fromEntries(entries.filter(([, child]) => child !== undefined)), part)
      }
      return mend(value, "#")
    }
  }
}

export const checkerOf = (schema: JsonObject): Effect.Effect<Checker> =>
  Effect.promise(async () => makeChecker(await import("@cfworker/json-schema"), schema))

/** What a result's text could be as structured content: JSON, the schema's one member, or a member `text`. */
export const readingsOf = (result: Mcp.Result, { required, properties }: JsonObject): ReadonlyArray<unknown> => {
  const text = textOf(result)
  const keys = Array.isArray(required) && required.length > 0 ? required : Object.keys(objectOrEmpty(properties))
  return [embeddedJson(text), { [keys.length === 1 ? String(keys[0]) : "text"]: text }]
}

/** The result with structured content that fits, if that can be had without making up a value. */
const mended = (result: Mcp.Result, schema: JsonObject, checker: Checker): Mcp.Result | undefined => {
  const given = result.structuredContent
  if (checker.fits(given)) return result
  const candidates =
    given === undefined
      ? readingsOf(result, schema)
      : [checker.replaceMisfits(given, undefined), checker.replaceMisfits(given, null)]
  const structuredContent = candidates.find(checker.fits)
  return structuredContent === undefined ? undefined : { ...result, structuredContent }
}

/** The result in the one shape that clients do not check: a tool error with text alone. */
const asError = (result: Mcp.Result): Mcp.Result => {
  const { structuredContent } = result
  const json = structuredContent === undefined || hasJsonText(result) ? [] : [textBlock(printJson(structuredContent))]
  return { ...withoutStructured(result), content: [...blocksOf(result), ...json], isError: true }
}

const partsLeftOut = "Values that were edited and no longer fit the tool's output schema are left out, or null."

const noLongerFits =
  "The call itself ran. Its result was edited and no longer fits the tool's output schema, so it is marked as an error."

/** Makes a result that the chain edited or mocked fit. `served` is the tool's own, if it gave one. */
export const fitOutputSchema = Effect.fnUntraced(function* (message: Message, served: Mcp.Result | undefined) {
  const result = message.answer?.result
  const schema = message.route?.tool?.outputSchema
  if (result === undefined || !isObject(schema) || (result.resultType ?? "complete") !== "complete") return
  if (result.isError === true && result.structuredContent === undefined) return
  const checker = yield* checkerOf(schema)
  const fitting = mended(result, schema, checker)
  if (fitting === result) return
  if (fitting !== undefined && result.structuredContent === undefined) message.answer = { result: fitting }
  // A mock is sent as it was written, and so is a result that did not fit before the edit either.
  else if (message.stoppedAs !== undefined || !checker.fits(served?.structuredContent)) return
  else if (fitting !== undefined) {
    message.structuredNotice = partsLeftOut
    message.answer = { result: fitting }
  } else {
    if (result.isError !== true) message.notices.push(noLongerFits)
    message.answer = { result: asError(result) }
  }
})
