/** Frames a file's text for a prompt. */
import { createHash } from "node:crypto"
import { quote } from "../text.js"
import * as Tokens from "./tokens.js"

export { load } from "./content.js"

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16)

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

const FRAME_TOKENS = 50

/** The tokens of a file once framed, without building the frame. */
export const tokens = (name: string, text: string): number => {
  let lines = 1
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++
  // Some tokenizers spend a token on every digit, and one more on the bar.
  let prefixes = lines
  for (let floor = 1; floor <= lines; floor *= 10) prefixes += lines - floor + 1
  return FRAME_TOKENS + Tokens.estimate(name) + Tokens.estimate(text) + prefixes
}
