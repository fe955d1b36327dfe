/** Reads a JSON Schema as the rows of a table of keys. */
import { isDeepStrictEqual } from "node:util"
import { code } from "./markdown.js"

export interface JsonSchema {
  readonly $ref?: string
  readonly $defs?: Readonly<Record<string, JsonSchema>>
  readonly type?: string
  readonly description?: string
  readonly enum?: ReadonlyArray<unknown>
  readonly const?: unknown
  readonly pattern?: string
  readonly minimum?: number
  readonly exclusiveMinimum?: number
  readonly maximum?: number
  readonly anyOf?: ReadonlyArray<JsonSchema>
  readonly allOf?: ReadonlyArray<JsonSchema>
  readonly items?: JsonSchema
  readonly properties?: Readonly<Record<string, JsonSchema>>
  readonly required?: ReadonlyArray<string>
  readonly additionalProperties?: JsonSchema | boolean
}

export interface Key {
  /** Such as `mcpServers.NAME.args` or `rules[].when`. */
  readonly path: string
  readonly type: string
  readonly required: boolean
  readonly description: string
  /** Where an object has several forms and not all have this key: the form that does, such as `"action": "mock"`. */
  readonly form?: string
}

/** The alternatives that a schema allows, with references followed. */
const branches = (schema: JsonSchema, top: JsonSchema): ReadonlyArray<JsonSchema> => {
  const { $ref, allOf, anyOf, ...own } = schema
  if (anyOf !== undefined) return anyOf.flatMap((one) => branches(one, top))
  const inner = $ref === undefined ? allOf?.[0] : top.$defs?.[$ref.replace(/.*\//, "")]
  return inner === undefined ? [own] : branches(inner, top).map((one) => ({ ...one, ...own }))
}

const valuesOf = ({ additionalProperties: values }: JsonSchema): JsonSchema | undefined =>
  typeof values === "object" ? values : undefined

const range = ({ minimum, exclusiveMinimum, maximum }: JsonSchema): string => {
  if (minimum !== undefined) return maximum === undefined ? ` ≥ ${minimum}` : ` from ${minimum} to ${maximum}`
  return exclusiveMinimum === undefined ? "" : ` > ${exclusiveMinimum}`
}

export const typeOf = (schema: JsonSchema, top: JsonSchema): string => {
  const names = branches(schema, top).flatMap((one): ReadonlyArray<string> => {
    const literals = one.enum ?? ("const" in one ? [one.const] : undefined)
    if (literals !== undefined) return literals.map((value) => code(JSON.stringify(value)))
    if (one.pattern?.includes("(ms|s|m|h|d)")) return ["length of time"]
    const inner = one.items ?? valuesOf(one)
    const element = inner === undefined ? "any" : typeOf(inner, top)
    if (element === "any") return [`${one.type === "array" ? "list" : (one.type ?? "any")}${range(one)}`]
    return [`${one.type === "array" ? "list" : "map"} of ${element.includes(" or ") ? `(${element})` : element}`]
  })
  return [...new Set(names)].join(", ").replace(/, (?=[^,()]*(\([^()]*\))?$)/, " or ")
}

const within = (path: string, name: string): string => (path === "" ? name : `${path}.${name}`)

const keysOfBranch = (branch: JsonSchema, path: string, top: JsonSchema): ReadonlyArray<Key> => {
  const values = valuesOf(branch)
  return [
    ...Object.entries(branch.properties ?? {}).flatMap(([name, field]) => {
      const key: Key = {
        path: within(path, name),
        type: typeOf(field, top),
        required: branch.required?.includes(name) ?? false,
        description: field.description ?? ""
      }
      return [key, ...keysUnder(field, key.path, top)]
    }),
    ...(branch.items === undefined ? [] : keysUnder(branch.items, `${path}[]`, top)),
    ...(values === undefined ? [] : keysUnder(values, within(path, "NAME"), top))
  ]
}

/** Objects that one key tells apart: the keys that they share, and then those of each. */
const keysOfForms = (
  forms: ReadonlyArray<JsonSchema>,
  tag: string,
  path: string,
  top: JsonSchema
): ReadonlyArray<Key> => {
  const each = forms.map((form) => keysOfBranch(form, path, top))
  const isTag = (key: Key) => key.path === within(path, tag)
  const isShared = (key: Key) => isTag(key) || each.every((keys) => keys.some((own) => isDeepStrictEqual(own, key)))
  const tags = forms.map((form) => form.properties?.[tag] ?? {})
  const tagKey = { type: typeOf({ anyOf: tags }, top), description: "Which of the keys below apply" }
  return [
    ...(each[0] ?? []).filter(isShared).map((key) => (isTag(key) ? { ...key, ...tagKey } : key)),
    ...each.flatMap((keys, index) =>
      keys.filter((key) => !isShared(key)).map((key) => ({ ...key, form: `"${tag}": "${tags[index]?.enum?.[0]}"` }))
    )
  ]
}

const keysUnder = (schema: JsonSchema, path: string, top: JsonSchema): ReadonlyArray<Key> => {
  const all = branches(schema, top)
  const tag = all[1]?.required?.find((name) => all.every((one) => one.properties?.[name]?.enum?.length === 1))
  return tag === undefined ? all.flatMap((one) => keysOfBranch(one, path, top)) : keysOfForms(all, tag, path, top)
}

/** Every key at every depth, each followed by those inside it. */
export const keysOf = (schema: JsonSchema): ReadonlyArray<Key> => keysUnder(schema, "", schema)

export const typeCell = ({ type, required }: Pick<Key, "type" | "required">): string =>
  required ? `${type}, required` : type
