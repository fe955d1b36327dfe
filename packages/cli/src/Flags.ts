/** Options that several commands share. */
import * as Options from "@effect/cli/Options"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { ConfigError } from "./Failure.js"
import * as Settings from "./Settings.js"

export const json: Options.Options<boolean> = Options.boolean("json").pipe(
  Options.withDescription("Print JSON instead of text")
)

/** An optional `--name VALUE`, which is `undefined` when absent. */
export const text = (name: string, value: string, description: string): Options.Options<string | undefined> =>
  Options.text(name).pipe(
    Options.withPseudoName(value),
    Options.withDescription(description),
    Options.optional,
    Options.map(Option.getOrUndefined)
  )

export const config: Options.Options<string | undefined> = text(
  "config",
  "FILE",
  "The config file. Default: config.json in SIGNALBOX_HOME"
)

/** The words after `--`, which the parser adds to the end of a command's arguments without a trace. */
export class AfterDashes extends Context.Reference<AfterDashes>()("signalbox/Flags/AfterDashes", {
  defaultValue: (): ReadonlyArray<string> => []
}) {}

/** Gives a command the Settings that its `--config` names. */
export const withSettings =
  (file: string | undefined) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E | ConfigError, Exclude<R, Settings.Settings>> =>
    Effect.provide(effect, Settings.layerFile({ file }))
