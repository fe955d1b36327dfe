/** `read_file`: lines of one file, from any point or from its end. */

import { counted, startOf } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import type { ContextError } from "../../../Errors.js"
import { quote } from "../../text.js"
import * as Frame from "../frame.js"
import type { Range } from "../ranges.js"
import * as Tokens from "../tokens.js"
import { type Attachments, openFile } from "./attachments.js"
import * as Tool from "./tool.js"

const costOf = (line: string, number: number, tokens: number): number =>
  line.length > tokens * 20 ? Number.POSITIVE_INFINITY : Tokens.estimate(`${number}|${line}\n`)

/** How many lines the tokens pay for, going from the line `from` to the line `to`, which may be an earlier one. */
export const affordable = (lines: ReadonlyArray<string>, from: number, to: number, tokens: number): number => {
  const step = to < from ? -1 : 1
  let left = tokens
  for (let number = from; number !== to + step; number += step) {
    left -= costOf(lines[number - 1] ?? "", number, left)
    if (left < 0) return Math.abs(number - from)
  }
  return Math.abs(to - from) + 1
}

/** The lines that `start_line` and `end_line` ask for. */
export const rangeAsked = Effect.fnUntraced(function* (
  args: Tool.Arguments,
  name: string,
  length: number
): Effect.fn.Return<Range, ContextError> {
  const first = yield* Tool.whole(args, "start_line", 1)
  const last = Math.min(yield* Tool.whole(args, "end_line", length), length)
  if (first <= last) return [first, last]
  return yield* Tool.refuse(
    `${quote(name)} has ${counted(length, "line")}, and 'start_line' may not pass that or 'end_line'.`
  )
})

const startWithin = (line: string, tokens: number): string => {
  let length = Math.min(line.length, tokens * 4)
  while (Tokens.estimate(line.slice(0, length)) > tokens) length = Math.floor(length * 0.8)
  return startOf(line, length)
}

const run = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments, tokens: number) {
  const { content, name, path } = yield* openFile(attached, args)
  const lines = Frame.linesOf(content)
  if (lines.length === 0) return { text: `${quote(name)} is empty.` }
  const length = `The file has ${counted(lines.length, "line")}.`

  // Of a tail that does not fit, the end is what matters.
  const tail = Math.min(yield* Tool.whole(args, "tail", 0, 0), lines.length)
  const fitting = tail === 0 ? 0 : Math.max(1, affordable(lines, lines.length, lines.length - tail + 1, tokens))
  const [first, last] =
    tail > 0 ? [lines.length - fitting + 1, lines.length] : yield* rangeAsked(args, name, lines.length)
  const column = yield* Tool.whole(args, "start_column", 1)
  lines[first - 1] = lines[first - 1]?.slice(column - 1) ?? ""

  const count = affordable(lines, first, last, tokens)
  if (count === 0) {
    const part = startWithin(lines[first - 1] ?? "", tokens)
    const next = `${length} Continue with start_line ${first} and start_column ${column + part.length}.`
    return { text: Tool.framed(name, Frame.numbered([part], first)) + next, glimpsed: [path] }
  }
  const end = first + count - 1
  const endings = [
    ...(end < last ? [`${length} Continue with start_line ${end + 1}.`] : []),
    ...(fitting < tail ? [`${length} Only the last ${counted(fitting, "line")} fit.`] : [])
  ]
  return {
    text: Tool.framed(name, Frame.numbered(lines.slice(first - 1, end), first)) + endings.join(""),
    read: [{ path, lines: [first, end] as const, isAll: count === lines.length && column === 1 }]
  }
})

export const readFile: Tool.Tool = {
  name: "read_file",
  description: "Read an attached file, with line numbers.",
  inputSchema: {
    type: "object",
    properties: {
      path: { type: "string" },
      start_line: Tool.integer("Default 1"),
      end_line: Tool.integer("Default: the last"),
      start_column: Tool.integer("To continue a cut line"),
      tail: Tool.integer("Read the last N lines instead")
    },
    required: ["path"]
  },
  run
}
