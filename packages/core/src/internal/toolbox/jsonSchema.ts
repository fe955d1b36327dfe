import { isObject, type JsonObject, mapValues, objectOrEmpty } from "@signalbox/shared/Json"
import { holdsData, keyOfStep } from "@signalbox/shared/JsonSchema"
import * as JSONSchema from "effect/JSONSchema"
import type * as Schema from "effect/Schema"

/** Effect marks its own `Unknown`, `Object` and the like with these. They mean nothing to a client. */
const isPlaceholder = (schema: JsonObject): boolean =>
  typeof schema.$id === "string" && schema.$id.startsWith("/schemas/")

const nameIn = (ref: string): string => keyOfStep(ref.slice("#/$defs/".length))

/** Writes every reference out in place, except those by which a schema holds itself. These point into `$defs`. */
const write = (source: Schema.Schema.All): JsonObject => {
  const definitions: Record<string, JSONSchema.JsonSchema7> = {}
  const root = JSONSchema.fromAST(source.ast, { definitions, target: "jsonSchema2020-12" })
  const recursive = new Set<string>()

  /** `open` names the definitions that are being written around `schema`. */
  const inline = (schema: unknown, open: ReadonlyArray<string>): unknown => {
    if (Array.isArray(schema)) return schema.map((member) => inline(member, open))
    if (!isObject(schema)) return schema
    if (typeof schema.$ref === "string") {
      const { $ref, ...siblings } = schema
      const name = nameIn(schema.$ref)
      if (open.includes(name)) recursive.add(name)
      return recursive.has(name) ? schema : inline({ ...definitions[name], ...siblings }, [...open, name])
    }
    // Effect puts a refinement of an annotated field in an `allOf` of its own, which some clients reject.
    if (Array.isArray(schema.allOf) && schema.allOf.length === 1) {
      const { allOf, ...siblings } = schema
      return inline({ ...schema.allOf[0], ...siblings }, open)
    }
    // A client that validates by draft 7 reads `items: false` as "no items at all".
    if (Array.isArray(schema.prefixItems) && schema.items === false) {
      const { items, ...siblings } = schema
      return inline({ maxItems: schema.prefixItems.length, ...siblings }, open)
    }
    const { $id, title, ...unmarked } = schema
    return mapValues(isPlaceholder(schema) ? unmarked : schema, (value, keyword) => {
      if (holdsData.has(keyword)) return value
      if (keyword !== "properties" || !isObject(value)) return inline(value, open)
      return mapValues(value, (property) => inline(property, open))
    })
  }

  if ("$id" in root && root.$id === "/schemas/%7B%7D") return { type: "object", properties: {} }
  const written = inline(root, []) as JsonObject
  const $defs: Array<[string, unknown]> = []
  // Writing one definition may add another to the set.
  for (const name of recursive) $defs.push([name, inline(definitions[name], [name])])
  return $defs.length === 0 ? written : { ...written, $defs: Object.fromEntries($defs) }
}

/** The JSON Schema of an object, in the form that every client takes: with `type: "object"` at its root. */
export const toJsonSchema = (schema: Schema.Schema.All): JsonObject => ({ type: "object", ...write(schema) })

/** The JSON Schema of any value. It is marked as an object, as older revisions need, only if it always is one. */
export const toOutputSchema = (schema: Schema.Schema.All): JsonObject => {
  const written = write(schema)
  const isObjectOnly = ({ type, anyOf, $ref }: JsonObject): boolean => {
    if (typeof $ref === "string") return isObjectOnly(objectOrEmpty(objectOrEmpty(written.$defs)[nameIn($ref)]))
    return Array.isArray(anyOf) ? anyOf.every(isObjectOnly) : type === "object"
  }
  return isObjectOnly(written) ? { type: "object", ...written } : written
}

/** Whether the Schema stands for no value at all. */
export const isVoid = ({ ast }: Schema.Schema.All): boolean =>
  ast._tag === "VoidKeyword" || ast._tag === "UndefinedKeyword"
