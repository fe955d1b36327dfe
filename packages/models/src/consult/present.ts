/** An Answer as a tool result. Text and structured content each say everything, because some clients show only one. */
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Receipt from "../context/Receipt.js"
import { dollars } from "../internal/accounting.js"
import type { Answer, Spend } from "./Consultation.js"

export { dollars }

export const spendText = ({ cost, usage }: Spend): string => {
  const cached = usage.cachedInputTokens > 0 ? ` (${usage.cachedInputTokens} cached)` : ""
  return `${usage.inputTokens} tokens in${cached}, ${usage.outputTokens} out${cost === undefined ? "" : `, ${dollars(cost)}`}`
}

const footer = (answer: Answer): ReadonlyArray<string> => [
  ...answer.citations.map(({ title, url }) => `Source: ${title ? `${title} <${url}>` : url}`),
  ...answer.notices.map((notice) => `Note: ${notice}`),
  ...(answer.receipt === undefined ? [] : Receipt.lines(answer.receipt)),
  `${answer.model}: ${spendText(answer)}`,
  `session_id: ${answer.sessionId}`
]

export const present = (answer: Answer): Mcp.CallToolResult => ({
  ...Mcp.textResult([answer.text, "", "---", ...footer(answer)].join("\n")),
  structuredContent: {
    answer: answer.text,
    session_id: answer.sessionId,
    model: answer.model,
    ...(answer.data !== undefined && { data: answer.data }),
    ...(answer.stopReason === "length" && { truncated: true }),
    ...(answer.citations.length > 0 && { citations: answer.citations }),
    ...(answer.notices.length > 0 && { notices: answer.notices }),
    ...(answer.receipt !== undefined && { receipt: answer.receipt }),
    usage: answer.usage,
    ...(answer.cost !== undefined && { cost: answer.cost })
  }
})
