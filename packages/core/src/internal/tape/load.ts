import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Redaction from "../../Redaction.js"
import * as Tape from "../../Tape.js"
import type { Ignores } from "./difference.js"
import { Library } from "./Library.js"
import { Folder, type Take } from "./takes.js"

export interface Loaded {
  readonly library: Library
  /** The folders that the recorded clients worked in. */
  readonly roots: ReadonlySet<string>
  /** What was applied to the recorded requests, and so must be to those that are compared with them. */
  readonly redaction: Redaction.Redaction
}

/** Reads a whole tape for a replay. */
export const load = <E, R>(tape: Stream.Stream<Tape.Line, E, R>, ignores: Ignores): Effect.Effect<Loaded, E, R> =>
  Effect.gen(function* () {
    const redaction = Redaction.make()
    const [library, folder, roots] = [new Library(ignores), new Folder(), new Set<string>()]
    const shelve = (take: Take | undefined) => take && library.add(redaction.value(take.request), take)
    const noteRoot = (line: Tape.Line) => {
      if (line._tag === "Header" && line.root !== undefined) roots.add(line.root)
      return line
    }
    yield* Stream.runForEach(Tape.entries(Stream.map(tape, noteRoot)), (entry) =>
      Effect.sync(() => shelve(folder.add(entry)))
    )
    folder.unfinished().forEach(shelve)
    return { library, roots, redaction }
  })
