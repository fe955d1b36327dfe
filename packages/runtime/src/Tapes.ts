/** Tapes of the provided server: made from its history, and narrowed to one of the servers behind it. */
import { realpath } from "node:fs/promises"
import { join, sep } from "node:path"
import { itemsOf } from "@signalbox/core/Lists"
import * as Tape from "@signalbox/core/Tape"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { unprefixed } from "@signalbox/gateway/Names"
import * as TapeFile from "@signalbox/node/TapeFile"
import { listings } from "@signalbox/protocol/Method"
import { asText } from "@signalbox/shared/Json"
import { type Filter, processOf } from "@signalbox/store/HistoryRows"
import { History } from "@signalbox/store/SqlHistory"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { resolvePath } from "./config/paths.js"
import { CommandError, UsageError } from "./Failure.js"

type Lines = Stream.Stream<Tape.Line, Tape.TapeError>

export const linesOf = (tape: string): Lines =>
  TapeFile.read(tape.startsWith("~") ? resolvePath(process.cwd(), tape) : tape)

export interface Servers {
  readonly names: ReadonlySet<string>
  /** Who listed for a client: each wrapped server for itself, and `undefined` for Signalbox with aggregated ones. */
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

/** An aggregated server's entry under the names that it has alone, or its share of an aggregated list. */
const unaggregated = (server: string, entry: Entry): Entry | undefined => {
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
      const entry = unaggregated(server, line.entry)
      return entry === undefined ? [] : [{ _tag: "Entry", entry }]
    })
  })

export interface ExportOptions {
  readonly root: string
  /** Takes only the traffic of processes that were started under `root`. */
  readonly here: boolean
  readonly stable: boolean
}

/** How many entries were taken from the processes of one folder, by server. */
export interface Source {
  readonly isUnderRoot: boolean
  readonly counts: Map<string, number>
}

/** A tape of the history. A tape is often made to be shared, so `sources` fills, by folder, as `text` is read. */
export const fromHistory = Effect.fnUntraced(function* (filter: Filter, { root, here, stable }: ExportOptions) {
  const history = yield* History
  const folders = yield* history.folders
  const realRoot = yield* Effect.promise(() => realpath(root).catch(() => root))
  const isUnderRoot = (folder: string | undefined) =>
    folder !== undefined && join(folder, sep).startsWith(join(realRoot, sep))
  const processes = here ? new Set([...folders.keys()].filter((each) => isUnderRoot(folders.get(each)))) : undefined
  const selection = { ...filter, processes }
  if (Option.isNone(yield* Stream.runHead(history.entries(selection)))) {
    return yield* new CommandError({
      message: `Nothing in the history${here ? ` of ${root}` : ""} matches. See what it has with 'signalbox history'.`
    })
  }

  const sources = new Map<string | undefined, Source>()
  const counted = Stream.map(history.forTape(selection), (entry) => {
    const { server = "signalbox" } = entry
    const folder = folders.get(processOf(entry))
    const source: Source = sources.get(folder) ?? { isUnderRoot: isUnderRoot(folder), counts: new Map() }
    source.counts.set(server, (source.counts.get(server) ?? 0) + 1)
    sources.set(folder, source)
    return entry
  })
  return { text: Tape.fromEntries(counted, { root, stable, redaction: false }), sources }
})
