/** Keeps what calls have read from the file index, so that the next call about a tree need not read it again. */
import * as Effect from "effect/Effect"
import * as RcRef from "effect/RcRef"
import type * as Scope from "effect/Scope"
import type { File } from "./internal/context/rank/file.js"

const MAX_BYTES = 64 * 1024 * 1024
/** About what a file's names and objects take beside its profile. */
const BYTES_PER_FILE = 1_500
const IDLE = "10 minutes"

const sizeOf = ({ profile: { imported, names, postings } }: File): number =>
  BYTES_PER_FILE + imported.byteLength + names.byteLength + postings.byteLength

/** Like the index, it holds no file's text. It is for the reader to check that a file's stamp and name still hold. */
export class IndexCache {
  private readonly files = new Map<string, File>()
  private bytes = 0

  constructor(private readonly maxBytes: number = MAX_BYTES) {}

  get(path: string): File | undefined {
    return this.files.get(path)
  }

  /** Past the limit, it forgets the files that were added longest ago. */
  addAll(files: Iterable<File>): void {
    for (const file of files) {
      this.delete(file.path)
      this.files.set(file.path, file)
      this.bytes += sizeOf(file)
    }
    for (const path of this.files.keys()) {
      if (this.bytes <= this.maxBytes) break
      this.delete(path)
    }
  }

  private delete(path: string): void {
    const file = this.files.get(path)
    if (file !== undefined) this.bytes -= sizeOf(file)
    this.files.delete(path)
  }
}

/** Makes an Effect that lends a cache for a scope. The cache is dropped once nobody has held it for a while. */
export const makeShared: Effect.Effect<Effect.Effect<IndexCache, never, Scope.Scope>, never, Scope.Scope> = Effect.map(
  RcRef.make({ acquire: Effect.sync(() => new IndexCache()), idleTimeToLive: IDLE }),
  RcRef.get
)
