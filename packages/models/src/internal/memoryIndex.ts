/** The `FileIndex` that ends with the process. */
import * as Effect from "effect/Effect"
import type { Entry, Service } from "../FileIndex.js"
import { IndexCache } from "../IndexCache.js"

export const makeMemory = (): Service => {
  const stored = new Map<string, Entry>()
  const scales = new Map<string, number>()
  return {
    building: Effect.unsafeMakeSemaphore(1),
    cache: Effect.succeed(new IndexCache()),
    entries: (paths) => Effect.sync(() => paths.flatMap((path) => stored.get(path) ?? [])),
    put: (entries) =>
      Effect.sync(() => {
        for (const entry of entries) stored.set(entry.path, entry)
      }),
    tokenScale: (model) => Effect.sync(() => scales.get(model)),
    setTokenScale: (model, scale) => Effect.sync(() => void scales.set(model, scale))
  }
}
