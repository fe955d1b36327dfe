/** What was piped or redirected into a command. */
import { fstatSync } from "node:fs"
import { setImmediate } from "node:timers/promises"
import { UsageError } from "@signalbox/runtime/Failure"
import * as Effect from "effect/Effect"
import * as Output from "./Output.js"

/** Reads to the end. Past `maxBytes` it stops, and fails with `tooLarge`. */
export const collect = (maxBytes: number, tooLarge: string): Effect.Effect<Buffer, UsageError> =>
  Effect.async((resume) => {
    const chunks: Array<Buffer> = []
    let size = 0
    const refuse = (message: string) => resume(Effect.fail(new UsageError({ message })))
    process.stdin
      .on("end", () => resume(Effect.succeed(Buffer.concat(chunks))))
      .on("error", ({ message }) => refuse(`The piped input cannot be read: ${message}`))
      .on("data", (chunk: Buffer) => {
        size += chunk.length
        if (size <= maxBytes) return void chunks.push(chunk)
        process.stdin.destroy()
        refuse(tooLarge)
      })
    if (process.stdin.readableEnded) resume(Effect.succeed(Buffer.alloc(0)))
  })

const MAX_MEBIBYTES = 8
const TOO_LARGE = `The piped input is larger than ${MAX_MEBIBYTES} MiB, so nothing was sent. Save it, and name the file with -f.`

const WAITING = "Waiting for the piped input to end. If there is none, add < /dev/null."

/** All of it, or `undefined` when there is none. */
export const read: Effect.Effect<Buffer | undefined, UsageError> = Effect.gen(function* () {
  if (process.stdin.isTTY) return undefined
  const remind = Effect.zipRight(Effect.delay(Output.note(WAITING), "3 seconds"), Effect.never)
  const bytes = yield* Effect.raceFirst(collect(MAX_MEBIBYTES * 2 ** 20, TOO_LARGE), remind)
  if (bytes.length > 0) return bytes
  if (fstatSync(0).isFIFO()) yield* Output.note("signalbox: the piped input is empty.")
  return undefined
})

/**
 * Whether input seems to be waiting. A shell's pipe or file is left unread, because a loop around the command may need
 * it. Programs give their children a socket whether or not they will write, so only there it is looked at.
 */
export const isWaiting: Effect.Effect<boolean> = Effect.suspend(() => {
  const stats = fstatSync(0)
  if (!stats.isSocket()) return Effect.succeed(stats.isFIFO() || (stats.isFile() && stats.size > 0))
  const arrival = Effect.async<boolean>((resume) => {
    process.stdin.once("readable", () => resume(Effect.succeed(process.stdin.readableLength > 0)))
  })
  // On a busy machine a timer can fire before the socket has been polled at all.
  const silence = Effect.delay(
    Effect.promise(() => setImmediate(false)),
    "50 millis"
  )
  return Effect.raceFirst(arrival, silence)
})
