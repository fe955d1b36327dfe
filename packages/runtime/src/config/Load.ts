/** Reads a config: bytes to text, text to JSON, variables expanded, and the whole decoded by the Schema. */
import { createReadStream, readFileSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { decodeJson, strictly } from "@signalbox/core/SchemaJson"
import { isObject, keepSpellingDeep, objectOrEmpty } from "@signalbox/shared/Json"
import * as Text from "@signalbox/shared/Text"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Schema from "effect/Schema"
import type { Config, Input } from "../Config.js"
import { ConfigError } from "../Failure.js"
import { Basics } from "./Basics.js"
import { explain } from "./Explain.js"
import { BaseDirectory } from "./Fields.js"
import * as Jsonc from "./Jsonc.js"
import { type Problem, type Source, toError } from "./Problem.js"
import * as Variables from "./Variables.js"

export const MAX_BYTES = 1024 * 1024

export interface Loaded {
  readonly config: Config
  /** The config as written, with its variables expanded. */
  readonly written: Readonly<Record<string, unknown>>
  /** The same before they were expanded, and so without what they stand for. */
  readonly unexpanded: Readonly<Record<string, unknown>>
  /** Whether the file held nothing but blanks and comments. */
  readonly blank: boolean
  /** Tells a problem with its place in the file, and without what came from the environment. */
  readonly reject: (problems: ReadonlyArray<Problem>) => ConfigError
}

/** A config in code may hold a Duration. */
const durationAsText = (value: unknown) => (Duration.isDuration(value) ? `${Duration.toMillis(value)}ms` : undefined)

const loadWhole = Effect.promise(async () => (await import("../Config.js")).Config)

/** An unknown key takes the whole Schema too, which may know what was meant. */
const schemaFor = (value: unknown): Effect.Effect<Schema.Schema<Config, Input>> =>
  Object.keys(objectOrEmpty(value)).every((key) => Object.hasOwn(Basics.fields, key))
    ? Effect.succeed(Basics)
    : loadWhole

const decode = Effect.fnUntraced(function* (source: Source, value: unknown, base: string, env: Variables.Environment) {
  const expanded = Variables.expand(value === undefined ? {} : value, env, durationAsText)
  const reject = (problems: ReadonlyArray<Problem>) =>
    toError(
      source,
      problems.map((problem) => ({ ...problem, message: expanded.conceal(problem.message) }))
    )
  if (expanded.problems.length > 0) return yield* reject(expanded.problems)
  const config = yield* decodeJson(
    yield* schemaFor(value),
    strictly
  )(expanded.value).pipe(
    Effect.provideService(BaseDirectory, base),
    Effect.mapError((issue) => reject(explain(issue)))
  )
  keepSpellingDeep(config, value)
  return {
    config,
    written: expanded.value as Loaded["written"],
    unexpanded: objectOrEmpty(value),
    blank: value === undefined,
    reject
  } satisfies Loaded
})

/** A config given in code. Its paths are relative to the working directory. */
export const fromValue = (
  value: unknown,
  env: Variables.Environment = process.env
): Effect.Effect<Loaded, ConfigError> =>
  decode({ name: "config", text: "", offsetOf: () => undefined }, value, process.cwd(), env)

/** Without the known keys that are not wanted. An unknown one stays, since it may be a wanted one misspelt. */
const narrowed = (value: unknown, only: ReadonlyArray<string> | undefined): Effect.Effect<unknown> =>
  only === undefined || !isObject(value)
    ? Effect.succeed(value)
    : Effect.map(loadWhole, ({ fields }) =>
        Object.fromEntries(Object.entries(value).filter(([key]) => only.includes(key) || !Object.hasOwn(fields, key)))
      )

/** The text of the config file at the absolute path `file`. */
export const fromText = (
  text: string,
  file: string,
  env: Variables.Environment = process.env,
  only?: ReadonlyArray<keyof Config>
): Effect.Effect<Loaded, ConfigError> =>
  Either.match(Jsonc.parse(text), {
    onLeft: (problems) => Effect.fail(toError({ name: file, text, offsetOf: () => undefined }, problems)),
    onRight: ({ value, offsetOf }) =>
      Effect.flatMap(narrowed(value, only), (kept) => decode({ name: file, text, offsetOf }, kept, dirname(file), env))
  })

/** Whoever writes a draft may not be allowed to learn anything of the server. */
const noVariables: Variables.Environment = { userHome: undefined, workspaceFolder: undefined }

/** One rule or a list of them, read as it would be inside `rules`, but without the environment. */
export const draftRules = Effect.fnUntraced(function* (
  pasted: string
): Effect.fn.Return<NonNullable<Config["rules"]>, ConfigError> {
  const text = pasted.replace(/,\s{0,100}$/, "")
  const source: Source = { name: "draft", text, offsetOf: () => undefined }
  const { value, offsetOf } = yield* Either.mapLeft(Jsonc.parse(text), (problems) => toError(source, problems))
  if (value === undefined) return yield* new ConfigError({ message: "Write a rule, or a list of rules." })
  const [variable] = Variables.expand(value, noVariables).unset
  if (variable !== undefined) {
    return yield* new ConfigError({
      message: `A draft is tried without the environment. Write the value of \${${variable}}, or $\${${variable}} for that very text.`
    })
  }
  const isList = Array.isArray(value)
  const placed: Source = { ...source, offsetOf: (path) => offsetOf(path.slice(isList ? 1 : 2)) }
  const { config } = yield* decode(placed, { rules: isList ? value : [value] }, process.cwd(), noVariables)
  return config.rules ?? []
})

const UNREADABLE: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EISDIR: "it is a folder; name the file in it",
  ENOENT: "there is no such file"
}

/** A stream is slow to set up, so it is only for a pipe, or a file that is too large to hold. */
const readBytes = async (file: string): Promise<Buffer> => {
  const found = statSync(file)
  if (found.isFile() && found.size <= MAX_BYTES) return readFileSync(file)
  return Buffer.concat(await createReadStream(file, { end: MAX_BYTES }).toArray())
}

export const readText = (file: string): Effect.Effect<string, ConfigError> => {
  const refuse = (why: string) => new ConfigError({ message: `Cannot read the config ${file}: ${why}.` })
  return Effect.tryPromise({
    try: () => readBytes(file),
    catch: (error) => {
      const { code = "", message } = error as NodeJS.ErrnoException
      return refuse(UNREADABLE[code] ?? message)
    }
  }).pipe(
    Effect.flatMap((bytes) => {
      if (bytes.length > MAX_BYTES) return refuse("it is larger than the limit of 1 MiB")
      return Text.isBinary(bytes)
        ? refuse("it is not a text file. Save it as UTF-8")
        : Effect.succeed(Text.decode(bytes))
    })
  )
}

export const fromFile = (file: string, only?: ReadonlyArray<keyof Config>): Effect.Effect<Loaded, ConfigError> =>
  Effect.flatMap(readText(file), (text) => fromText(text, file, process.env, only))
