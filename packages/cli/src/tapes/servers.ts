/** The servers on a tape, and the part of it that belongs to one of them. */
import { itemsOf } from "@signalbox/core/Lists"
import * as Tape from "@signalbox/core/Tape"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { unprefixed } from "@signalbox/gateway/Names"
import { listings } from "@signalbox/protocol/Method"
import { UsageError } from "@signalbox/runtime/Failure"
import { asText } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { linesOf } from "./sources.js"

type Lines = Stream.Stream<Tape.Line, Tape.TapeError>

export interface Servers {
  readonly names: ReadonlySet<string>
  /** Who listed for a client: each wrapped server for itself, and `undefined` for Signalbox with joined ones. */
  readonly listers: ReadonlySet<string | undefined>
}

/** Reads the whole tape. */
export const serversOn = (entries: Stream.Stream<Entry, Tape.TapeError>): Effect.Effect<Servers, Tape.TapeError> =>
  Effect.suspend(() =>
    Stream.runFold(entries, { names: new Set<string>(), listers: new Set<string | undefined>() }, (found, entry) => {
      if (entry.server !== undefined) found.names.add(entry.server)
      if (entry.method === "server/discover" || listings.has(entry.method)) found.listers.add(entry.server)
      return found
    })
  )

/** A joined server's entry under the names that it has alone, or its share of a joined list. */
const unjoined = (server: string, entry: Entry): Entry | undefined => {
  const own = (name: unknown) => unprefixed(server, asText(name))
  const listing = listings.get(entry.method)
  if (listing?.key === "name" && entry.server === undefined) {
    const all = itemsOf(entry.result ?? {}, listing)
    const items = all.map((item) => ({ ...item, name: own(item.name) })).filter(({ name }) => name !== undefined)
    return items.length === 0 ? undefined : { ...entry, server, result: { ...entry.result, [listing.items]: items } }
  }
  if (entry.server !== server) return undefined
  const name = own(entry.params.name)
  if (name === undefined) return entry
  return { ...entry, tool: entry.tool && name, params: { ...entry.params, name } }
}

/** The tape as a client of `serve --server NAME` would have recorded it. Without a name, all of it. */
export const linesOfServer = (
  tape: string,
  server: string | undefined
): Effect.Effect<Lines, Tape.TapeError | UsageError> =>
  Effect.gen(function* () {
    const lines = linesOf(tape)
    if (server === undefined) return lines
    const { names, listers } = yield* serversOn(Tape.entries(Stream.filter(lines, (line) => line._tag === "Entry")))
    // A tape that a library user's Server or Client recorded names none.
    if (names.size === 0) return lines
    if (!names.has(server)) {
      return yield* new UsageError({ message: `${tape} has no server '${server}'. It has: ${[...names].join(", ")}.` })
    }
    const isWrapped = listers.has(server)
    return Stream.mapConcat(lines, (line): ReadonlyArray<Tape.Line> => {
      // A part goes wherever its call does.
      if (line._tag !== "Entry" || line.entry.parent !== undefined) return [line]
      if (isWrapped && line.entry.server === server) return [line]
      const entry = unjoined(server, line.entry)
      return entry === undefined ? [] : [{ _tag: "Entry", entry }]
    })
  })
