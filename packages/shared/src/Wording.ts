/** Puts names and other people's text into messages. */

/** `\uXXXX` for each UTF-16 unit. */
export const asEscapes = (text: string): string =>
  text
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("")

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

/** For what a person approves: writes out whatever would show as nothing, break the line, or be obeyed by a terminal. */
export const escapeInvisible = (text: string): string => text.replace(INVISIBLE, asEscapes)

/** The text, or its first `length` characters and an ellipsis. */
export const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text

/** Such as `a, b and 3 more`. */
export const firstFew = (names: ReadonlyArray<string>, most: number): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "")
