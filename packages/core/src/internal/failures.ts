/** What a caller is told of a handler's failure, and what is logged in its place. */
import { messageOf } from "@signalbox/shared/Errors"
import { isObject, type JsonObject, parseJson, printJson } from "@signalbox/shared/Json"
import * as Cause from "effect/Cause"
import * as ConfigError from "effect/ConfigError"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { logRedacted, redact, withoutQueries } from "../CrashLog.js"

/** A failure as its caller may see it. `fields` is the encoded form of a declared one. */
export interface Disclosed {
  readonly message: string
  readonly fields?: unknown
}

/** The errors of @effect/platform, @effect/sql and their siblings carry a symbol that names the package. */
const isFromEffectPackage = (error: object | null): boolean =>
  error !== null &&
  (Object.getOwnPropertySymbols(error).some(({ description }) => description?.startsWith("@effect/")) ||
    isFromEffectPackage(Object.getPrototypeOf(error)))

/** Node's system errors, database drivers' and HTTP clients', by the members that each is known for. */
const isFromDriver = (error: JsonObject): boolean =>
  ["errno", "sqlState", "routine", "clientVersion", "isAxiosError", "response"].some((member) => member in error) ||
  /^(ERR|UND_ERR|SQLITE)_/.test(String(error.code))

/** Whether a library wrote the error. Those quote URLs, paths, statements and data, and are not meant for a caller. */
const isFromLibrary = (error: unknown): boolean => {
  if (Cause.isUnknownException(error)) return isFromLibrary(error.error)
  if (error instanceof AggregateError && error.errors.some(isFromLibrary)) return true
  if (!isObject(error)) return false
  if (error instanceof Error && !("_tag" in error)) return isFromDriver(error)
  return ParseResult.isParseError(error as unknown) || ConfigError.isConfigError(error) || isFromEffectPackage(error)
}

/** The error's tag or code, such as `SqlError` or `ENOENT`, which says what kind it is and nothing of its data. */
const kindOf = (error: unknown): string | undefined => {
  if (Cause.isUnknownException(error)) return kindOf(error.error)
  const kind = isObject(error) ? (error._tag ?? error.code) : undefined
  return typeof kind === "string" && /^\w{1,40}$/.test(kind) ? kind : undefined
}

const asDeclared = (error: unknown, schema: Schema.Schema.AnyNoContext): Disclosed | undefined => {
  const encoded: Option.Option<unknown> = Schema.encodeUnknownOption(schema)(error)
  if (Option.isNone(encoded)) return undefined
  const fields = encoded.value
  if (!isObject(fields)) return isFromLibrary(error) ? undefined : { message: "", fields }
  // A loose Schema such as `{ message }` fits a library's error too. Only its tag declares one.
  if (isFromLibrary(error) && fields._tag !== kindOf(error)) return undefined
  // A Schema.TaggedError without a message of its own prints its fields in place of one.
  const { message } = error as JsonObject
  const cause = fields.cause !== undefined && { cause: redact(parseJson(withoutQueries(printJson(fields.cause)))) }
  return {
    message: typeof message === "string" && !message.startsWith("{") ? redact(message) : "",
    fields: { ...fields, ...cause }
  }
}

/**
 * With a `declared` Schema, the failures that fit it are disclosed. Without one, the message is, unless a library
 * wrote it. All others are logged, and the caller learns only their kind.
 */
export const disclose = (
  error: unknown,
  declared: Schema.Schema.AnyNoContext | undefined,
  subject: string
): Effect.Effect<Disclosed> => {
  const log = Effect.suspend(() => logRedacted(`${subject} failed`, Cause.fail(error)))
  if (declared === undefined && !isFromLibrary(error)) {
    const thrown = Cause.isUnknownException(error) ? error.error : error
    const hasCause = isObject(thrown) && thrown.cause !== undefined
    return Effect.as(hasCause ? log : Effect.void, { message: redact(messageOf(error)) })
  }
  const disclosed = declared && asDeclared(error, declared)
  if (disclosed !== undefined) return Effect.succeed(disclosed)
  const kind = kindOf(error)
  return Effect.as(log, { message: `Internal error${kind ? ` (${kind})` : ""}. The server's log has the details.` })
}

/**
 * The text of a tool error: the message, then the fields as one line of JSON. They are no structured content, which
 * the official clients would check against the tool's output schema.
 */
export const toText = ({ message, fields }: Disclosed): string =>
  fields === undefined ? message : `${message}\n${printJson(fields)}`.trimStart()

export const fieldsIn = (text: string): Option.Option<unknown> =>
  Option.liftThrowable(parseJson)(text.slice(text.lastIndexOf("\n") + 1))
