/**
 * Schema's decoders, for JSON from outside. Schema makes a string of the field that tells a union's members apart,
 * which throws if that is an object with a "toString" key. Such a value is decoded again, in a form that cannot throw.
 */
import { isObject } from "@signalbox/protocol/internal/Json"
import * as Effect from "effect/Effect"
import type * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import type * as Schema from "effect/Schema"
import type { ParseOptions } from "effect/SchemaAST"

/** For arguments: every problem is reported, and an unknown name is one. */
export const strictly: ParseOptions = { errors: "all", onExcessProperty: "error" }

const printing = { [Symbol.toPrimitive]: () => "[object Object]" }

/** The same data, which `String` takes anywhere. It is the very same value if `String` took it before. */
const printable = (value: unknown): unknown => {
  if (Array.isArray(value)) {
    const items = value.map(printable)
    return items.every((item, index) => item === value[index]) ? value : items
  }
  if (!isObject(value)) return value
  const entries = Object.entries(value).map(([key, child]) => [key, printable(child)] as const)
  if (Object.hasOwn(value, "toString")) return Object.setPrototypeOf(Object.fromEntries(entries), printing)
  return entries.every(([key, child]) => child === value[key]) ? value : Object.fromEntries(entries)
}

export const decodeJsonEither = <A, I>(
  schema: Schema.Schema<A, I>,
  options?: ParseOptions
): ((value: unknown) => Either.Either<A, ParseResult.ParseIssue>) => {
  const decode = ParseResult.decodeUnknownEither(schema, options)
  return (value) => {
    try {
      return decode(value)
    } catch (defect) {
      const safe = printable(value)
      if (safe === value) throw defect
      return decode(safe)
    }
  }
}

export const decodeJson = <A, I, R>(
  schema: Schema.Schema<A, I, R>,
  options?: ParseOptions
): ((value: unknown) => Effect.Effect<A, ParseResult.ParseIssue, R>) => {
  const decode = ParseResult.decodeUnknown(schema, options)
  return (value) =>
    Effect.catchAllDefect(
      Effect.suspend(() => decode(value)),
      (defect) => {
        const safe = printable(value)
        return safe === value ? Effect.die(defect) : decode(safe)
      }
    )
}
