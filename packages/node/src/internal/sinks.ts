import type { Writable } from "node:stream"
import type { Sink } from "@signalbox/core/Connection"
import * as Effect from "effect/Effect"

const isOpen = (output: Writable): boolean => !output.destroyed && !output.writableEnded

export type Defer = (flush: () => void) => unknown

/** A Node stream as a Sink. Writes go out in one system call when `defer` says, by default after each tick. */
export const sinkOf = (output: Writable, suffix = "", defer: Defer = process.nextTick): Sink => {
  // Many calls may wait for one slow reader.
  output.setMaxListeners(0)
  // A reader that went away shows as a closed stream; the error itself adds nothing.
  output.on("error", () => {})
  let isCorked = false
  const uncork = () => {
    if (!isCorked) return
    isCorked = false
    output.uncork()
  }
  const write = (chunk: string | Uint8Array) => {
    if (!isOpen(output)) return
    if (!isCorked) {
      isCorked = true
      output.cork()
      defer(uncork)
    }
    output.write(chunk)
  }
  return {
    write: (text) => write(text + suffix),
    writeBytes: (parts) => {
      for (const part of parts) write(part)
      write(suffix)
    },
    backlog: () => (output.destroyed ? 0 : output.writableLength),
    drained: Effect.async<void>((resume) => {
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
