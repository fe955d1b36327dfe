/** Tells other processes that a row is void, by means that need neither room on the disk nor the write lock. */

import * as Fs from "node:fs"
import * as Path from "node:path"
import type { SqlError } from "@effect/sql/SqlError"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"

/** An id is twelve hex digits. A tombstone only bridges the time until its row is written, so adding one never fails. */
export interface Tombstones {
  add(id: string): Effect.Effect<void>
  remove(id: string): Effect.Effect<void>
  /** Run it inside `Database.read` or `write`. */
  readonly all: Effect.Effect<ReadonlySet<string>, SqlError | StoreError>
}

/** Empty files, which outlast the process. */
export const besideFile = (file: string): Tombstones => {
  const prefix = `${file}-void-`
  const [folder, start] = [Path.dirname(prefix), Path.basename(prefix)]
  return {
    add: (id) => Effect.ignore(Effect.try(() => Fs.writeFileSync(prefix + id, "", { mode: 0o600 }))),
    remove: (id) => Effect.ignore(Effect.try(() => Fs.rmSync(prefix + id, { force: true }))),
    all: Effect.try(() => Fs.readdirSync(folder)).pipe(
      Effect.orElseSucceed(() => []),
      Effect.map((names) => new Set(names.flatMap((name) => (name.startsWith(start) ? name.slice(start.length) : []))))
    )
  }
}
