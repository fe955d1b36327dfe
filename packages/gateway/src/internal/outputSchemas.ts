/**
 * The official clients compile a tool's output schema with Ajv. If that throws, the older refuses the whole list, and
 * the newer refuses to call the tool. Without the schema, the tool works in both.
 */
import { isObject, type JsonObject, printJson } from "@signalbox/shared/Json"
import { holdsData } from "@signalbox/shared/JsonSchema"
import { Recent } from "@signalbox/shared/Recent"
import * as Effect from "effect/Effect"

/** Why the clients could not compile a schema, if they could not. */
export type Check = (schema: JsonObject) => string | undefined

const maxRemembered = 2000

export class OutputSchemas {
  private loaded: Promise<Check> | undefined

  /** Ajv is loaded only if one of the tools has an output schema. Each schema is compiled once. */
  checkFor(tools: ReadonlyArray<JsonObject>): Effect.Effect<Check | undefined> {
    if (!tools.some(({ outputSchema }) => isObject(outputSchema))) return Effect.succeed(undefined)
    this.loaded ??= import("./compile.js").then(({ makeCompiler }) => remembering(makeCompiler()))
    const { loaded } = this
    return Effect.promise(() => loaded)
  }
}

const remembering = (compile: (text: string) => string | undefined): Check => {
  const flaws = new Recent<string, string | undefined>(maxRemembered)
  return (schema) => {
    const text = printJson(schema)
    if (!flaws.has(text)) flaws.set(text, compile(text))
    return flaws.get(text)
  }
}

/** The parts of a schema that have an `$id`, by which the clients share them between all the tools of a list. */
export const identifiedIn = (schema: unknown): ReadonlyArray<JsonObject> => {
  if (Array.isArray(schema)) return schema.flatMap(identifiedIn)
  if (!isObject(schema)) return []
  const inner = Object.entries(schema).flatMap(([keyword, value]) =>
    holdsData.has(keyword) ? [] : identifiedIn(value)
  )
  return typeof schema.$id === "string" && !schema.$id.startsWith("#") ? [schema, ...inner] : inner
}
