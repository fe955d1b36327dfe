import { maxDepth } from "@signalbox/protocol/JsonRpc"
import {
  isDeeperThan,
  isNumber,
  isObject,
  type JsonObject,
  keepSpelling,
  objectOrEmpty,
  parseJson,
  setNumber
} from "@signalbox/shared/Json"
import { jsonTypes, resolveRef } from "@signalbox/shared/JsonSchema"

const maxSchemaDepth = 16

const typeOf = (value: unknown): string => {
  if (value === null) return "null"
  if (isNumber(value)) return "number"
  return Array.isArray(value) ? "array" : typeof value
}

/** The plain schemas behind local references and unions. One that says nothing stands for "anything". */
const alternatives = (schema: unknown, root: JsonObject, seen: ReadonlyArray<unknown> = []): Array<JsonObject> => {
  if (!isObject(schema) || seen.length > maxSchemaDepth || seen.includes(schema)) return [{}]
  if (schema.type !== undefined) return [schema]
  const members =
    typeof schema.$ref === "string" ? [resolveRef(root, schema.$ref)] : (schema.anyOf ?? schema.oneOf ?? schema.allOf)
  return Array.isArray(members) ? members.flatMap((member) => alternatives(member, root, [...seen, schema])) : [schema]
}

/** The members of a recursive union lead to the same schemas again, which would double at each level. */
const distinctAlternatives = (schema: JsonObject, root: JsonObject): ReadonlyArray<JsonObject> =>
  schema.type === undefined ? [...new Set(alternatives(schema, root))] : [schema]

const covers = (declared: unknown, type: string): boolean =>
  declared === type || (declared === "integer" && type === "number")

const allows = (schema: JsonObject, type: string): boolean => {
  if (Array.isArray(schema.type)) return schema.type.some((each) => covers(each, type))
  if (schema.type !== undefined) return covers(schema.type, type)
  const values = "const" in schema ? [schema.const] : schema.enum
  return !Array.isArray(values) || values.some((value) => typeOf(value) === type)
}

const decodeString = (text: string, schemas: ReadonlyArray<JsonObject>): unknown => {
  if (schemas.some((schema) => allows(schema, "string"))) return text
  try {
    const value: unknown = parseJson(text)
    return schemas.some((schema) => allows(schema, typeOf(value))) && !isDeeperThan(value, maxDepth) ? value : text
  } catch {
    return text
  }
}

/** Gives a decoded copy the spelling of each number, whether it came as a number or in a string. */
const spelledLike = <A extends object>(copy: A, original: object): A => {
  keepSpelling(copy, original)
  for (const [key, was] of Object.entries(original)) {
    if (typeof was === "string" && typeof Reflect.get(copy, key) === "number") setNumber(copy, key, was.trim())
  }
  return copy
}

const decode = (value: unknown, schema: unknown, root: JsonObject): unknown => {
  if (!isObject(schema) || schema.type === "string") return value
  if (typeof value !== "string" && !isObject(value) && !Array.isArray(value)) return value
  if (schema.type === "object" && isObject(value)) return decodeProperties(value, [schema], root)
  const schemas = distinctAlternatives(schema, root)
  const decoded = typeof value === "string" ? decodeString(value, schemas) : value
  const fitting = schemas.filter((each) => allows(each, typeOf(decoded)))
  if (Array.isArray(decoded)) {
    const items = decoded.map((item) => decode(item, unionOf(fitting.map((each) => each.items ?? {})), root))
    return items.every((item, index) => item === decoded[index]) ? decoded : spelledLike(items, decoded)
  }
  return isObject(decoded) ? decodeProperties(decoded, fitting, root) : decoded
}

const unionOf = (schemas: ReadonlyArray<unknown>): unknown => (schemas.length <= 1 ? schemas[0] : { anyOf: schemas })

const propertyOf = ({ properties, additionalProperties }: JsonObject, key: string): unknown =>
  isObject(properties) && Object.hasOwn(properties, key) ? properties[key] : additionalProperties

const decodeProperties = (object: JsonObject, schemas: ReadonlyArray<JsonObject>, root: JsonObject): JsonObject => {
  const only = schemas.length === 1 ? schemas[0] : undefined
  let changed: Map<string, unknown> | undefined
  for (const key in object) {
    const schema = only ? propertyOf(only, key) : unionOf(schemas.map((each) => propertyOf(each, key)).filter(isObject))
    const value = decode(object[key], schema, root)
    if (value !== object[key]) changed = (changed ?? new Map(Object.entries(object))).set(key, value)
  }
  return changed === undefined ? object : spelledLike(Object.fromEntries(changed), object)
}

/**
 * Some clients send numbers, booleans, arrays and objects as JSON strings. This decodes those in a `tools/call`,
 * wherever the tool's schema excludes strings. Parameters that need no change are returned as they are.
 */
export const decodeJsonStrings = (params: JsonObject, inputSchema: JsonObject): JsonObject => {
  if (params.arguments === undefined) return params
  const args = decode(params.arguments, inputSchema, inputSchema)
  return args === params.arguments ? params : { ...params, arguments: args }
}

/** As Go's decoder compares keys, for which "ſ" is an "s". */
export const foldCase = (key: string): string => key.toUpperCase().toLowerCase()

/** The types that the schemas declare, if each of them names JSON's own. */
const declaredTypes = (schemas: ReadonlyArray<JsonObject>): ReadonlyArray<unknown> | undefined => {
  const types = schemas.flatMap((schema) => {
    const values = "const" in schema ? [schema.const] : schema.enum
    return schema.type ?? (Array.isArray(values) ? values.map(typeOf) : [undefined])
  })
  return types.length > 0 && types.every((type) => jsonTypes.has(type)) ? [...new Set(types)] : undefined
}

const memberSchema = (schema: JsonObject, key: string): unknown =>
  schema.patternProperties === undefined
    ? (propertyOf(schema, key) ?? {})
    : (objectOrEmpty(schema.properties)[key] ?? {})

const maxContradictions = 100

/**
 * The arguments whose type the schema rules out, and the names that differ from a listed one only in case. `null`
 * passes, since models send it for what they leave out.
 */
export const contradictions = (args: unknown, root: JsonObject): ReadonlyArray<string> => {
  const found: Array<string> = []
  const visit = (value: unknown, schema: unknown, path: string): void => {
    if (value === null || value === undefined || !isObject(schema) || found.length >= maxContradictions) return
    const type = typeOf(value)
    if (schema.type === type && type !== "object" && type !== "array") return
    const schemas = distinctAlternatives(schema, root)
    const fitting = schemas.filter((each) => allows(each, type))
    if (fitting.length === 0) {
      const wanted = declaredTypes(schemas)?.join(" or ")
      if (wanted !== undefined) found.push(`'${path.slice(1, 200)}' must be of type ${wanted}, not ${type}`)
    } else if (Array.isArray(value)) {
      const items = unionOf(fitting.map((each) => (each.prefixItems === undefined ? (each.items ?? {}) : {})))
      for (const [index, item] of value.entries()) visit(item, items, `${path}.${index}`)
    } else if (isObject(value)) visitMembers(value, fitting, path)
  }
  const visitMembers = (object: JsonObject, schemas: ReadonlyArray<JsonObject>, path: string): void => {
    const only = schemas.length === 1 ? schemas[0] : undefined
    let listed: ReadonlyArray<string> | undefined
    for (const key in object) {
      if (found.length >= maxContradictions) return
      if (!schemas.some(({ properties }) => isObject(properties) && Object.hasOwn(properties, key))) {
        listed ??= schemas.flatMap((schema) => Object.keys(objectOrEmpty(schema.properties)))
        const meant = listed.find((name) => foldCase(name) === foldCase(key))
        if (meant !== undefined) found.push(`'${`${path}.${key}`.slice(1, 200)}' must be written '${meant}'`)
      }
      const schema = only
        ? memberSchema(only, key)
        : unionOf(schemas.map((each) => memberSchema(each, key)).filter(Boolean))
      visit(object[key], schema, `${path}.${key}`)
    }
  }
  if (isObject(args)) visitMembers(args, alternatives(root, root), "")
  return found
}
