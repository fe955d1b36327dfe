/** Finds the tools that fit a few words, by BM25 over their names, descriptions and parameters. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { objectOrEmpty } from "@signalbox/shared/Json"
import { ofQuery, termsOfWord, WORD } from "@signalbox/shared/Words"

const saturation = 1.2
const lengthBias = 0.5
const maxFieldLength = 4000
/** What a term is worth when the query has only its beginning, as "repo" for "repository". */
const partialWorth = 0.4
const shortestPartial = 3

interface Document {
  readonly weights: ReadonlyMap<string, number>
  readonly length: number
}

const fieldsOf = (tool: Mcp.Tool): ReadonlyArray<readonly [text: unknown, weight: number]> => [
  [tool.name, 4],
  [tool.title ?? tool.annotations?.title, 2],
  [tool.description, 1],
  ...Object.entries(objectOrEmpty(objectOrEmpty(tool.inputSchema).properties)).map(
    ([name, schema]) => [`${name} ${objectOrEmpty(schema).description ?? ""}`, 0.3] as const
  )
]

const documentOf = (tool: Mcp.Tool): Document => {
  const weights = new Map<string, number>()
  let length = 0
  for (const [text, weight] of fieldsOf(tool)) {
    const words = typeof text === "string" ? (text.slice(0, maxFieldLength).match(WORD) ?? []) : []
    for (const term of words.flatMap(termsOfWord)) {
      weights.set(term, (weights.get(term) ?? 0) + weight)
      length += weight
    }
  }
  return { weights, length }
}

const weightOf = ({ weights }: Document, term: string): number => {
  let sum = weights.get(term) ?? 0
  if (sum > 0 || term.length < shortestPartial) return sum
  for (const [other, weight] of weights) if (other.startsWith(term)) sum += weight * partialWorth
  return sum
}

/** The tools that fit at all, best first. A tool that the query names comes before any other. */
export const rank = (tools: ReadonlyArray<Mcp.Tool>, query: string): ReadonlyArray<Mcp.Tool> => {
  const named = new Set(query.split(/[\s,]+/))
  const scored = tools.map((tool) => ({ tool, document: documentOf(tool), score: named.has(tool.name) ? 1e6 : 0 }))
  const meanLength = scored.reduce((sum, { document }) => sum + document.length, 0) / scored.length
  for (const term of ofQuery(query)) {
    const hits = scored.map((each) => [each, weightOf(each.document, term)] as const).filter(([, weight]) => weight > 0)
    const rarity = Math.log(1 + (scored.length - hits.length + 0.5) / (hits.length + 0.5))
    for (const [each, weight] of hits) {
      const damping = saturation * (1 - lengthBias + (lengthBias * each.document.length) / meanLength)
      each.score += (rarity * weight) / (weight + damping)
    }
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool)
}
