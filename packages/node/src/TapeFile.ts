/** Tapes as files: recorded off the path of a call, and read as streams. */

import { mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises"
import { dirname } from "node:path"
import * as Redaction from "@signalbox/core/Redaction"
import type * as Tape from "@signalbox/core/Tape"
import { encoder, TapeError } from "@signalbox/core/TapeFormat"
import { type Service, TapeRecorder } from "@signalbox/core/TapeRecorder"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { openTape } from "./internal/tape/open.js"
import { failure, readLines } from "./internal/tape/read.js"
import * as Writer from "./internal/tape/Writer.js"

/**
 * The lines of a tape, of which only a few are in memory at once.
 *
 * @example
 * import { Stream } from "effect"
 * import { Tape } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const count = Stream.runCount(Tape.entries(TapeFile.read("day.jsonl")))
 */
export const read = (file: string): Stream.Stream<Tape.Line, Tape.TapeError> =>
  Stream.flattenIterables(
    Stream.suspend(() => Stream.fromAsyncIterable(readLines(file), (error) => failure("read", file, error)))
  )

/**
 * Saves a tape's text, and tells whether a tape was there before. That is replaced only once the new one is whole, and
 * any other file is refused.
 *
 * @example
 * import { Stream } from "effect"
 * import { Tape } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const calls = Stream.filter(Tape.entries(TapeFile.read("day.jsonl")), ({ kind }) => kind === "call")
 * const save = TapeFile.write("calls.jsonl", Tape.fromEntries(calls))
 */
export const write = <E, R>(
  file: string,
  text: Stream.Stream<string, E, R>
): Effect.Effect<{ readonly replaced: boolean }, E | Tape.TapeError, R> =>
  Effect.gen(function* () {
    const attempt = <A>(work: () => Promise<A>) =>
      Effect.tryPromise({ try: work, catch: (error) => failure("write", file, error) })
    const writeTo = (path: string) =>
      Effect.acquireUseRelease(
        attempt(() => open(path, "w", 0o600)),
        (handle) => Stream.runForEachChunk(text, (lines) => attempt(() => writeFile(handle, lines))),
        (handle) => Effect.promise(() => handle.close())
      )

    const found = yield* Effect.promise(() => stat(file).catch(() => undefined))
    // A pipe or a device cannot be renamed over.
    if (found !== undefined && !found.isFile()) return yield* Effect.as(writeTo(file), { replaced: false })
    const replaced = found !== undefined && found.size > 0
    const message = `${file} is there already and is not a tape that Signalbox can read. It is left as it is: name another file.`
    if (replaced) yield* Effect.mapError(Stream.runHead(read(file)), () => new TapeError({ message }))

    const partial = `${file}.${crypto.randomUUID()}.partial`
    yield* attempt(() => mkdir(dirname(file), { recursive: true }))
    yield* writeTo(partial).pipe(
      Effect.zipRight(attempt(() => rename(partial, file))),
      Effect.onError(() => Effect.ignore(attempt(() => rm(partial))))
    )
    return { replaced }
  })

export interface Options extends Tape.Options {
  /** By default it knows no secret, and goes by keys and shapes alone. */
  readonly redaction?: Redaction.Redaction | undefined
}

/**
 * Records to a new file, or adds to the tape that is there. The root is by default the working directory.
 *
 * @example
 * import { Effect } from "effect"
 * import { Server, TapeRecorder } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const recorded = Effect.flatMap(TapeFile.makeRecorder("day.jsonl"), (recorder) =>
 *   Effect.provideService(Server.make({ name: "notes", version: "1.0.0" }), TapeRecorder.TapeRecorder, recorder)
 * )
 */
export const makeRecorder = (
  file: string,
  options: Options = {}
): Effect.Effect<Service, Tape.TapeError, Scope.Scope> =>
  Effect.gen(function* () {
    const { redaction = Redaction.make(), root = process.cwd() } = options
    const { handle, size } = yield* Effect.acquireRelease(
      Effect.tryPromise({ try: () => openTape(file, { root }), catch: (error) => failure("write", file, error) }),
      ({ handle }) => Effect.ignoreLogged(Effect.tryPromise(() => handle.close()))
    )
    if (size > 0) yield* Effect.logInfo(`Adding to the tape ${file}. Delete it first to record afresh.`)
    // The size tells this run's ids from those of the runs before it.
    const encode = encoder(options, size === 0 ? "" : `${size}.`)
    return yield* Writer.make({
      file,
      write: async (bytes) => (await handle.write(bytes)).bytesWritten,
      encode: (entry) => encode(redaction.entry(entry))
    })
  })

/**
 * `makeRecorder` as the TapeRecorder of a Server or a Client.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(
 *   Layer.provide(TapeFile.layerRecorder("day.jsonl"))
 * )
 */
export const layerRecorder = (file: string, options?: Options): Layer.Layer<TapeRecorder, Tape.TapeError> =>
  Layer.scoped(TapeRecorder, makeRecorder(file, options))
