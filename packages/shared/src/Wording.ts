/** Puts names, numbers and other people's text into messages. */

/** `\uXXXX` for each UTF-16 unit. */
export const asEscapes = (text: string): string =>
  text
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("")

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

/** For what a person approves: writes out whatever would show as nothing, break the line, or be obeyed by a terminal. */
export const escapeInvisible = (text: string): string => text.replace(INVISIBLE, asEscapes)

/** At most `length` characters from the start. Providers and PostgreSQL refuse half of a surrogate pair. */
export const startOf = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, "")

/** The text, or its start and an ellipsis. */
export const shorten = (text: string, length: number): string =>
  text.length > length ? `${startOf(text, length)}…` : text

/** Such as `12,345`. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",")

/** Such as `1 file` or `1,200 files`. */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`

/** Such as `a, b and 3 more`. */
export const firstFew = (names: ReadonlyArray<string>, most: number): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "")
