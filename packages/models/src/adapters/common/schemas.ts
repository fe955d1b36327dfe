import { mapValues, parseJson, printJson } from "@signalbox/shared/Json"
import { resolveRef } from "@signalbox/shared/JsonSchema"
import { isObject, type Json, list, object, objects, string, strings } from "./json.js"

/** Deeper subschemas are passed on as they are, for the provider to judge. */
export const MAX_DEPTH = 64
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"])
const SCHEMA_LISTS = new Set(["anyOf", "oneOf", "allOf", "prefixItems"])
const SCHEMA_VALUES = new Set([
  "items",
  "additionalItems",
  "additionalProperties",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
  "contains"
])

/** Rewrites every subschema, innermost first. Property names and example values are never taken for keywords. */
export const rewrite = (schema: Json, f: (node: Json) => Json, depth = 0): Json => {
  if (depth > MAX_DEPTH) return schema
  const child = (value: unknown): unknown => (isObject(value) ? rewrite(value, f, depth + 1) : value)
  return f(
    mapValues(schema, (value, key) => {
      if (SCHEMA_MAPS.has(key)) return mapValues(object(value), child)
      if (SCHEMA_LISTS.has(key) || (key === "items" && Array.isArray(value))) return list(value).map(child)
      return SCHEMA_VALUES.has(key) ? child(value) : value
    })
  )
}

const withPrefixItems = ({ additionalItems, ...node }: Json): Json => {
  const { items, ...rest } = node
  if (!Array.isArray(items)) return node
  return {
    ...rest,
    ...(items.length > 0 && { prefixItems: items }),
    ...(isObject(additionalItems) && { items: additionalItems }),
    ...(additionalItems === false && { maxItems: Math.min(items.length, Number(node.maxItems ?? items.length)) })
  }
}

/** Draft 4 marks a bound as exclusive with a flag beside it. */
const withNumericBound = (node: Json, bound: string, exclusive: string): Json => {
  if (typeof node[exclusive] !== "boolean") return node
  const { [exclusive]: isExclusive, [bound]: value, ...rest } = node
  return value === undefined ? rest : { ...rest, [isExclusive ? exclusive : bound]: value }
}

/** Draft 3 has `required: true` on the property itself. */
const withRequiredList = (node: Json): Json => {
  const properties = object(node.properties)
  const flagged = Object.keys(properties).filter((name) => typeof object(properties[name]).required === "boolean")
  if (flagged.length === 0) return node
  const required = flagged.filter((name) => object(properties[name]).required)
  const unflagged = ({ required: _, ...form }: Json) => form
  return {
    ...node,
    properties: mapValues(properties, (form, name) => (flagged.includes(name) ? unflagged(object(form)) : form)),
    required: [...new Set([...strings(node.required), ...required])]
  }
}

/** Says in the words of JSON Schema 2020-12, which providers validate against, what older drafts say otherwise. */
export const modernised = (schema: Json): Json =>
  rewrite(schema, ({ $schema: _, ...old }) => {
    const lower = withNumericBound(withPrefixItems(old), "minimum", "exclusiveMinimum")
    const node = withRequiredList(withNumericBound(lower, "maximum", "exclusiveMaximum"))
    return typeof node.$ref === "string"
      ? { ...node, $ref: node.$ref.replace(/\/items(?=\/\d+(\/|$))/g, "/prefixItems") }
      : node
  })

const nodesOf = (schema: Json): ReadonlyArray<Json> => {
  const nodes: Array<Json> = []
  rewrite(schema, (node) => {
    nodes.push(node)
    return node
  })
  return nodes
}

export const everyNode = (schema: Json, holds: (node: Json) => boolean): boolean => nodesOf(schema).every(holds)

export const hasType = (node: Json, type: string): boolean => node.type === type || list(node.type).includes(type)

/** Keeps the keywords that a provider knows, and tells the model about the others in the description. */
export const keepOnly = (node: Json, known: (keyword: string, value: unknown) => boolean): Json => {
  const entries = Object.entries(node).filter(([keyword]) => keyword !== "$schema" && keyword !== "$comment")
  const kept = Object.fromEntries(entries.filter(([keyword, value]) => known(keyword, value)))
  const others = entries.filter(([keyword, value]) => !known(keyword, value))
  if (others.length === 0) return kept
  const note = `Must also satisfy: ${printJson(Object.fromEntries(others))}`
  return { ...kept, description: `${string(node.description)}\n${note}`.trim() }
}

/** Says `oneOf` and `const` with `anyOf` and `enum`, which more providers know. */
export const simplify = ({ oneOf, const: constant, ...node }: Json): Json => ({
  ...node,
  ...(oneOf !== undefined && (node.anyOf === undefined ? { anyOf: oneOf } : { oneOf })),
  ...(constant === undefined ? {} : { enum: [constant] })
})

/** Forbids unlisted properties wherever the schema lists some and is silent about the rest. */
export const close = (node: Json): Json =>
  isObject(node.properties) && node.additionalProperties === undefined ? { ...node, additionalProperties: false } : node

export const target = (root: Json, ref: string): Json => object(resolveRef(root, ref))

const refsOf = ({ $defs: _, definitions: __, ...schema }: Json): Set<string> =>
  new Set(strings(nodesOf(schema).map((node) => node.$ref)))

/** A reference that cannot be followed may be one that leads back. */
export const isRecursive = (root: Json): boolean => {
  const cleared = new Set<string>()
  const loops = (ref: string, path: ReadonlyArray<string>): boolean => {
    if (cleared.has(ref)) return false
    if (path.includes(ref) || path.length > MAX_DEPTH || resolveRef(root, ref) === undefined) return true
    if ([...refsOf(target(root, ref))].some((next) => loops(next, [...path, ref]))) return true
    cleared.add(ref)
    return false
  }
  return loops("#", [])
}

/** What a reference leads to counts at each use. The schema must not be recursive. */
export const countOptional = (root: Json): number => {
  const counts = new Map<string, number>()
  const countAt = (ref: string): number => {
    let sum = counts.get(ref)
    if (sum !== undefined) return sum
    sum = 0
    const { $defs: _, definitions: __, ...schema } = target(root, ref)
    for (const { properties, required, $ref } of nodesOf(schema)) {
      sum += Object.keys(object(properties)).filter((name) => !strings(required).includes(name)).length
      if (typeof $ref === "string") sum += countAt($ref)
    }
    counts.set(ref, sum)
    return sum
  }
  return countAt("#")
}

const resolve = (root: Json, { $ref, ...node }: Json): Json =>
  typeof $ref === "string" && $ref.startsWith("#/") ? { ...target(root, $ref), ...node } : node

/** The properties of all branches; a name that the branches define differently takes any of its forms. */
const mergeProperties = (branches: ReadonlyArray<Json>): Json => {
  const forms = new Map<string, Map<string, unknown>>()
  for (const [name, form] of branches.flatMap((branch) => Object.entries(object(branch.properties)))) {
    forms.set(name, (forms.get(name) ?? new Map()).set(printJson(form), form))
  }
  return Object.fromEntries(
    [...forms].map(([name, all]) => [name, all.size === 1 ? [...all.values()][0] : { anyOf: [...all.values()] }])
  )
}

/** Providers refuse a tool whose root is a union, so the branches become one object that admits each of them. */
const objectRoot = (schema: Json): Json => {
  const { anyOf, oneOf, allOf, $schema: _, not: __, enum: ___, ...root } = resolve(schema, schema)
  const always = [root, ...objects(allOf).map((branch) => resolve(schema, branch))]
  const choices = [...objects(anyOf), ...objects(oneOf)].map((branch) => resolve(schema, branch))
  const inEveryChoice = strings(choices[0]?.required).filter((name) =>
    choices.every((choice) => strings(choice.required).includes(name))
  )
  const required = [...new Set([...always.flatMap((branch) => strings(branch.required)), ...inEveryChoice])]
  return {
    ...root,
    type: "object",
    properties: mergeProperties([...always, ...choices]),
    required: required.length > 0 ? required : undefined
  }
}

/** A gateway tool's schema in the form that every provider takes. The tool itself still checks its arguments. */
export const toolParameters = (schema: Json): Json =>
  parseJson(
    printJson(
      rewrite(objectRoot(modernised(schema)), (node) =>
        hasType(node, "array") && !("items" in node) ? { ...node, items: {} } : node
      )
    )
  )

/** For a schema that the provider cannot enforce. The answer is validated against it all the same. */
export const askForJson = (schema: Json): string =>
  `Answer with one JSON value and nothing else, without code fences. It must match this JSON Schema:\n${printJson(schema)}`
