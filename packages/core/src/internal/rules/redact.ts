import { isDeeperThan, isObject, type JsonObject, keepSpelling, printJson } from "@signalbox/protocol/internal/Json"
import type { ErrorObject } from "@signalbox/protocol/McpError"
import * as Either from "effect/Either"
import { RE2JS } from "re2js"
import * as Interceptor from "../../Interceptor.js"
import { placeholder } from "../../Redaction.js"
import type { Redact } from "../../Rules.js"
import { embeddedJson } from "../embeddedJson.js"
import { messageOf } from "../messageOf.js"
import type { Act } from "./actions.js"
import type { Objection } from "./objections.js"

const maxEmbeddedDepth = 200

/** Keys whose values are the user's data throughout. Outside them, an object is the protocol's own. */
const dataKeys: ReadonlySet<string> = new Set(["arguments", "structuredContent", "data", "_meta"])
const structuralKeys: ReadonlySet<string> = new Set(["type", "mimeType", "role", "resultType", "requestState", "blob"])

/** Whether changing this part of a protocol object would break the message. */
const isStructural = (holder: JsonObject, key: string): boolean =>
  structuralKeys.has(key) || (key === "data" && (holder.type === "image" || holder.type === "audio"))

/** Makes a function that gives back the very same value where there is nothing to hide. */
const scrubber = (patterns: ReadonlyArray<RE2JS>, fields: ReadonlySet<string>, replacement: string) => {
  const scrubText = (text: string): string => {
    const embedded = fields.size === 0 ? undefined : embeddedJson(text)
    if (isDeeperThan(embedded, maxEmbeddedDepth)) throw new Error("JSON in a string nests too deep to be redacted")
    const scrubbed = scrub(embedded, true)
    return patterns.reduce(
      (left, pattern) => (pattern.test(left) ? pattern.matcher(left).replaceAll(() => replacement) : left),
      scrubbed === embedded ? text : printJson(scrubbed)
    )
  }

  const scrubEntry = (holder: JsonObject, key: string, isData: boolean): unknown => {
    const value = holder[key]
    if (!isData && isStructural(holder, key)) return value
    if (isData && fields.has(key.toLowerCase())) return replacement
    return scrub(value, isData || dataKeys.has(key) || (key === "content" && "action" in holder))
  }

  const scrub = (value: unknown, isData: boolean): unknown => {
    if (typeof value === "string") return scrubText(value)
    if (Array.isArray(value)) {
      const items = value.map((item) => scrub(item, isData))
      return items.every((item, index) => item === value[index]) ? value : keepSpelling(items, value)
    }
    if (!isObject(value)) return value
    const entries = Object.keys(value).map((key) => [key, scrubEntry(value, key, isData)] as const)
    return entries.every(([key, child]) => child === value[key])
      ? value
      : keepSpelling(Object.fromEntries(entries), value)
  }

  return <A extends JsonObject | ErrorObject>(part: A) => scrub(part, false) as A
}

export const redact = ({
  patterns = [],
  fields = [],
  replacement = placeholder
}: Redact): Either.Either<Act, Objection> =>
  Either.try({
    try: (): Act => {
      const compiled = patterns.map((pattern) => RE2JS.compile(pattern))
      const scrub = scrubber(compiled, new Set(fields.map((field) => field.toLowerCase())), replacement)
      return ({ phase, message }) => {
        if (phase === "response") {
          const [result, error] = [message.result && scrub(message.result), message.error && scrub(message.error)]
          const isSame = result === message.result && error === message.error
          return isSame ? undefined : Interceptor.Modify({ result, error, conceal: true })
        }
        // The name says where the request goes.
        const { name: _, ...rest } = message.params
        const scrubbed = scrub(rest)
        return scrubbed === rest
          ? undefined
          : Interceptor.Modify({ params: { ...message.params, ...scrubbed }, conceal: true })
      }
    },
    catch: (error) => ({ field: "patterns", message: `${messageOf(error)}.` })
  })
