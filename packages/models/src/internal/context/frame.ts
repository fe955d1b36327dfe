/** Frames a file's text for a prompt. */
import { hash } from "node:crypto"
import { shorten } from "@signalbox/shared/Wording"
import { oneLine, quote } from "../text.js"
import type { Definition } from "./definitions.js"
import type { Range } from "./ranges.js"
import * as Ranges from "./ranges.js"
import * as Tokens from "./tokens.js"

export const digest = (text: string): string => hash("sha256", text).slice(0, 16)

export const linesOf = (text: string): Array<string> => {
  const lines = text.split("\n")
  if (lines.at(-1) === "") lines.pop()
  return lines
}

/**
 * The closing tag carries a hash of the text, which the text cannot contain, and every line of the file starts with
 * its number. The same file always gives the same frame, which providers' caches and tapes depend on.
 */
export const around = (name: string, hash: string, numberedLines: string): string =>
  `<file-${hash} path=${quote(name)}>\n${numberedLines}</file-${hash}>\n`

export const numbered = (lines: ReadonlyArray<string>, first = 1): string =>
  lines.map((line, index) => `${first + index}|${line}\n`).join("")

const FRAME_TOKENS = 35
/** A line's number and its bar. A number of four digits takes one more. */
const PREFIX_TOKENS = 2.5

/** About the tokens of `count` numbered lines with this text, of which the last has the number `last`. */
export const tokensOfLines = (text: string, count: number, last: number): number =>
  Tokens.estimate(text) + Math.ceil(count * PREFIX_TOKENS) + Math.max(0, Math.min(count, last - 999))

/** About the tokens of a file once framed, without building the frame. */
export const tokens = (name: string, text: string): number => {
  let lines = 1
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++
  return FRAME_TOKENS + Tokens.estimate(name) + tokensOfLines(text, lines, lines)
}

const MAX_NAME_LENGTH = 60

/**
 * The numbered lines of merged ranges. One line stands for each gap, and names those of `outline` that start there.
 * It has no number, so it cannot be taken for a line of the file.
 */
export const excerpts = (
  lines: ReadonlyArray<string>,
  ranges: ReadonlyArray<Range>,
  outline: ReadonlyArray<Definition> = []
): string => {
  const gap = (first: number, last: number) => {
    if (first > last) return ""
    const names = outline
      .filter(({ line }) => first <= line && line <= last)
      .map(
        ({ end, line, name }) => `${shorten(oneLine(name), MAX_NAME_LENGTH)} ${end > last ? `${line}-${end}` : line}`
      )
    return `… ${Ranges.inWords([[first, last]])} not shown${names.length === 0 ? "" : `, with ${names.join(", ")}`}\n`
  }
  let text = ""
  let next = 1
  for (const [first, last] of ranges) {
    text += gap(next, first - 1) + numbered(lines.slice(first - 1, last), first)
    next = last + 1
  }
  return text + gap(next, lines.length)
}
