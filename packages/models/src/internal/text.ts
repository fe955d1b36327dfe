/** Wording and cutting of text for people and models. */
import { asEscapes } from "@signalbox/shared/Wording"

export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",")

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`

/** At most `length` characters from the start. Providers and PostgreSQL refuse half of a surrogate pair. */
export const startOf = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, "")

export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, "\ufffd")

/** The text, or its start and an ellipsis. */
export const clipped = (text: string, length: number): string =>
  text.length <= length ? text : `${startOf(text, length)}…`

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim()

/** A file name is text that others chose: on one line, in quotes, and unable to open or close a tag. */
export const quote = (name: string): string => JSON.stringify(name).replace(/[<>\u007f-\u009f\u2028\u2029]/g, asEscapes)
