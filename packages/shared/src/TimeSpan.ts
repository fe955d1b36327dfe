/** Lengths of time, in the config's spelling (`"30s"`) and in Effect's (`"30 seconds"`). */
import * as Duration from "effect/Duration"
import * as Option from "effect/Option"

/** Whatever Effect takes for a Duration, or text such as `"500ms"`, `"30s"`, `"10m"`, `"2h"` or `"7d"`. */
export type TimeSpan = Duration.DurationInput | `${number}${"ms" | "s" | "m" | "h" | "d"}`

const UNITS: Readonly<Record<string, string>> = { ms: "millis", s: "seconds", m: "minutes", h: "hours", d: "days" }

/** The text of a length of time, in either spelling. */
export const pattern: RegExp = /^(\d+(?:\.\d+)?) *(ms|s|m|h|d|(?:nano|micro|milli|second|minute|hour|day|week)s?)$/

/** In Effect's spelling. Anything else is returned as it is, for whatever checks it. */
export const toInput = (span: TimeSpan): Duration.DurationInput => {
  const [, amount, unit] = (typeof span === "string" && pattern.exec(span)) || []
  return (unit === undefined ? span : `${amount} ${UNITS[unit] ?? unit}`) as Duration.DurationInput
}

export const decode = (span: TimeSpan): Duration.Duration => Duration.decode(toInput(span))

export const toMillis = (span: TimeSpan): number => Duration.toMillis(toInput(span))

export const isTimeSpan = (value: unknown): value is TimeSpan =>
  Option.isSome(Duration.decodeUnknown(toInput(value as TimeSpan)))
