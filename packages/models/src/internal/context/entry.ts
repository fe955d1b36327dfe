/** Reads one entry of `context` as a caller typed it: a file, some of its lines, a folder or a glob. */

import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import picomatch from "picomatch"
import { ContextError } from "../../Errors.js"
import * as Content from "./content.js"
import * as Disk from "./disk.js"
import { linesOf } from "./frame.js"
import type { Guard } from "./guard.js"
import * as Locate from "./locate.js"
import * as Pdf from "./pdf.js"
import type { Attachment } from "./Receipt.js"
import * as Ranges from "./ranges.js"

const MAX_WILDCARDS = 4

/** A glob becomes a backtracking expression, whose worst case grows with each wildcard in one name. */
export const compile = (glob: string): Effect.Effect<(name: string) => boolean, ContextError> => {
  const wildcards = Math.max(
    ...glob.split(/[/,]/).map((part) => part.match(/\*+/g)?.length ?? 0),
    glob.split("**").length - 1
  )
  if (wildcards > MAX_WILDCARDS || glob === "") {
    return new ContextError({ message: `'${glob}' is empty or has more than ${MAX_WILDCARDS} wildcards in one name.` })
  }
  return Effect.succeed(picomatch(glob, { dot: true, noextglob: true, nonegate: true }))
}

/** As receipts, stack traces and GitHub write them: `:10-20,35`, `:10:5` and `#L10-L20`. Columns do not count. */
const RANGE = String.raw`L?\d+(?:[:C]\d+)?(?:[-–]L?\d+(?:[:C]\d+)?)?`
const LINES = new RegExp(`(?::|#(?=L))(${RANGE}(?:, ?${RANGE})*)$`)

const rangeOf = (written: string): Ranges.Range => {
  const [first = 0, last = first] = written.split(/[-–]/).map((end) => Number(/\d+/.exec(end)?.[0]))
  return [first, Math.min(last, Number.MAX_SAFE_INTEGER)]
}

const parseLines = Effect.fnUntraced(function* (guard: Guard, typed: string, name: string, written: string) {
  const refuse = (why: string) => new ContextError({ message: `'${typed}' ${why}.` })
  const ranges = written.split(",").map(rangeOf)
  if (ranges.some(([first, last]) => first < 1 || last < first)) {
    return yield* refuse("names no lines. They count from 1, and the lower comes first, as in 'a.ts:100-200'")
  }
  const place = (yield* Locate.find(guard, name, typed)) ?? (yield* Locate.notFound(guard, typed, name))
  if (Disk.stat(place.real)?.isDirectory()) return yield* refuse("names lines of a folder. Name one of its files")
  const lines = Ranges.merge(ranges)
  // A file that is withheld does not give its length away.
  if (guard.refusal(place.real, place.path) !== undefined) return { path: place.path, lines }
  yield* Pdf.extract(guard, [place.real])
  const text = Content.load(guard, place.real)
  const length = typeof text === "string" ? linesOf(text).length : Number.POSITIVE_INFINITY
  if (lines.some(([first]) => first > length)) {
    return yield* refuse(`starts past the end of the file, which has ${counted(length, "line")}`)
  }
  return { path: place.path, lines }
})

const parseGlob = Effect.fnUntraced(function* (guard: Guard, typed: string) {
  const segments = Disk.slashed(typed).split("/")
  const start = (count: number) => segments.slice(0, count).join("/") || (count > 0 ? "/" : ".")
  for (const [index, segment] of segments.entries()) {
    if (!/[*?[{]/.test(segment) || (yield* Locate.find(guard, start(index + 1), typed)) !== undefined) continue
    const base =
      (yield* Locate.find(guard, start(index), typed)) ?? (yield* Locate.notFound(guard, typed, start(index)))
    return { path: base.path, glob: segments.slice(index).join("/").replace(/\/$/, "/**") }
  }
  return yield* Locate.notFound(guard, typed)
})

/** A name that exists, such as `[id].tsx` or `12:30`, is never read as a glob or as lines. */
export const parse = Effect.fnUntraced(function* (
  guard: Guard,
  typed: string
): Effect.fn.Return<Attachment, ContextError> {
  const literal = yield* Locate.find(guard, typed)
  const lines = LINES.exec(typed)
  // A URL names the same file with its fragment as without.
  const isFragment = typed.startsWith("file://") && lines?.[0].startsWith("#")
  if (literal !== undefined && !isFragment) return { path: literal.path }
  if (lines !== null) return yield* parseLines(guard, typed, typed.slice(0, lines.index), lines[1] ?? "")
  return yield* parseGlob(guard, typed)
})
