import { printJson } from "@signalbox/shared/Json"
import { asEscapes } from "@signalbox/shared/Wording"

const whole = new Intl.NumberFormat("en")
const timeOfDay = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" })
const dayOfYear = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" })

export const number = (value: number): string => whole.format(value)

/** With the day, unless it is today. */
export const time = (at: number): string =>
  new Date(at).toDateString() === new Date().toDateString()
    ? timeOfDay.format(at)
    : `${dayOfYear.format(at)} ${timeOfDay.format(at)}`

/** A length of time in its two largest units. */
export const span = (millis: number): string => {
  const seconds = Math.max(0, Math.round(millis / 1000))
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)]
  if (seconds < 60) return `${seconds}s`
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`
}

export const ago = (at: number, now: number): string => `${span(now - at).split(" ")[0]} ago`

export const duration = (millis: number): string => {
  if (millis < 1000) return `${millis.toFixed(millis < 10 ? 1 : 0)} ms`
  return millis < 60_000 ? `${(millis / 1000).toFixed(2)} s` : span(millis)
}

const invisible = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u

/** The selectors and joiners that an emoji is made of show in how it is drawn. */
const partsOfEmoji = [
  /(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]/u,
  /(?<=[#*\d])\ufe0f\u20e3/u,
  /(?<=\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier})?)\u200d\p{Extended_Pictographic}/u
]

const hidden = new RegExp(`(?=${invisible.source})(?!${partsOfEmoji.map(({ source }) => source).join("|")}).`, "gsu")

/** Writes as `\uXXXX` what would be invisible or would reorder the text, so that a person sees what they approve. */
export const visible = (text: string): string => text.replaceAll("\r\n", "\n").replace(hidden, asEscapes)

/** Indented JSON that parses back to the same value. */
export const pretty = (value: unknown): string => visible(printJson(value, 2) ?? "null")
