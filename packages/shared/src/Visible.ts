/** Text that a person reads in order to approve it. */

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

/** Writes as `\uXXXX` whatever would show as nothing, break the line, or be obeyed by a terminal. */
export const escapeInvisible = (text: string): string =>
  text.replace(INVISIBLE, (character) => character.split("").map(escaped).join(""))
