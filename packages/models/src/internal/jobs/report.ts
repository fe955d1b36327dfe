/** Cuts long answers into pages, and makes a tool result of one. */
import type { JsonObject } from "@signalbox/protocol/internal/Json"
import * as Mcp from "@signalbox/protocol/Mcp"
import type { Report } from "../../Jobs.js"
import type { Whole } from "../consult/present.js"
import * as Tokens from "../context/tokens.js"
import { startOf } from "../text.js"

/** Behind a gateway the tools have a prefix, and a bare `get_result` may be another server's. */
export const SAME_PREFIX = "If this tool's name has a prefix, get_result has the same."

export const failure = (message: string): Whole => ({ answer: message, footer: [], fields: {}, failed: true })

/** Where the page that begins `text` ends: after a line if one ends in its second half, and never within a character. */
const pageEnd = (text: string, tokens: number): number => {
  let end = Math.min(text.length, tokens * 8)
  for (let size = Tokens.estimate(text.slice(0, end)); size > tokens; size = Tokens.estimate(text.slice(0, end))) {
    end = Math.floor((end * tokens) / size)
  }
  if (end === text.length) return end
  const line = text.lastIndexOf("\n", end - 1) + 1
  return line > end / 2 ? line : startOf(text, Math.max(end, 2)).length
}

/** The pages joined are exactly the answer. */
export const paged = ({ answer, ...rest }: Whole, tokens: number): Report => {
  const pages: Array<string> = []
  let left = answer
  do {
    const end = pageEnd(left, tokens)
    pages.push(left.slice(0, end))
    left = left.slice(end)
  } while (left !== "")
  // `data` is the whole answer once more.
  const { data: _, ...others } = rest.fields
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
  return failed ? Mcp.toolError(text) : { ...Mcp.textResult(text), structuredContent: { answer, ...fields } }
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
