/** Options that several commands share. */
import * as Options from "@effect/cli/Options"
import * as Principals from "@signalbox/core/Principals"
import type { Config } from "@signalbox/runtime/Config"
import type { ConfigError } from "@signalbox/runtime/Failure"
import { itemsOf, flags as ofServe } from "@signalbox/runtime/ServeFlags"
import * as Settings from "@signalbox/runtime/Settings"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"

/** A `--name` that takes no value. */
export const toggle = (name: string, description: string): Options.Options<boolean> =>
  Options.withDescription(Options.boolean(name), description)

const valued = (name: string, value: string, description: string): Options.Options<string> =>
  Options.text(name).pipe(Options.withPseudoName(value), Options.withDescription(description))

export const optional = <A>(option: Options.Options<A>): Options.Options<A | undefined> =>
  Options.map(Options.optional(option), Option.getOrUndefined)

/** An optional `--name VALUE`, which is `undefined` when absent. */
export const text = (name: string, value: string, description: string): Options.Options<string | undefined> =>
  optional(valued(name, value, description))

/** `--name A,B`, which may also be repeated. An empty one, as from an unset variable, must not mean "all". */
export const list = (name: string, value: string, description: string): Options.Options<ReadonlyArray<string>> =>
  Options.filterMap(
    Options.repeated(valued(name, value, description)),
    (lists) => Option.liftPredicate(itemsOf(lists), (items) => items.length > 0 || lists.length === 0),
    `--${name} needs a value.`
  )

/** `--principal NAME`. A name without its prefix is nobody's, and would find nothing without saying why. */
export const principal = (description: string): Options.Options<string | undefined> =>
  Options.filterMap(
    text("principal", "NAME", description),
    Option.liftPredicate((name) => name === undefined || name === Principals.local || /^(?!group:)\w+:./.test(name)),
    `--principal must be ${Principals.forms}.`
  )

const MAX_LIMIT = 100_000

export const limit = (standard: number): Options.Options<number> =>
  Options.filterMap(
    text("limit", "N", `How many to list. Default: ${standard}`),
    (given = `${standard}`) =>
      Option.liftPredicate(Number(given), (n) => /^\d+$/.test(given) && n >= 1 && n <= MAX_LIMIT),
    `--limit must be from 1 to ${MAX_LIMIT}.`
  )

export const json: Options.Options<boolean> = toggle("json", "Print JSON instead of text")

export const home: Options.Options<string | undefined> = text("home", ...ofServe.home)

/** For every command that reads the config or the store. Parsed, they are a `Settings.Source`. */
export const source = { config: text("config", ...ofServe.config), home }

/** For a command that can talk to one server alone, as `serve` proxies it. */
export const front = {
  server: text("server", "NAME", "Only this server of mcpServers. With a command, the name that rules know it by"),
  env: list("env", ...ofServe.env)
}

/** The words after `--`, which the parser adds to the end of a command's arguments without a trace. */
export class AfterDashes extends Context.Reference<AfterDashes>()("signalbox/Flags/AfterDashes", {
  defaultValue: (): ReadonlyArray<string> => []
}) {}

/** Whether `--help` came with the name of a tool, which is then to be described and not called. */
export class ToolHelp extends Context.Reference<ToolHelp>()("signalbox/Flags/ToolHelp", {
  defaultValue: () => false
}) {}

/** Gives a command the Settings that its options name. With `only`, the config's other keys are not read. */
export const withSettings =
  ({ config, home }: Settings.Source, only?: ReadonlyArray<keyof Config>) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E | ConfigError, Exclude<R, Settings.Settings>> =>
    Effect.provide(effect, Settings.layerFile({ config, home, only }))
