/** Making, reading and verifying tapes: JSON Lines, with a header and then one entry on each line. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Stream from "effect/Stream"
import { Decoder, type Line, type TapeError } from "./internal/tape/decode.js"
import { encoder, header, type Options } from "./internal/tape/encode.js"
import { stabilise } from "./internal/tape/stabilise.js"
import * as Redaction from "./Redaction.js"
import type { Entry } from "./TapeRecorder.js"

export { type Line, TapeError } from "./internal/tape/decode.js"
export { type Options, version } from "./internal/tape/encode.js"
export { type Finding, type Report, type VerifyOptions, verify } from "./TapeVerifier.js"

/**
 * A tape's text, line by line. It redacts nothing: the history's entries are redacted already.
 *
 * @example
 * import { Effect, Stream } from "effect"
 * import { Tape } from "signalbox/core"
 * import { SqlHistory } from "signalbox/store"
 *
 * const text = Effect.flatMap(SqlHistory.History, (history) => Stream.mkString(Tape.encode(history.entries())))
 */
export const encode = <E, R>(entries: Stream.Stream<Entry, E, R>, options: Options = {}): Stream.Stream<string, E, R> =>
  Stream.suspend(() => Stream.concat(Stream.succeed(header(options)), Stream.map(entries, encoder(options))))

export interface ExportOptions extends Options {
  /** By default it knows no secret, and goes by keys and shapes alone. `false` is for entries that are redacted already. */
  readonly redaction?: Redaction.Redaction | false | undefined
}

/**
 * The text of a tape that is fit to share: it is redacted, and with `stable` also sorted, so that the same traffic
 * gives the same bytes. `TapeFile.write` saves it.
 *
 * @example
 * import { Effect, Stream } from "effect"
 * import { Tape, TapeRecorder } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const save = Effect.gen(function* () {
 *   const entries = Stream.fromIterableEffect((yield* TapeRecorder.Recorded).entries)
 *   yield* TapeFile.write("weather.jsonl", Tape.fromEntries(entries, { stable: true }))
 * })
 */
export const fromEntries = <E, R>(
  entries: Stream.Stream<Entry, E, R>,
  options: ExportOptions = {}
): Stream.Stream<string, E, R> =>
  Stream.suspend(() => {
    const { redaction = Redaction.make() } = options
    const redacted = redaction === false ? entries : Stream.map(entries, (entry) => redaction.entry(entry))
    if (!options.stable) return encode(redacted, options)
    const sorted = Effect.map(Stream.runCollect(redacted), (all) => stabilise([...all]))
    return encode(Stream.fromIterableEffect(sorted), options)
  })

/**
 * The lines of a tape that is in memory. `TapeFile.read` streams those of a file.
 *
 * @example
 * import { Replay, Tape } from "signalbox/core"
 *
 * const replayOf = (text: string) => Replay.layer(Tape.decode(text, "The upload"))
 */
export const decode = (text: string, name = "The text"): Stream.Stream<Line, TapeError> =>
  Stream.fromIterableEffect(
    Effect.suspend(() => {
      const decoder = new Decoder(name)
      const read = text.split(/\r\n?|\n/).map((line, index, all) => decoder.next(line, index < all.length - 1))
      return Either.map(Either.all([...read, decoder.end()]), (lines) => lines.filter((line) => line !== undefined))
    })
  )

const warn = (line: Line): Effect.Effect<void> => {
  if (line._tag === "Gap") return Effect.logWarning(`The tape lacks ${line.lost} entries that could not be written.`)
  if (line._tag !== "Torn") return Effect.void
  return Effect.logWarning(`Line ${line.line} of the tape was cut short, as by a crash, and is left out.`)
}

/**
 * Only the entries. What the tape lacks is logged as a warning.
 *
 * @example
 * import { Stream } from "effect"
 * import { Tape } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const failures = Stream.filter(Tape.entries(TapeFile.read("day.jsonl")), ({ outcome }) => outcome === "error")
 */
export const entries = <E, R>(lines: Stream.Stream<Line, E, R>): Stream.Stream<Entry, E, R> =>
  lines.pipe(
    Stream.chunks,
    Stream.mapConcatEffect((chunk) => {
      const all = [...chunk]
      const others = all.filter((line) => line._tag !== "Entry")
      return Effect.as(
        Effect.forEach(others, warn),
        all.flatMap((line) => (line._tag === "Entry" ? [line.entry] : []))
      )
    })
  )
