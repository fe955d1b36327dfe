/** The `FileIndex` that ends with the process. */
import * as Effect from "effect/Effect"
import type { Document, Service } from "../FileIndex.js"

/** Okapi BM25 with its usual constants. */
const rank = (documents: ReadonlyArray<Document>, terms: ReadonlyArray<string>): Array<string> => {
  const meanSize = documents.reduce((sum, document) => sum + document.terms.size, 0) / documents.length
  const scores = new Map<string, number>()
  for (const term of terms) {
    const holders = documents.filter((document) => document.terms.has(term))
    const rarity = Math.log(1 + (documents.length - holders.length + 0.5) / (holders.length + 0.5))
    for (const holder of holders) {
      const count = holder.terms.get(term) ?? 0
      const weight = count / (count + 1.2 * (0.25 + (0.75 * holder.terms.size) / meanSize))
      scores.set(holder.path, (scores.get(holder.path) ?? 0) + rarity * weight)
    }
  }
  return [...scores].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1)).map(([path]) => path)
}

export const makeMemory = (): Service => {
  const stored = new Map<string, Document>()
  const under = (prefix: string) => [...stored.values()].filter(({ path }) => path.startsWith(prefix))
  return {
    building: Effect.unsafeMakeSemaphore(1),
    entries: (prefix) => Effect.sync(() => under(prefix).map(({ terms: _, ...entry }) => entry)),
    put: (documents) =>
      Effect.sync(() => {
        for (const document of documents) stored.set(document.path, document)
      }),
    search: (prefix, terms) => Effect.sync(() => rank(under(prefix), terms))
  }
}
