/** An Answer as the caller gets it. */

import { dollars, sum } from "../../Accounting.js"
import type { Report } from "../../Jobs.js"
import * as Usage from "../../Usage.js"
import * as Receipt from "../context/Receipt.js"
import type { Answer, Spend } from "./Consultation.js"

/** A report before it is paged. */
export interface Whole extends Omit<Report, "pages"> {
  readonly answer: string
}

/** What several answers cost together. */
export const spendOf = (answers: ReadonlyArray<Answer>): Spend & Pick<Answer, "maxCost"> => {
  const costs = answers.flatMap(({ cost }) => cost ?? [])
  const ceilings = answers.flatMap(({ maxCost }) => maxCost ?? [])
  return {
    usage: answers.map(({ usage }) => usage).reduce(Usage.add, Usage.zero),
    ...(costs.length > 0 && { cost: sum(costs) }),
    ...(answers.some(({ estimated }) => estimated) && { estimated: true }),
    ...(ceilings.length > 0 && { maxCost: sum(ceilings) })
  }
}

export const spendText = ({ cost, estimated, usage }: Spend): string => {
  const cached = usage.cachedInputTokens > 0 ? ` (${usage.cachedInputTokens} cached)` : ""
  const price = cost === undefined ? "" : `, ${dollars(cost)}`
  return `${usage.inputTokens} tokens in${cached}, ${usage.outputTokens} out${price}${estimated ? " (estimated)" : ""}`
}

/** It must not read like a bill: nobody knows yet how long the answer will be. */
export const estimateText = ({ cost, maxCost, usage }: Spend & Pick<Answer, "maxCost">): string =>
  cost === undefined
    ? `${usage.inputTokens} tokens in`
    : `${usage.inputTokens} tokens in, about ${dollars(cost)} assuming ${usage.outputTokens} out, at most ${dollars(maxCost ?? cost)}`

const footer = (answer: Answer): ReadonlyArray<string> => [
  ...answer.citations.map(({ title, url }) => `Source: ${title ? `${title} <${url}>` : url}`),
  ...answer.notices.map((notice) => `Note: ${notice}`),
  ...(answer.receipt === undefined ? [] : Receipt.lines(answer.receipt)),
  `${answer.model}: ${answer.isDryRun ? estimateText(answer) : spendText(answer)}`,
  `session_id: ${answer.sessionId}`
]

export const present = (answer: Answer): Whole => ({
  answer: answer.text,
  failed: false,
  footer: footer(answer),
  fields: {
    session_id: answer.sessionId,
    model: answer.model,
    ...(answer.isDryRun && { dry_run: true }),
    ...(answer.data !== undefined && { data: answer.data }),
    ...(answer.stopReason === "length" && { truncated: true }),
    ...(answer.citations.length > 0 && { citations: answer.citations }),
    ...(answer.references !== undefined && { references: answer.references }),
    ...(answer.notices.length > 0 && { notices: answer.notices }),
    ...(answer.receipt !== undefined && { receipt: answer.receipt }),
    usage: answer.usage,
    ...(answer.cost !== undefined && { cost: answer.cost }),
    ...(answer.estimated && { estimated: true }),
    ...(answer.maxCost !== undefined && { maxCost: answer.maxCost })
  }
})
