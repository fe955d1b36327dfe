/**
 * Schema's decoders, for JSON from outside. Schema makes a string of the field that tells a union's members apart,
 * which throws if that is an object with a "toString" key. Such a value is decoded again, in a form that cannot throw.
 *
 * A Schema that asks for a `number` asks for a double, so there an `ExactNumber` is given as the nearest one.
 */
import { hasExactNumber, isObject, rounded } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import type * as Schema from "effect/Schema"
import type { ParseOptions } from "effect/SchemaAST"

/** For arguments: every problem is reported, and an unknown name is one. */
export const strictly: ParseOptions = { errors: "all", onExcessProperty: "error" }

const allErrors: ParseOptions = { errors: "all" }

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

/** `value` with plain numbers where the Schema refused an `ExactNumber`. Those that it takes keep their digits. */
const roundedWhereRefused = (value: unknown, issue: ParseResult.ParseIssue): unknown => {
  const refused = new Set(ParseResult.ArrayFormatter.formatIssueSync(issue).map(({ path }) => path.join("\0")))
  return rounded(value, (path) => refused.has(path.join("\0")))
}

export const decodeJsonEither = <A, I>(
  schema: Schema.Schema<A, I>,
  options?: ParseOptions
): ((value: unknown) => Either.Either<A, ParseResult.ParseIssue>) => {
  const decode = ParseResult.decodeUnknownEither(schema, options)
  const attempt = (value: unknown, override?: ParseOptions) => {
    try {
      return decode(value, override)
    } catch (defect) {
      const safe = printable(value)
      if (safe === value) throw defect
      return decode(safe, override)
    }
  }
  return (value) => {
    const first = attempt(value)
    if (Either.isRight(first) || !hasExactNumber(value)) return first
    return attempt(value, allErrors).pipe(
      Either.orElse((issue) => attempt(roundedWhereRefused(value, issue))),
      Either.orElse(() => attempt(rounded(value)))
    )
  }
}

export const decodeJson = <A, I, R>(
  schema: Schema.Schema<A, I, R>,
  options?: ParseOptions
): ((value: unknown) => Effect.Effect<A, ParseResult.ParseIssue, R>) => {
  const decode = ParseResult.decodeUnknown(schema, options)
  const attempt = (value: unknown, override?: ParseOptions) =>
    Effect.catchAllDefect(
      Effect.suspend(() => decode(value, override)),
      (defect) => {
        const safe = printable(value)
        return safe === value ? Effect.die(defect) : decode(safe, override)
      }
    )
  return (value) =>
    Effect.catchIf(
      attempt(value),
      () => hasExactNumber(value),
      () =>
        attempt(value, allErrors).pipe(
          Effect.catchAll((issue) => attempt(roundedWhereRefused(value, issue))),
          Effect.orElse(() => attempt(rounded(value)))
        )
    )
}
