/** Facts of JSON Schema. */

/** What `type` may name. */
export const jsonTypes: ReadonlySet<unknown> = new Set([
  "object",
  "array",
  "string",
  "number",
  "integer",
  "boolean",
  "null"
])

/** The keywords whose values are data, in which a walk must not look for schemas. */
export const holdsData: ReadonlySet<string> = new Set(["const", "default", "enum", "examples"])
