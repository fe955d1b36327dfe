/** Loads users' interceptors. A module cannot count on importing our copy of anything, so it is handed the API. */
import { stat } from "node:fs/promises"
import { pathToFileURL } from "node:url"
import { type Api, Block, Continue, Delay, type Interceptor, Mock, Modify, Pause } from "@signalbox/core/Interceptor"
import { messageOf } from "@signalbox/shared/Errors"
import { isObject } from "@signalbox/shared/Json"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Runtime from "effect/Runtime"

const timeLimit = Duration.seconds(30)

const flawOf = (value: unknown): string | undefined => {
  if (!isObject(value) || typeof value.name !== "string" || typeof value.intercept !== "function") {
    return "its function must return { name, intercept(context) }, or a list of them"
  }
  if (value.order !== undefined && !Number.isFinite(value.order)) return `the order of '${value.name}' is not a number`
  return value.timeout === undefined || Option.isSome(Duration.decodeUnknown(value.timeout))
    ? undefined
    : `the timeout of '${value.name}' must be milliseconds, or text such as "30 seconds"`
}

const instantiate = async (file: string, options: unknown, log: (message: string) => void) => {
  const found = await stat(file).catch(() => undefined)
  if (!found?.isFile()) throw new Error("there is no such file")
  // Node keeps a module by its URL, so an edited file needs a new one.
  const { default: make } = await import(`${pathToFileURL(file).href}?${found.mtimeMs}`)
  if (typeof make !== "function") throw new Error("it must `export default (api) => ({ name, intercept })`")
  const made: ReadonlyArray<unknown> = [
    await make({ Continue, Modify, Block, Mock, Pause, Delay, log } satisfies Api, options)
  ].flat()
  const flaw = made.map(flawOf).find((one) => one !== undefined)
  if (flaw !== undefined) throw new Error(flaw)
  return made as ReadonlyArray<Interceptor>
}

/** Fails with why the module cannot be used. */
export const load = (file: string, options: unknown): Effect.Effect<ReadonlyArray<Interceptor>, string> =>
  Effect.flatMap(Effect.runtime(), (runtime) =>
    Effect.tryPromise({
      try: () => instantiate(file, options, (message) => void Runtime.runFork(runtime, Effect.logInfo(message))),
      catch: messageOf
    })
  ).pipe(
    Effect.interruptible,
    Effect.timeoutFail({ duration: timeLimit, onTimeout: () => `it took over ${Duration.format(timeLimit)}` }),
    Effect.mapError((why) => `Cannot load ${file}: ${why}.`)
  )
