/** Notices changes to a file. */
import { unwatchFile, watchFile } from "node:fs"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

const POLL_MILLIS = 500

/** Lets an editor finish writing. */
const SETTLE = "100 millis"

/**
 * Runs `onChange` after each change, one run at a time, and once at the start for a change made before the watch.
 * It polls, since events get lost when an editor replaces the file, a symlink is swapped or the file is yet to exist.
 */
export const watch = (file: string, onChange: Effect.Effect<void>): Effect.Effect<void, never, Scope.Scope> =>
  Effect.gen(function* () {
    const changed = yield* Effect.makeLatch(true)
    const listener = () => changed.unsafeOpen()
    yield* Effect.acquireRelease(
      Effect.sync(() => watchFile(file, { interval: POLL_MILLIS, persistent: false }, listener)),
      () => Effect.sync(() => unwatchFile(file, listener))
    )
    const once = Effect.all([changed.await, Effect.sleep(SETTLE), changed.close, onChange], { discard: true })
    yield* Effect.forkScoped(Effect.interruptible(Effect.forever(once)))
  })
