/** The answer that a person starts from when they mock a paused request. */
import { isObject, type JsonObject, listOrEmpty, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { resolveRef } from "@signalbox/shared/JsonSchema"

const formats: Readonly<Record<string, string>> = {
  date: "2000-01-01",
  "date-time": "2000-01-01T00:00:00Z",
  time: "00:00:00Z",
  duration: "PT1S",
  email: "name@example.com",
  hostname: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  uri: "https://example.com/",
  url: "https://example.com/",
  uuid: "00000000-0000-4000-8000-000000000000"
}

/** A schema comes from a server, and may refer to itself or ask for a billion items. */
const maxSteps = 2000
const maxDepth = 24
const maxLength = 1000

const numberOr = (value: unknown, otherwise: number) => (typeof value === "number" ? value : otherwise)

/** The number nearest to 0 that fits. */
const blankNumber = (schema: JsonObject, isInteger: boolean): number => {
  const [above, below] = [numberOr(schema.exclusiveMinimum, -Infinity), numberOr(schema.exclusiveMaximum, Infinity)]
  const [low, high] = [
    Math.max(numberOr(schema.minimum, -Infinity), above),
    Math.min(numberOr(schema.maximum, Infinity), below)
  ]
  const step = numberOr(schema.multipleOf, 1)
  const [up, down] = [Math.ceil(low / step) * step, Math.floor(high / step) * step]
  const fractions = isInteger ? [] : [(low + high) / 2]
  const fits = (value: number) => value >= low && value <= high && value > above && value < below
  return [0, ...(low >= 0 ? [up, up + step] : [down, down - step]), ...fractions].find(fits) ?? 0
}

const merged = (a: JsonObject, b: JsonObject): JsonObject => ({
  ...a,
  ...b,
  properties: { ...objectOrEmpty(a.properties), ...objectOrEmpty(b.properties) },
  required: [...listOrEmpty(a.required), ...listOrEmpty(b.required)]
})

/** The emptiest value that fits a JSON Schema. It does not try to meet a `pattern`, a `not` or a condition. */
export const blankOf = (root: JsonObject): unknown => {
  let steps = 0

  /** One schema in place of a reference, of `allOf`, and of a choice, from which it takes null or else the first. */
  const flatten = (given: unknown, depth: number): JsonObject => {
    if (++steps > maxSteps || depth > maxDepth) return { type: "null" }
    const { $ref, allOf, anyOf, oneOf, ...own } = objectOrEmpty(given)
    const options = listOrEmpty(anyOf ?? oneOf)
    const parts = [
      ...(typeof $ref === "string" ? [resolveRef(root, $ref)] : []),
      ...listOrEmpty(allOf),
      ...options
        .filter((option) => objectOrEmpty(option).type === "null")
        .concat(options)
        .slice(0, 1)
    ]
    return parts.map((part) => flatten(part, depth + 1)).reduce(merged, own)
  }

  const blankObject = (schema: JsonObject, depth: number) => {
    const properties = objectOrEmpty(schema.properties)
    const required = listOrEmpty(schema.required).map(String)
    // With nothing required, {} would fit but tell the person nothing.
    const names = depth === 0 && required.length === 0 ? Object.keys(properties) : required
    return Object.fromEntries(
      names.map((name) => [name, blank(properties[name] ?? schema.additionalProperties, depth + 1)])
    )
  }

  const blankArray = ({ items, minItems, prefixItems = items }: JsonObject, depth: number) => {
    const leading = listOrEmpty(prefixItems)
    const length = Math.min(Math.max(numberOr(minItems, 0), leading.length), maxLength, maxSteps - steps)
    return Array.from({ length }, (_, index) => blank(leading[index] ?? items, depth + 1))
  }

  const blank = (given: unknown, depth: number): unknown => {
    const schema = flatten(given, depth)
    if ("const" in schema) return schema.const
    if (Array.isArray(schema.enum)) return schema.enum[0] ?? null
    const implied = isObject(schema.properties) ? "object" : "null"
    const [type] = [schema.type ?? implied].flat()
    switch (type) {
      case "object":
        return blankObject(schema, depth)
      case "array":
        return blankArray(schema, depth)
      case "string":
        return Object.hasOwn(formats, String(schema.format))
          ? formats[String(schema.format)]
          : "".padEnd(Math.min(numberOr(schema.minLength, 0), maxLength), "x")
      case "number":
      case "integer":
        return blankNumber(schema, type === "integer")
      case "boolean":
        return false
      default:
        return null
    }
  }

  return blank(root, 0)
}

interface Request {
  readonly method: string
  readonly params: JsonObject
  readonly outputSchema?: JsonObject | undefined
}

export const mockOf = ({ method, outputSchema, params }: Request): JsonObject => {
  const text = { type: "text", text: "" }
  switch (method) {
    case "tools/call":
      return outputSchema ? { structuredContent: blankOf(outputSchema), content: [] } : { content: [text] }
    case "signalbox/consult":
      return { content: [text] }
    case "prompts/get":
      return { messages: [{ role: "user", content: text }] }
    case "resources/read":
      return { contents: [{ uri: params.uri, text: "" }] }
    case "sampling/createMessage":
      return { role: "assistant", model: "mock", content: text }
    case "elicitation/create":
      return { action: "decline" }
    case "completion/complete":
      return { completion: { values: [] } }
    case "roots/list":
      return { roots: [] }
    default:
      return {}
  }
}

/** Many agents read only `content`, so an empty one is filled with `structuredContent`, as MCP asks of servers. */
export const withContent = (result: JsonObject): JsonObject =>
  result.structuredContent !== undefined && Array.isArray(result.content) && result.content.length === 0
    ? { ...result, content: [{ type: "text", text: printJson(result.structuredContent) }] }
    : result
