import type { Writable } from "node:stream"
import type { Sink } from "@signalbox/core/Connection"
import * as Effect from "effect/Effect"

const isOpen = (output: Writable): boolean => !output.destroyed && !output.writableEnded

export type Defer = (flush: () => void) => unknown

/** Messages are joined up to this length, since each write to a stream costs about as much as printing a small one. */
const maxJoinedLength = 64 * 1024

/** A Node stream as a Sink. Writes go out in one system call when `defer` says, by default after each tick. */
export const sinkOf = (output: Writable, suffix = "", defer: Defer = process.nextTick): Sink => {
  // Many calls may wait for one slow reader.
  output.setMaxListeners(0)
  // A reader that went away shows as a closed stream; the error itself adds nothing.
  output.on("error", () => {})
  let isCorked = false
  let joined = ""
  const writeJoined = () => {
    if (joined !== "" && isOpen(output)) output.write(joined)
    joined = ""
  }
  const uncork = () => {
    if (!isCorked) return
    isCorked = false
    writeJoined()
    output.uncork()
  }
  const cork = () => {
    if (isCorked) return
    isCorked = true
    output.cork()
    defer(uncork)
  }
  return {
    write: (text) => {
      if (!isOpen(output)) return
      cork()
      joined += text + suffix
      if (joined.length > maxJoinedLength) writeJoined()
    },
    writeBytes: (parts) => {
      if (!isOpen(output)) return
      cork()
      writeJoined()
      for (const part of parts) output.write(part)
      joined = suffix
    },
    backlog: () => (output.destroyed ? 0 : output.writableLength + joined.length),
    drained: Effect.async<void>((resume) => {
      writeJoined()
      if (!isOpen(output) || output.writableLength === 0) return resume(Effect.void)
      const done = () => {
        output.off("close", done)
        resume(Effect.void)
      }
      // The callback of an empty write comes when all before it has gone out.
      output.once("close", done).write("", done)
      return Effect.sync(() => output.off("close", done))
    }),
    end: () => {
      // Node 22 and 24 end a corked HTTP response with the closing chunk ahead of the held ones, which loses them.
      uncork()
      output.end()
    },
    destroy: () => void output.destroy()
  }
}
