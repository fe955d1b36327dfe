/** Finds the tools that fit a few words, by BM25 over their names, descriptions and parameters. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Bm25 from "@signalbox/shared/Bm25"
import { objectOrEmpty } from "@signalbox/shared/Json"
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
  tools: ReadonlyArray<Mcp.Tool>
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

const indexOf = (tools: ReadonlyArray<Mcp.Tool>): Index => {
  const postings = new Map<string, Postings>()
  const terms = new Map<string, ReadonlyArray<string>>()
  const lengths = tools.map((tool, position) => {
    let length = 0
    for (const [text, weight] of fieldsOf(tool)) {
      const words = typeof text === "string" ? (text.slice(0, maxFieldLength).match(WORD) ?? []) : []
      for (const word of words) {
        if (!terms.has(word)) terms.set(word, termsOfWord(word))
        for (const term of terms.get(word) ?? []) {
          postings.set(term, add(postings.get(term) ?? new Map(), position, weight))
          length += weight
        }
      }
    }
    return length
  })
  const mean = lengths.reduce((sum, length) => sum + length, 0) / lengths.length
  return { tools, postings, lengths: lengths.map((length) => length / mean) }
}

/** A tool that has the term itself gets nothing for longer ones. */
const holdersOf = ({ postings }: Index, term: string): Postings => {
  const own: Postings = postings.get(term) ?? new Map()
  const partial: Postings = new Map()
  for (const other of term.length < shortestPartial ? [] : postings.keys()) {
    if (other === term || !other.startsWith(term)) continue
    for (const [tool, weight] of postings.get(other) ?? []) add(partial, tool, weight * partialWorth)
  }
  return partial.size === 0 ? own : new Map([...partial, ...own])
}

const readsAlike = (a: Mcp.Tool, b: Mcp.Tool | undefined): boolean =>
  a === b || (b !== undefined && JSON.stringify(fieldsOf(a)) === JSON.stringify(fieldsOf(b)))

/** An index serves only a list whose tools read just as those that it was made from, whoever asks. */
export class ToolRanker {
  /** The last used first. */
  private indexes: ReadonlyArray<Index> = []

  /** The tools that fit at all, best first. A tool that the query names comes before any other. */
  rank(tools: ReadonlyArray<Mcp.Tool>, query: string): ReadonlyArray<Mcp.Tool> {
    const index = this.indexFor(tools)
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

  private indexFor(tools: ReadonlyArray<Mcp.Tool>): Index {
    const fits = ({ tools: known }: Index) =>
      known.length === tools.length && known.every((tool, position) => readsAlike(tool, tools[position]))
    const index = this.indexes.find(fits) ?? indexOf(tools)
    // The very same objects are quicker to compare next time.
    index.tools = tools
    this.indexes = [index, ...this.indexes.filter((other) => other !== index)].slice(0, maxIndexes)
    return index
  }
}
