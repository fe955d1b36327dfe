// Prints where the built-in models differ from a published catalogue, and exits with 1 if they do.
//   node scripts/run.mjs scripts/compare-catalogue.ts PATH
// PATH is a saved https://models.dev/api.json, or the folder of the package @earendil-works/pi-ai.
import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import type { Blueprint } from "@signalbox/models/Blueprint"
import { builtInAdapters } from "./generate/models.js"

type Facts = Readonly<Record<string, number | undefined>>

/** A model in either catalogue. The fields of pi-ai come first, then those of models.dev. */
interface Published {
  readonly id: string
  readonly contextWindow?: number
  readonly maxTokens?: number
  readonly limit?: { readonly context?: number; readonly output?: number }
  readonly cost?: Facts
}

const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"))

const publishedBy = (path: string, provider: string): ReadonlyArray<Published> => {
  if (statSync(path).isFile()) return Object.values(readJson(path)[provider]?.models ?? {})
  const byApi: Record<string, Record<string, Published>> = readJson(join(path, `dist/providers/data/${provider}.json`))
  return Object.values(byApi).flatMap((models) => Object.values(models))
}

const ours = ({ capabilities, price }: Blueprint): Facts => ({
  "context window": capabilities.contextWindow,
  "output limit": capabilities.maxOutputTokens,
  "input price": price?.input,
  "output price": price?.output,
  "cache read price": price?.cachedInput,
  "cache write price": price?.cacheWrite
})

/** Both write 0 for a cache that has no price of its own. */
const theirs = ({ contextWindow, maxTokens, limit, cost = {} }: Published): Facts => ({
  "context window": contextWindow ?? limit?.context,
  "output limit": maxTokens ?? limit?.output,
  "input price": cost.input,
  "output price": cost.output,
  "cache read price": (cost.cacheRead ?? cost.cache_read) || undefined,
  "cache write price": (cost.cacheWrite ?? cost.cache_write) || undefined
})

const differences = (model: Blueprint, published: Published | undefined): ReadonlyArray<string> => {
  if (published === undefined) return [`${model.id}: not in theirs`]
  const [here, there] = [ours(model), theirs(published)]
  return Object.keys(here)
    .filter((fact) => here[fact]?.toFixed(6) !== there[fact]?.toFixed(6))
    .map((fact) => `${model.id}: ${fact} is ${here[fact] ?? "unset"} in ours, ${there[fact] ?? "unset"} in theirs`)
}

const path = process.argv[3]
if (path === undefined) {
  console.error("Give a saved api.json of models.dev, or the folder of the package @earendil-works/pi-ai.")
  process.exit(2)
}
for (const { provider, models } of await builtInAdapters()) {
  const published = new Map(publishedBy(path, provider).map((model) => [model.id, model]))
  const lacking = [...published.keys()].filter((id) => !models.some((model) => model.id === id))
  const lines = models.flatMap((model) => differences(model, published.get(model.id)))
  if (lacking.length > 0) lines.push(`Not in ours: ${lacking.join(", ")}`)
  console.log([provider, ...(lines.length > 0 ? lines : ["No differences"])].join("\n  "))
  if (lines.length > 0) process.exitCode = 1
}
