/** Queues entries, and writes them a moment later and a few at a time. */
import { gap, weigh } from "@signalbox/core/TapeFormat"
import type { Entry, Service } from "@signalbox/core/TapeRecorder"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { failure } from "./read.js"

export interface Options {
  readonly file: string
  /** Writes some of the bytes, and says how many. */
  readonly write: (bytes: Uint8Array) => Promise<number>
  readonly encode: (entry: Entry) => string
  readonly capacity?: number
}

const delayMillis = 20
const retryMillis = 1000
const maxSliceBytes = 256 * 1024

/** Calls wait while a slice is encoded, so it is small unless the writer has fallen behind. */
const sliceLength = (waiting: number): number => Math.min(64, 3 + Math.floor(waiting / 32))

/** By the wall clock, since a disk follows no TestClock. */
const pause = (millis: number) => Clock.make().sleep(Duration.millis(millis))

export const make = (options: Options): Effect.Effect<Service, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { file, write, encode, capacity = 64 * 1024 * 1024 } = options
    /** Entries, and between them counts of those that were lost. */
    const waiting: Array<{ readonly entry: Entry; readonly weight: number } | { lost: number }> = []
    const wanted = Effect.unsafeMakeLatch(false)
    const oneWriter = Effect.unsafeMakeSemaphore(1)
    let weight = 0
    /** What the disk has yet to take of the last slice. It goes first, so that no line stays half written. */
    let unwritten: Buffer = Buffer.alloc(0)
    let isFailing = false

    const lineOf = (entry: Entry): string => {
      try {
        return encode(entry)
      } catch {
        // A Handler's result need not be JSON, as when it holds a BigInt.
        return gap(1)
      }
    }

    const takeSlice = (): number => {
      let text = ""
      let count = 0
      for (const item of waiting.slice(0, sliceLength(waiting.length))) {
        if (text.length >= maxSliceBytes) break
        text += "lost" in item ? gap(item.lost) : lineOf(item.entry)
        weight -= "lost" in item ? 0 : item.weight
        count++
      }
      waiting.splice(0, count)
      unwritten = Buffer.from(text)
      return count
    }

    const writeAll = async (): Promise<void> => {
      for (let left = waiting.length; left > 0 || unwritten.length > 0; ) {
        if (unwritten.length === 0) left -= takeSlice()
        unwritten = unwritten.subarray(await write(unwritten))
      }
    }

    const flush = Effect.tryPromise({ try: writeAll, catch: (error) => failure("write", file, error) }).pipe(
      Effect.matchEffect({
        onSuccess: () =>
          isFailing ? Effect.as(Effect.logInfo(`${file} is written again.`), false) : Effect.succeed(false),
        onFailure: ({ message }) =>
          Effect.as(isFailing ? Effect.void : Effect.logError(`${message} Calls go on, and it is tried again.`), true)
      }),
      Effect.tap((failed) => {
        isFailing = failed
        if (failed) wanted.unsafeOpen()
      }),
      Effect.asVoid,
      Effect.uninterruptible,
      oneWriter.withPermits(1)
    )

    const record = (entry: Entry): Effect.Effect<void> =>
      Effect.suspend(() => {
        const added = weigh(entry)
        const last = waiting.at(-1)
        if (weight === 0 || weight + added <= capacity) {
          waiting.push({ entry, weight: added })
          weight += added
        }
        // A slow disk slows the calls. Only a broken one loses entries.
        else if (!isFailing) return Effect.zipRight(flush, record(entry))
        else if (last !== undefined && "lost" in last) last.lost++
        else {
          waiting.push({ lost: 1 })
          return Effect.logError(`Entries are being lost, since ${file} cannot be written.`)
        }
        wanted.unsafeOpen()
        return Effect.void
      })

    const reportLoss = Effect.suspend(() => {
      const halfWritten = unwritten.reduce((lines, byte) => lines + Number(byte === 0x0a), 0)
      const lost = waiting.reduce((sum, item) => sum + ("lost" in item ? item.lost : 1), halfWritten)
      return lost === 0
        ? Effect.void
        : Effect.logError(`The tape ${file} is incomplete: its last ${lost} entries are lost.`)
    })

    yield* Effect.addFinalizer(() => Effect.zipRight(flush, reportLoss))
    const wait = Effect.suspend(() => pause(isFailing ? retryMillis : delayMillis))
    yield* Effect.forkScoped(
      Effect.interruptible(Effect.forever(Effect.all([wanted.await, wait, wanted.close, flush])))
    )
    return { record, flush }
  })
