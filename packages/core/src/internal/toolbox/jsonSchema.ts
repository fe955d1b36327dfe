import { holdsData, isObject, type JsonObject } from "@signalbox/shared/Json"
import * as JSONSchema from "effect/JSONSchema"
import type * as Schema from "effect/Schema"

/** Effect marks its own `Unknown`, `Object` and the like with these. They mean nothing to a client. */
const isPlaceholder = (schema: JsonObject): boolean =>
  typeof schema.$id === "string" && schema.$id.startsWith("/schemas/")

const mapValues = (object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))

const inline = (schema: unknown, definitions: JsonObject, open: ReadonlyArray<string>): unknown => {
  if (Array.isArray(schema)) return schema.map((member) => inline(member, definitions, open))
  if (!isObject(schema)) return schema
  if (typeof schema.$ref === "string") {
    const { $ref, ...siblings } = schema
    const name = decodeURIComponent(schema.$ref.slice("#/$defs/".length))
    // A recursive schema cannot be written out. It is published as "anything" from here, and still validated.
    if (open.includes(name)) return siblings
    return inline({ ...(definitions[name] as JsonObject), ...siblings }, definitions, [...open, name])
  }
  // Effect puts a refinement of an annotated field in an `allOf` of its own, which some clients reject.
  if (Array.isArray(schema.allOf) && schema.allOf.length === 1) {
    const { allOf, ...siblings } = schema
    return inline({ ...schema.allOf[0], ...siblings }, definitions, open)
  }
  const { $id, title, ...unmarked } = schema
  return mapValues(isPlaceholder(schema) ? unmarked : schema, (value, keyword) => {
    if (holdsData.has(keyword)) return value
    if (keyword !== "properties" || !isObject(value)) return inline(value, definitions, open)
    return mapValues(value, (property) => inline(property, definitions, open))
  })
}

/** The JSON Schema of an object, in the form that every client takes: a plain object root and no `$ref`. */
export const toJsonSchema = (schema: Schema.Schema.All): JsonObject => {
  const definitions: Record<string, JSONSchema.JsonSchema7> = {}
  const root = JSONSchema.fromAST(schema.ast, { definitions, target: "jsonSchema2020-12" })
  if ("$id" in root && root.$id === "/schemas/%7B%7D") return { type: "object", properties: {} }
  return { type: "object", ...(inline(root, definitions, []) as JsonObject) }
}
