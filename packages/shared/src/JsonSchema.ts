/** What every walk over a JSON Schema must know. */
import { attempt } from "./Attempt.js"
import { isHolder, type JsonObject } from "./Json.js"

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

const percentDecoded = (text: string): string => attempt(() => decodeURIComponent(text)) ?? text

/** The key that one step of a `$ref` names. */
export const keyOfStep = (step: string): string => percentDecoded(step).replaceAll("~1", "/").replaceAll("~0", "~")

/** What a `$ref` such as `#/$defs/row` points to. An anchor, or a reference to another document, gives `undefined`. */
export const resolveRef = (root: JsonObject, ref: string): unknown => {
  const [document, ...steps] = ref.split("/")
  if (document !== "#") return undefined
  return steps
    .map(keyOfStep)
    .reduce<unknown>((at, key) => (isHolder(at) && Object.hasOwn(at, key) ? at[key] : undefined), root)
}
