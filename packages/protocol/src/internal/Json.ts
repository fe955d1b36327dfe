/** A decoded JSON object. Its values stay `unknown` until somebody needs them, so forwarding costs nothing. */
export type JsonObject = { readonly [key: string]: unknown }

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value)

/** `value` if it is an object, and an empty one otherwise. */
export const objectOrEmpty = (value: unknown): JsonObject => (isObject(value) ? value : {})

/** For JSON of unknown type. `String` throws on an object that has a "toString" key. */
export const asText = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value))

/** Whether `value` nests arrays and objects more than `limit` deep. */
export const isDeeperThan = (value: unknown, limit: number): boolean => {
  if (typeof value !== "object" || value === null) return false
  if (limit === 0) return true
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (isDeeperThan(child, limit - 1)) return true
  }
  return false
}

const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1)

/** JSON with sorted keys: equal values give equal text. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, child: unknown) =>
    isObject(child) ? Object.fromEntries(Object.entries(child).sort(byKey)) : child
  ) ?? "null"

/** Applies a JSON merge patch (RFC 7396) without changing `target`. */
export const mergePatch = (target: unknown, patch: JsonObject): JsonObject => {
  // A Map, because assigning the key "__proto__" to an object would not store it.
  const merged = new Map(Object.entries(objectOrEmpty(target)))
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key)
    else merged.set(key, isObject(value) ? mergePatch(merged.get(key), value) : value)
  }
  return Object.fromEntries(merged)
}

/** The JSON Schema keywords whose values are data, in which a walk must not look for schemas. */
export const holdsData: ReadonlySet<string> = new Set(["const", "default", "enum", "examples"])
