/**
 * The official clients refuse a whole list for one malformed field, so in an aggregated list it would spoil the rest.
 * A field is put right where its meaning is plain, and dropped where it is optional.
 */
import { isNumber, isObject, type JsonObject, keepSpelling, tryParseJson } from "@signalbox/shared/Json"
import { jsonTypes } from "@signalbox/shared/JsonSchema"
import type { Kind } from "./PublishedList.js"

export interface Repair {
  /** Absent if it cannot be mended without losing what it means. */
  readonly item: JsonObject | undefined
  /** The paths of the fields that were wrong. */
  readonly faults: ReadonlyArray<string>
}

const beyondRepair = Symbol("beyond repair")

/** Returns the value itself if it is right. Otherwise a better one, `undefined` to drop it, or `beyondRepair`. */
type Mend = (value: unknown, path: string, faults: Array<string>) => unknown

/** A value that fails `test` is a fault, and gives way to what `replace` makes of it. */
const expecting =
  (test: (value: unknown) => boolean, replace: (value: unknown) => unknown = () => undefined): Mend =>
  (value, path, faults) => {
    if (test(value)) return value
    faults.push(path)
    return replace(value)
  }

const optional =
  (mend: Mend): Mend =>
  (value, path, faults) =>
    value === undefined ? undefined : mend(value, path, faults)

/** Applies `next` to what `first` leaves. */
const then =
  (first: Mend, next: Mend): Mend =>
  (value, path, faults) => {
    const mended = first(value, path, faults)
    return mended === undefined || mended === beyondRepair ? mended : next(mended, path, faults)
  }

/** Drops what is beyond repair, and spares the item. */
const dispensable =
  (mend: Mend): Mend =>
  (value, path, faults) => {
    const mended = mend(value, path, faults)
    return mended === beyondRepair ? undefined : mended
  }

/** Mends the given keys of an object. */
const mendKeys = (
  object: JsonObject,
  mends: ReadonlyArray<readonly [string, Mend]>,
  path: string,
  faults: Array<string>
) => {
  const changes = mends
    .map(([key, mend]) => [key, mend(object[key], path === "" ? key : `${path}.${key}`, faults)] as const)
    .filter(([key, value]) => value !== object[key])
  if (changes.length === 0) return object
  if (changes.some(([, value]) => value === beyondRepair)) return beyondRepair
  const merged = Object.entries({ ...object, ...Object.fromEntries(changes) })
  return keepSpelling(Object.fromEntries(merged.filter(([, value]) => value !== undefined)), object)
}

const anObject = expecting(isObject)

const struct = (fields: Readonly<Record<string, Mend>>): Mend =>
  then(anObject, (value, path, faults) => mendKeys(value as JsonObject, Object.entries(fields), path, faults))

const eachValue =
  (mend: Mend): Mend =>
  (value, path, faults) => {
    const mends = Object.keys(value as JsonObject).map((key) => [key, mend] as const)
    return mendKeys(value as JsonObject, mends, path, faults)
  }

/** A lone string stands for a list of one. */
const list = (mend: Mend): Mend =>
  then(
    expecting(Array.isArray, (value) => (typeof value === "string" ? [value] : undefined)),
    (value, path, faults) => {
      const members = value as ReadonlyArray<unknown>
      const mended = members.map((member, index) => mend(member, `${path}.${index}`, faults))
      if (mended.includes(beyondRepair)) return beyondRepair
      return mended.every((each, index) => each === members[index])
        ? members
        : mended.filter((each) => each !== undefined)
    }
  )

const isText = (value: unknown): boolean => typeof value === "string"
const isQuantity = (value: unknown): boolean => isNumber(value) && Number.isFinite(Number(value))

/** PHP writes an empty object as `[]`, and Go writes it as `null`. */
const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || (Array.isArray(value) && value.length === 0)

/** RFC 3339 with seconds and a zone, on a day that exists. */
const isTime = (value: unknown): boolean => {
  const [, day] =
    /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/.exec(
      isText(value) ? String(value) : ""
    ) ?? []
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) === true
}

const oneOf = (...allowed: ReadonlyArray<unknown>): Mend => expecting((value) => allowed.includes(value))
const text = optional(expecting(isText))
const flag = optional(oneOf(true, false))
const essentialText = expecting(isText, () => beyondRepair)

/** `true` and `false` are valid JSON Schema, which the older client refuses as a property's all the same. */
const asSchema = (value: unknown): JsonObject => {
  if (value === false) return { not: {} }
  return jsonTypes.has(value) ? { type: value } : {}
}

const fromText = (value: unknown): unknown => {
  const parsed = typeof value === "string" ? tryParseJson(value) : undefined
  return isObject(parsed) ? parsed : beyondRepair
}

const schemaObject = expecting(isObject, (value) => (isEmpty(value) || value === true ? {} : fromText(value)))

/** No client looks this deep, but providers refuse the whole request for a `"properties": []` at any depth. */
const nestedSchema: Mend = (value, path, faults) => (isObject(value) ? nestedFields(value, path, faults) : value)
const nestedFields = struct({
  properties: optional(
    then(
      expecting(
        (value) => !isEmpty(value),
        () => ({})
      ),
      (value, path, faults) => (isObject(value) ? eachValue(nestedSchema)(value, path, faults) : value)
    )
  ),
  items: nestedSchema
})

const schemaRoot = {
  $schema: text,
  properties: optional(then(schemaObject, eachValue(then(expecting(isObject, asSchema), nestedSchema)))),
  required: optional(list(expecting(isText)))
}

/** Arguments are always an object, so to say so changes no meaning. */
const objectType = expecting(
  (type) => type === "object",
  () => "object"
)

const icon = dispensable(
  struct({ src: essentialText, mimeType: text, sizes: optional(list(text)), theme: optional(oneOf("light", "dark")) })
)

const described = { title: text, description: text, icons: optional(list(icon)), _meta: optional(anObject) }

const resource = {
  ...described,
  mimeType: text,
  annotations: optional(
    struct({
      audience: optional(list(oneOf("user", "assistant"))),
      priority: optional(expecting((value) => isQuantity(value) && Number(value) >= 0 && Number(value) <= 1)),
      lastModified: optional(expecting(isTime))
    })
  )
}

const argument = then(
  expecting(isObject, (name) => (isText(name) ? { name } : beyondRepair)),
  struct({ ...described, name: essentialText, required: flag })
)

const shapes: Record<Kind, Readonly<Record<string, Mend>>> = {
  "tools/list": {
    ...described,
    inputSchema: then(schemaObject, struct({ ...schemaRoot, type: objectType })),
    outputSchema: optional(dispensable(struct(schemaRoot))),
    annotations: optional(
      struct({ title: text, readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag, openWorldHint: flag })
    ),
    execution: optional(struct({ taskSupport: optional(oneOf("required", "optional", "forbidden")) }))
  },
  "prompts/list": { ...described, arguments: optional(list(argument)) },
  "resources/list": { ...resource, size: optional(expecting(isQuantity)) },
  "resources/templates/list": resource
}

/** `key` is the item's name or URI. A resource without a name is called by that. */
export const repair = (kind: Kind, given: JsonObject, key: string): Repair => {
  const faults: Array<string> = []
  const item = struct({ ...shapes[kind], name: expecting(isText, () => key) })(given, "", faults)
  return { item: isObject(item) ? item : undefined, faults }
}
