import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Redaction from "../../Redaction.js"
import * as Tape from "../../Tape.js"
import type { Ignores } from "./difference.js"
import { RecordingIndex } from "./RecordingIndex.js"
import { Assembler, isBuiltin, type Recording } from "./recordings.js"

export interface Loaded {
  readonly index: RecordingIndex
  /** The folders that the recorded clients worked in. */
  readonly roots: ReadonlySet<string>
  /** What was applied to the recorded requests, and so must be to those that are compared with them. */
  readonly redaction: Redaction.Redaction
}

/** Reads a whole tape for a replay. */
export const load = <E, R>(tape: Stream.Stream<Tape.Line, E, R>, ignores: Ignores): Effect.Effect<Loaded, E, R> =>
  Effect.gen(function* () {
    const redaction = Redaction.make()
    const [index, assembler, roots] = [new RecordingIndex(ignores), new Assembler(), new Set<string>()]
    const append = (recording: Recording | undefined) =>
      recording && !isBuiltin(recording.entry) && index.add(redaction.value(recording.request), recording)
    const noteRoot = (line: Tape.Line) => {
      if (line._tag === "Header" && line.root !== undefined) roots.add(line.root)
      return line
    }
    yield* Stream.runForEach(Tape.entries(Stream.map(tape, noteRoot)), (entry) =>
      Effect.sync(() => append(assembler.add(entry)))
    )
    assembler.unfinished().forEach(append)
    return { index, roots, redaction }
  })
