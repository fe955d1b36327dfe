/** Finds the tools that fit a few words, by BM25 over their names, descriptions and parameters. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Bm25 from "@signalbox/shared/Bm25"
import { objectOrEmpty } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import { ofQuery, termsOfWord, WORD } from "@signalbox/shared/Words"

const lengthBias = 0.5
const maxFieldLength = 4000
/** What a term is worth when the query has only its beginning, as "repo" for "repository". */
const partialWorth = 0.4
const shortestPartial = 3
/** Callers may be offered different lists. */
const maxIndexes = 4

type Fields = ReadonlyArray<readonly [text: unknown, weight: number]>

/** How much of a term each tool holds, by the tool's position in the list. */
type Postings = Map<number, number>

interface Index {
  readonly postings: ReadonlyMap<string, Postings>
  /** Each tool's length, as a multiple of the mean. */
  readonly lengths: ReadonlyArray<number>
}

const fieldsOf = (tool: Mcp.Tool): Fields => [
  [tool.name, 4],
  [tool.title ?? tool.annotations?.title, 2],
  [tool.description, 1],
  ...Object.entries(objectOrEmpty(objectOrEmpty(tool.inputSchema).properties)).map(
    ([name, schema]) => [`${name} ${objectOrEmpty(schema).description ?? ""}`, 0.3] as const
  )
]

const add = (postings: Postings, tool: number, weight: number) => postings.set(tool, (postings.get(tool) ?? 0) + weight)

const indexOf = (tools: ReadonlyArray<Fields>): Index => {
  const postings = new Map<string, Postings>()
  const lengths = tools.map((fields, tool) => {
    let length = 0
    for (const [text, weight] of fields) {
      const words = typeof text === "string" ? (text.slice(0, maxFieldLength).match(WORD) ?? []) : []
      for (const term of words.flatMap(termsOfWord)) {
        postings.set(term, add(postings.get(term) ?? new Map(), tool, weight))
        length += weight
      }
    }
    return length
  })
  const mean = lengths.reduce((sum, length) => sum + length, 0) / lengths.length
  return { postings, lengths: lengths.map((length) => length / mean) }
}

/** A tool that has the term itself gets nothing for longer ones. */
const holdersOf = ({ postings }: Index, term: string): Postings => {
  const partial: Postings = new Map()
  for (const [other, holders] of term.length < shortestPartial ? [] : postings) {
    if (other.startsWith(term)) for (const [tool, weight] of holders) add(partial, tool, weight * partialWorth)
  }
  return new Map([...partial, ...(postings.get(term) ?? [])])
}

/** Servers are asked for their tools at each search, so an index is found again by the text that it was made from. */
export class ToolRanker {
  private readonly indexes = new Recent<string, Index>(maxIndexes)

  /** The tools that fit at all, best first. A tool that the query names comes before any other. */
  rank(tools: ReadonlyArray<Mcp.Tool>, query: string): ReadonlyArray<Mcp.Tool> {
    const fields = tools.map(fieldsOf)
    const key = JSON.stringify(fields)
    const index = this.indexes.get(key) ?? indexOf(fields)
    this.indexes.set(key, index)

    const scores: Postings = new Map()
    for (const term of ofQuery(query)) {
      const holders = holdersOf(index, term)
      const rarity = Bm25.rarity(holders.size, tools.length)
      for (const [tool, weight] of holders) {
        add(scores, tool, rarity * Bm25.saturation(weight, index.lengths[tool] ?? 1, lengthBias))
      }
    }
    const named = new Set(query.split(/[\s,]+/))
    return tools
      .map((tool, position) => ({ tool, score: (scores.get(position) ?? 0) + (named.has(tool.name) ? 1e6 : 0) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ tool }) => tool)
  }
}
