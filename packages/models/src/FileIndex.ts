/** A full-text index of the files that did not fit in a prompt. It holds words and counts, never a file's text. */
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { ContextError } from "./Errors.js"
import type { IndexCache } from "./IndexCache.js"
import { makeMemory } from "./internal/memoryIndex.js"

/** @internal What is remembered of a file, so that an unchanged one need not be read again. */
export interface Entry {
  /** Absolute, with links resolved. */
  readonly path: string
  /** Changes whenever the file does. */
  readonly stamp: string
  readonly tokens: number
  /** Why its content may not be sent; such a file has an empty profile. */
  readonly withheld: string | null
  /** Hashes of its words and of the names that it defines. Only the ranker reads them, so all Layers rank alike. */
  readonly profile: Uint8Array
}

/** Users choose one of its Layers, and do not implement it. */
export interface Service {
  /** @internal Held while many files are indexed, so that calls about the same tree do that work once between them. */
  readonly building: Effect.Semaphore
  /** @internal What earlier calls of this process have made of the entries. */
  readonly cache: Effect.Effect<IndexCache, never, Scope.Scope>
  /** @internal The entries that there are for these paths, in any order. Ask for a thousand at most. */
  readonly entries: (paths: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Entry>, ContextError>
  /** @internal Adds entries, each replacing the one at its path. */
  readonly put: (entries: ReadonlyArray<Entry>) => Effect.Effect<void, ContextError>
  /** @internal What turns the `tokens` of entries, and other estimates, into this model's, once that is known. */
  readonly tokenScale: (model: string) => Effect.Effect<number | undefined, ContextError>
  /** @internal */
  readonly setTokenScale: (model: string, scale: number) => Effect.Effect<void, ContextError>
}

export class FileIndex extends Context.Tag("signalbox/FileIndex")<FileIndex, Service>() {}

/**
 * An index that ends with the process.
 *
 * @example
 * import { Layer } from "effect"
 * import { FileAccess, FileIndex } from "signalbox/models"
 *
 * const files = Layer.merge(FileAccess.layer({ roots: [process.cwd()] }), FileIndex.layerMemory)
 */
export const layerMemory: Layer.Layer<FileIndex> = Layer.sync(FileIndex, makeMemory)
