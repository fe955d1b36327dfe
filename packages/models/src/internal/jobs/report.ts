/** Cuts long answers into pages, and makes a tool result of one. */

import * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { type JsonObject, printJson } from "@signalbox/shared/Json"
import { startOf } from "@signalbox/shared/Wording"
import type { Report } from "../../Jobs.js"
import type { Whole } from "../consult/present.js"
import * as Tokens from "../context/tokens.js"

/** Behind a gateway the tools have a prefix, and a bare `get_result` may be another server's. */
export const SAME_PREFIX = "If this tool's name has a prefix, get_result has the same."

export const failure = (message: string): Whole => ({ answer: message, footer: [], fields: {}, failed: true })

/**
 * The most that every agent passes on whole. Codex cuts a result at 40,000 bytes of JSON, Gemini CLI at 40,000
 * characters and opencode at 2,000 lines. A page size above `tokens` raises the others in proportion.
 */
const AGENT_CAP = { tokens: 10_000, bytes: 40_000, lines: 2000 }

/** Kept free for the envelope, the line that names the next page, and notices. */
const RESERVE = { bytes: 2000, lines: 20 }

interface Size {
  readonly tokens: number
  readonly bytes: number
  readonly lines: number
}

const jsonBytes = (value: unknown): number => Buffer.byteLength(printJson(value))

const countLines = (text: string): number => text.split("\n").length

/** What is left of a page for the answer. However long the receipt is, a quarter is. */
const roomOf = (footer: string, fields: JsonObject, tokens: number): Size => {
  const scale = Math.max(1, tokens / AGENT_CAP.tokens)
  const [bytes, lines] = [AGENT_CAP.bytes * scale, AGENT_CAP.lines * scale]
  return {
    tokens,
    bytes: Math.max(bytes / 4, bytes - RESERVE.bytes - Math.max(jsonBytes(footer), jsonBytes(fields))),
    lines: Math.max(lines / 4, lines - RESERVE.lines - countLines(footer))
  }
}

/** Over 1 if `text` does not fit. */
const shareOf = (room: Size, text: string): number =>
  Math.max(Tokens.estimate(text) / room.tokens, jsonBytes(text) / room.bytes, countLines(text) / room.lines)

/** Where the page that begins `text` ends: after a line if one ends in its second half, and never within a character. */
const pageEnd = (text: string, room: Size): number => {
  let end = Math.min(text.length, room.tokens * 8)
  for (let share = shareOf(room, text.slice(0, end)); share > 1; share = shareOf(room, text.slice(0, end))) {
    end = Math.floor(end / share)
  }
  if (end === text.length) return end
  const line = text.lastIndexOf("\n", end - 1) + 1
  return line > end / 2 ? line : startOf(text, Math.max(end, 2)).length
}

/** The pages joined are exactly the answer. */
export const paged = ({ answer, ...rest }: Whole, tokens: number): Report => {
  // `data` is the whole answer once more.
  const { data: _, ...others } = rest.fields
  const room = roomOf(rest.footer.join("\n"), others, tokens)
  const pages: Array<string> = []
  let left = answer
  do {
    const end = pageEnd(left, room)
    pages.push(left.slice(0, end))
    left = left.slice(end)
  } while (left !== "")
  return { ...rest, pages, fields: pages.length > 1 ? others : rest.fields }
}

export const withNotice = (report: Report, notice: string): Report => ({
  ...report,
  footer: [`Note: ${notice}`, ...report.footer],
  fields: { ...report.fields, notices: [notice, ...((report.fields.notices as Array<string> | undefined) ?? [])] }
})

/** Text and structured content each say everything, because some clients show only one. */
export const toResult = ({ answer, failed, fields, footer }: Whole): Mcp.CallToolResult => {
  const text = footer.length === 0 ? answer : [answer, "", "---", ...footer].join("\n")
  return failed
    ? Mcp.toolError(text)
    : { ...Mcp.textResult(text), structuredContent: { answer, ...fields }, _meta: { [Meta.sameForms]: true } }
}

/** `page` counts from 1. */
export const pageOf = (id: string, { pages, ...rest }: Report, page: number): Mcp.CallToolResult => {
  const answer = pages[page - 1]
  if (answer === undefined) return Mcp.toolError(`There is no page ${page}: the answer has ${pages.length}.`)
  if (pages.length === 1) return toResult({ ...rest, answer })
  const isLast = page === pages.length
  const next = `The answer goes on: call get_result with ${JSON.stringify({ job_id: id, page: page + 1 })}. ${SAME_PREFIX}`
  const place: JsonObject = { job_id: id, page, pages: pages.length, ...(!isLast && { next }) }
  return toResult({
    answer,
    failed: rest.failed,
    footer: [`Page ${page} of ${pages.length}.${isLast ? "" : ` ${next}`}`, ...rest.footer],
    fields: { ...place, ...rest.fields }
  })
}
