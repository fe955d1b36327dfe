/** Makes text that others wrote safe to show to a model. */
import { asEscapes } from "@signalbox/shared/Wording"

export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, "\ufffd")

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim()

/** A file name is text that others chose: on one line, in quotes, and unable to open or close a tag. */
export const quote = (name: string): string => JSON.stringify(name).replace(/[<>\u007f-\u009f\u2028\u2029]/g, asEscapes)
