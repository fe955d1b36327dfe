/** The command's logger. It writes to stderr, because on stdio stdout carries the protocol and nothing else. */
import * as Cause from "effect/Cause"
import type * as Effect from "effect/Effect"
import * as Inspectable from "effect/Inspectable"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Output from "./Output.js"

const LEVELS: Readonly<Record<string, LogLevel.LogLevel>> = {
  debug: LogLevel.Debug,
  info: LogLevel.Info,
  warn: LogLevel.Warning,
  warning: LogLevel.Warning,
  error: LogLevel.Error,
  none: LogLevel.None
}

const show = (value: unknown): string =>
  value instanceof Error ? value.message : Inspectable.toStringUnknown(value, 0)

const logger = Logger.make(({ annotations, cause, date, logLevel, message }) => {
  const words = [
    process.stderr.isTTY ? Output.localTime(date) : date.toISOString(),
    logLevel.label,
    ...(Array.isArray(message) ? message : [message]).map(show),
    ...Array.from(annotations, ([key, value]) => `${key}=${show(value)}`)
  ]
  const entry = Cause.isEmpty(cause) ? words.join(" ") : `${words.join(" ")}\n${Cause.pretty(cause)}`
  // Indented, so that a line inside a message cannot pass for an entry of its own.
  process.stderr.write(`${Output.harmless(entry).replaceAll("\n", "\n  ")}\n`)
})

const jsonLogger = Logger.make(({ annotations, cause, date, logLevel, message }) => {
  const entry = {
    time: date.toISOString(),
    level: logLevel.label.toLowerCase(),
    message: (Array.isArray(message) ? message : [message]).map(show).join(" "),
    cause: Cause.isEmpty(cause) ? undefined : Cause.pretty(cause)
  }
  const notes = Object.fromEntries(Array.from(annotations, ([key, value]) => [key, show(value)]))
  process.stderr.write(`${Output.harmless(JSON.stringify({ ...notes, ...entry }))}\n`)
})

/** Whether `SIGNALBOX_LOG_FORMAT` asks for one JSON object a line. */
export const isJson = (): boolean => process.env.SIGNALBOX_LOG_FORMAT?.toLowerCase() === "json"

const chosenLevel = (): LogLevel.LogLevel | undefined => LEVELS[process.env.SIGNALBOX_LOG_LEVEL?.toLowerCase() ?? ""]

/** For a command that prints one answer, which servers' chatter would bury: by default only warnings are logged. */
export const quietly = <A, E, R>(command: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Logger.withMinimumLogLevel(command, chosenLevel() ?? LogLevel.Warning)

/** Logs at the level named by `SIGNALBOX_LOG_LEVEL`, by default `info`. */
export const layer: Layer.Layer<never> = Layer.suspend(() =>
  Layer.merge(
    Logger.replace(Logger.defaultLogger, isJson() ? jsonLogger : logger),
    Logger.minimumLogLevel(chosenLevel() ?? LogLevel.Info)
  )
)
