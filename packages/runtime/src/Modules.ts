/**
 * Loads users' interceptors and adapters. A module cannot count on importing our copy of anything, so it is handed what
 * it needs, and may answer with Promises.
 */
import { stat } from "node:fs/promises"
import { pathToFileURL } from "node:url"
import { logCrash } from "@signalbox/core/CrashLog"
import { type Api, Block, Continue, Delay, type Interceptor, Mock, Modify, Pause } from "@signalbox/core/Interceptor"
import * as Adapter from "@signalbox/models/Adapter"
import type { Blueprint } from "@signalbox/models/Blueprint"
import { textOnly } from "@signalbox/models/Capabilities"
import { type AdapterError, PromptTooLong, ProviderError } from "@signalbox/models/ModelError"
import * as Parameters from "@signalbox/models/Parameters"
import * as Usage from "@signalbox/models/Usage"
import { messageOf } from "@signalbox/shared/Errors"
import { isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { isTimeSpan } from "@signalbox/shared/TimeSpan"
import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Runtime from "effect/Runtime"
import type { Module } from "./config/Fields.js"

const timeLimit = Duration.seconds(30)

/** Gives a function that fails with why a module cannot be used. `accept` throws that for one of its items. */
const loader =
  <A>(api: object, accept: (item: JsonObject) => A) =>
  (entry: typeof Module.Type): Effect.Effect<ReadonlyArray<A>, string> => {
    const { module: file, options } = typeof entry === "string" ? { module: entry, options: undefined } : entry
    const instantiate = async (runtime: Runtime.Runtime<never>) => {
      const found = await stat(file).catch(() => undefined)
      if (!found?.isFile()) throw new Error("there is no such file")
      // Node keeps a module by its URL, so an edited file needs a new one.
      const { default: make } = await import(`${pathToFileURL(file).href}?${found.mtimeMs}`)
      if (typeof make !== "function") throw new Error("it must `export default (api, options) => ({ … })`")
      const log = (message: string) => void Runtime.runFork(runtime, Effect.logInfo(message))
      return [await make({ ...api, log }, options)].flat().map((item) => accept(objectOrEmpty(item)))
    }
    return Effect.runtime().pipe(
      Effect.flatMap((runtime) => Effect.tryPromise({ try: () => instantiate(runtime), catch: messageOf })),
      Effect.interruptible,
      Effect.timeoutFail({ duration: timeLimit, onTimeout: () => `it took over ${Duration.format(timeLimit)}` }),
      Effect.mapError((why) => `Cannot load ${file}: ${why}.`)
    )
  }

type Load<A> = ReturnType<typeof loader<A>>

const toInterceptor = (item: JsonObject): Interceptor => {
  const { name, intercept, order, timeout } = item
  if (typeof name !== "string" || typeof intercept !== "function") {
    throw new Error("its function must return { name, intercept(context) }, or a list of them")
  }
  if (order !== undefined && !Number.isFinite(order)) throw new Error(`the order of '${name}' is not a number`)
  if (timeout !== undefined && !isTimeSpan(timeout)) {
    throw new Error(`the timeout of '${name}' must be milliseconds, or text such as "30s" or "30 seconds"`)
  }
  return item as JsonObject & Interceptor
}

export const loadInterceptors: Load<Interceptor> = loader(
  { Continue, Modify, Block, Mock, Pause, Delay } satisfies Omit<Api, "log">,
  toInterceptor
)

/** By their tags, since a module may have its own copy of the classes. */
const isAdapterError = (error: unknown): error is AdapterError =>
  error instanceof Error && ["ProviderError", "PromptTooLong", "TooManyRounds"].includes(Reflect.get(error, "_tag"))

/** A module's `generate` may return a Promise or an Effect, of a whole Reply or a part of one. */
const generating = (provider: string, item: JsonObject): Adapter.Adapter["generate"] => {
  const failure = (why: string) =>
    new ProviderError({ provider, reason: "BadResponse", message: `The adapter of ${provider} ${why}.` })
  // What else is thrown may hold a key, so it goes to the log alone.
  const hide = (thrown: unknown) =>
    Effect.zipRight(logCrash(`The adapter of ${provider} threw.`, thrown), failure("failed. See the log"))
  const { generate } = item as { generate(...args: ReadonlyArray<unknown>): unknown }

  return Effect.fnUntraced(function* (prompt, params, context, dispatcher) {
    const runExit = Runtime.runPromiseExit(yield* Effect.runtime())
    const call = async (signal: AbortSignal) => {
      const run = async <A, E>(effect: Effect.Effect<A, E>): Promise<A> => {
        const exit = await runExit(effect, { signal })
        if (Exit.isFailure(exit)) throw Cause.squash(exit.cause)
        return exit.value
      }
      const returned = await generate.call(item, prompt, params, { ...context, signal, run }, dispatcher)
      return Effect.isEffect(returned) ? (returned as Effect.Effect<unknown, unknown>) : Effect.succeed(returned)
    }
    const answered = yield* Effect.tryPromise({ try: call, catch: (thrown) => thrown }).pipe(
      Effect.flatten,
      Effect.catchAll((thrown) => (isAdapterError(thrown) ? Effect.fail(thrown) : hide(thrown)))
    )
    const reply = typeof answered === "string" ? { text: answered } : objectOrEmpty(answered)
    if (typeof reply.text !== "string") return yield* failure("must return the answer, or { text, usage }")
    const usage = { ...Usage.zero, ...objectOrEmpty(reply.usage) }
    const isCounted = Object.values(usage).every((count) => Number.isFinite(count ?? 0) && !(count < 0))
    if (!isCounted || Object.keys(Usage.zero).some((name) => Reflect.get(usage, name) === undefined)) {
      return yield* failure("returned a usage that is not numbers of tokens")
    }
    return { stopReason: "stop", ...reply, text: reply.text, usage } as const
  })
}

/** Fills in what the module leaves out. The Catalogue checks the rest, as it does for any adapter. */
const toAdapter = (item: JsonObject): Adapter.Adapter => {
  const { provider, models, generate, discover } = item
  if (typeof provider !== "string" || !Array.isArray(models) || typeof generate !== "function") {
    throw new Error(
      "its function must return { provider, models, generate(prompt, params, context) }, or a list of them"
    )
  }
  if (discover !== undefined && !Effect.isEffect(discover))
    throw new Error(`discover of '${provider}' is not an Effect`)
  const capabilities = { ...textOnly, ...objectOrEmpty(item.capabilities) }
  const toBlueprint = (model: JsonObject) =>
    ({
      id: "",
      description: `A model of ${provider}`,
      timeout: "10 minutes",
      ...model,
      capabilities: { ...capabilities, ...objectOrEmpty(model.capabilities) }
    }) as Blueprint
  return Adapter.make({
    parameters: Parameters.Common,
    ...item,
    provider,
    capabilities,
    models: models.map((model) => toBlueprint(isObject(model) ? model : { id: model })),
    generate: generating(provider, item)
  })
}

export const loadAdapters: Load<Adapter.Adapter> = loader({ ProviderError, PromptTooLong }, toAdapter)
