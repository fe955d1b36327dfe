/** The config in force, where it came from, and its changes while the server runs. */
import { existsSync, realpathSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { isDeepStrictEqual } from "node:util"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import * as SubscriptionRef from "effect/SubscriptionRef"
import type { Config, Input } from "./Config.js"
import * as Load from "./config/Load.js"
import type { Problem } from "./config/Problem.js"
import { resolvePath } from "./config/paths.js"
import { ConfigError } from "./Failure.js"
import * as Home from "./Home.js"
import { Launch } from "./Launch.js"

/** Agents start many copies on stdio, which are mostly idle. */
const POLL_MILLIS = { stdio: 2000, other: 500 }

/** Lets an editor finish writing. */
const SETTLE = "100 millis"

/** Differs after any change to the file, or to where its path leads. */
const stampOf = (file: string): string | undefined => {
  try {
    const found = statSync(file, { throwIfNoEntry: false })
    return found && [found.dev, found.ino, found.size, found.mtimeMs, found.ctimeMs].join()
  } catch (error) {
    return (error as NodeJS.ErrnoException).code
  }
}

/**
 * Runs `onChange` after each change, one run at a time, and once at the start for a change made before the watch.
 * It polls, since events get lost when an editor replaces the file, a symlink is swapped or the file is yet to exist.
 * Node's `watchFile` would wake three threads for each look.
 */
const watch = (file: string, onChange: Effect.Effect<void>): Effect.Effect<void, never, Scope.Scope> =>
  Effect.gen(function* () {
    const changed = yield* Effect.makeLatch(true)
    const interval = POLL_MILLIS[(yield* Launch).stdio ? "stdio" : "other"]
    let seen = stampOf(file)
    const look = () => {
      const stamp = stampOf(file)
      if (stamp !== seen) changed.unsafeOpen()
      seen = stamp
    }
    yield* Effect.acquireRelease(
      Effect.sync(() => setInterval(look, interval).unref()),
      (timer) => Effect.sync(() => clearInterval(timer))
    )
    const once = Effect.all([changed.await, Effect.sleep(SETTLE), changed.close, onChange], { discard: true })
    yield* Effect.forkScoped(Effect.interruptible(Effect.forever(once)))
  })

/** A way to have no rules in force without meaning to. It is valid, so it is only warned of. */
export interface Oversight {
  readonly message: string
  readonly fix: string
}

/** As after a save that failed. */
const empty = (file: string): Oversight => ({
  message: `${file} is empty, so no rules apply.`,
  fix: "Restore it, or write {} if that is meant."
})

/** A `config.jsonc` beside the default file, unless that is a link to it. */
const ignoredBeside = (file: string): ReadonlyArray<Oversight> => {
  const other = `${file}c`
  if (!existsSync(other) || (existsSync(file) && realpathSync(file) === realpathSync(other))) return []
  return [{ message: `${other} is ignored.`, fix: "Put its contents in config.json, which may have comments too." }]
}

export { InvalidSetting } from "./config/Problem.js"

/** Checks a config and returns the Effect that puts it into force. It must change nothing itself. */
export type Prepare<R = never> = (config: Config) => Effect.Effect<Effect.Effect<void>, Problem, R>

/** How one reading of the config ended. */
export interface Reading {
  /** The last config that was accepted. */
  readonly loaded: Load.Loaded
  /** Why this one was not. */
  readonly refusal?: string
}

export class Settings extends Context.Tag("signalbox/Settings")<
  Settings,
  {
    /** The folder for state. It exists. */
    readonly home: string
    /** The config file, which need not exist when it is the default one. None for a config given in code. */
    readonly file: string | undefined
    /** What relative paths in the config are relative to. */
    readonly directory: string
    /** What was amiss at the start, short of an error. It has been logged. */
    readonly oversights: ReadonlyArray<Oversight>
    /** The config in force. A reload changes only the keys that something follows. */
    readonly current: Effect.Effect<Config>
    /**
     * Prepares and applies the config now, and again whenever a reload changes one of `keys`. A reload is applied only
     * after every follower has prepared it, so one failure keeps the last good config for all.
     */
    follow<R = never>(
      keys: ReadonlyArray<keyof Config>,
      prepare: Prepare<R>
    ): Effect.Effect<void, ConfigError, R | Scope.Scope>
    /** The last reading, and then each one that follows. */
    readonly readings: Stream.Stream<Reading>
    /** The error for a setting that cannot be used, with its place in the file. */
    reject(problem: Problem): ConfigError
  }
>() {}

interface Follower {
  readonly keys: ReadonlyArray<string>
  readonly prepare: Prepare
}

const make = Effect.fnUntraced(function* (
  home: string,
  file: string | undefined,
  first: Load.Loaded,
  oversights: Settings["Type"]["oversights"] = []
) {
  const reading = yield* SubscriptionRef.make<Reading>({ loaded: first })
  const followers = new Set<Follower>()
  const lock = Effect.unsafeMakeSemaphore(1).withPermits(1)
  let loaded = first
  let current = first.config

  const settings = Settings.of({
    home,
    file,
    directory: file === undefined ? process.cwd() : dirname(file),
    oversights,
    readings: reading.changes,
    current: Effect.sync(() => current),
    reject: (problem) => loaded.reject([problem]),
    follow: <R>(keys: ReadonlyArray<string>, prepare: Prepare<R>) =>
      Effect.gen(function* () {
        const context = yield* Effect.context<R>()
        const follower: Follower = { keys, prepare: (config) => Effect.provide(prepare(config), context) }
        yield* Effect.flatten(Effect.mapError(follower.prepare(current), (problem) => loaded.reject([problem])))
        followers.add(follower)
        yield* Effect.addFinalizer(() => Effect.sync(() => followers.delete(follower)))
      }).pipe(lock)
  })

  const replace = Effect.fnUntraced(function* (next: Load.Loaded) {
    const keys = Object.keys({ ...loaded.written, ...next.written }) as Array<keyof Config>
    const changed = keys.filter(
      (key) => key !== "$schema" && !isDeepStrictEqual(loaded.written[key], next.written[key])
    )
    const concerned = [...followers].filter((follower) => changed.some((key) => follower.keys.includes(key)))
    const live = changed.filter((key) => concerned.some((follower) => follower.keys.includes(key)))
    const config: Config = { ...current, ...Object.fromEntries(live.map((key) => [key, next.config[key]])) }
    const commits = yield* Effect.forEach(concerned, (follower) => follower.prepare(config)).pipe(
      Effect.mapError((problem) => next.reject([problem]))
    )
    loaded = next
    current = config
    yield* Effect.all(commits)
    if (live.length > 0) yield* Effect.logInfo(`Reloaded the config: ${live.join(", ")} changed.`)
    const waiting = changed.filter((key) => !live.includes(key))
    if (waiting.length > 0) yield* Effect.logWarning(`Restart Signalbox to apply the change to ${waiting.join(", ")}.`)
  }, lock)

  const refuse = ({ message }: ConfigError) =>
    Effect.zipRight(
      Effect.logError(`Keeping the last good config. ${message}`),
      SubscriptionRef.set(reading, { loaded, refusal: message })
    )

  const reload = (path: string) =>
    Effect.gen(function* () {
      if (loaded.blank && !existsSync(path)) return
      const next = yield* Load.fromFile(path)
      // A file caught between truncation and writing must not switch every rule off.
      if (next.blank && !loaded.blank)
        return yield* new ConfigError({ message: `${path} is empty. Write {} to clear it.` })
      yield* replace(next)
    }).pipe(
      Effect.matchEffect({ onSuccess: () => SubscriptionRef.set(reading, { loaded }), onFailure: refuse }),
      Effect.catchAllDefect((defect) => Effect.logError("The config could not be reloaded.", Cause.die(defect)))
    )

  return { settings, reload }
})

export interface Options {
  /** The folder for state. Default: `SIGNALBOX_HOME`, or the user's data directory. */
  readonly home?: string | undefined
}

const prepareHome = (options: Options) =>
  Effect.tap(
    Effect.sync(() => Home.locate(options.home)),
    Home.prepare
  )

/** A config given in code, checked as a file would be. */
export const layer = (config: Input = {}, options: Options = {}): Layer.Layer<Settings, ConfigError> =>
  Layer.effect(
    Settings,
    Effect.gen(function* () {
      const loaded = yield* Load.fromValue(config)
      const { settings } = yield* make(yield* prepareHome(options), undefined, loaded)
      return settings
    })
  )

/** What `--config` and `--home` say. */
export interface Source extends Options {
  /** Default: `config.json` in the home folder, if it is there. The working directory is never searched. */
  readonly config?: string | undefined
}

/** Only the default file may be `absent`. One that was asked for must be there. */
export const locate = ({ config, home }: Source): { readonly file: string; readonly absent: boolean } => {
  const file = config === undefined ? Home.configFile(Home.locate(home)) : resolvePath(process.cwd(), config)
  return { file, absent: config === undefined && !existsSync(file) }
}

export interface FileOptions extends Source {
  /** Reload when the file changes. */
  readonly watch?: boolean | undefined
  /** Read just these keys, so that the variables of the others need not be set. Not with `watch`. */
  readonly only?: ReadonlyArray<keyof Config> | undefined
}

export const layerFile = (options: FileOptions = {}): Layer.Layer<Settings, ConfigError> =>
  Layer.scoped(
    Settings,
    Effect.gen(function* () {
      const home = yield* prepareHome(options)
      const { file, absent } = locate(options)
      const first = yield* absent ? Load.fromText("", file) : Load.fromFile(file, options.only)
      const oversights = [
        ...(first.blank && !absent ? [empty(file)] : []),
        ...(options.config === undefined ? ignoredBeside(file) : [])
      ]
      for (const { message, fix } of oversights) yield* Effect.logWarning(`${message} ${fix}`)
      const { settings, reload } = yield* make(home, file, first, oversights)
      // A pipe, as from `--config <(…)`, can be read only once.
      if (options.watch && (absent || statSync(file, { throwIfNoEntry: false })?.isFile()))
        yield* watch(file, reload(file))
      return settings
    })
  )
