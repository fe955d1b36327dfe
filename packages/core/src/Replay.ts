/** Serves a tape in place of the servers that it was recorded from. Nothing that it is asked goes any further. */

import { fromObject } from "@signalbox/protocol/internal/errorObject"
import { objectOrEmpty } from "@signalbox/protocol/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings } from "@signalbox/protocol/Method"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Call } from "./Call.js"
import * as Handler from "./Handler.js"
import { describe, differences, ignoring } from "./internal/tape/difference.js"
import { Library, type Shelf, titleOf } from "./internal/tape/Library.js"
import { Offer } from "./internal/tape/Offer.js"
import { rebase } from "./internal/tape/paths.js"
import { dialogue, essence, Folder, type Round, type Take } from "./internal/tape/takes.js"
import * as Redaction from "./Redaction.js"
import * as Tape from "./Tape.js"

export interface Options {
  /** Fields that need not match, each the end of a path such as `requestId` or `filter.since`. `*` is any one key. */
  readonly ignore?: ReadonlyArray<string> | undefined
  /** Makes it a miss to send a call more often than the tape has it. By default its last answer is given again. */
  readonly strict?: boolean | undefined
  /** The folder that the client works in. Paths under it match paths under the folder of the recording. */
  readonly root?: string | undefined
  /** Is told of each miss, before the client is. */
  readonly onMiss?: ((message: string) => Effect.Effect<void>) | undefined
}

export interface Service extends Handler.Service {
  /** What was said of each call that the tape could not answer, up to the first 1,000. */
  readonly misses: Effect.Effect<ReadonlyArray<string>>
}

export class Replay extends Context.Tag("signalbox/Replay")<Replay, Service>() {}

const maxMisses = 1000

interface Match {
  readonly shelf: Shelf
  /** Moves paths to the folder of the recording and back, if that is how the request matched. */
  readonly there: <A>(value: A) => A
  readonly back: <A>(value: A) => A
}

const same = <A>(value: A): A => value

export const make = <E, R>(tape: Stream.Stream<Tape.Line, E, R>, options: Options = {}): Effect.Effect<Service, E, R> =>
  Effect.gen(function* () {
    const { root, onMiss = Effect.logError } = options
    const ignores = ignoring(options.ignore ?? [])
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
    const offer = new Offer(library)
    const misses: Array<string> = []

    const miss = (request: Mcp.Request, why: string) => {
      const message = `Replay miss: the tape has no answer to this ${titleOf(request)}. ${why}`
      if (misses.length < maxMisses) misses.push(message)
      return Effect.zipRight(onMiss(message), McpError.invalidParams(message))
    }

    const moves = [...(root === undefined ? [] : roots)].map((recorded) => ({
      there: <A>(value: A) => rebase(value, root as string, recorded),
      back: <A>(value: A) => rebase(value, recorded, root as string)
    }))

    const find = (wanted: Mcp.Request): Match | undefined => {
      for (const move of [{ there: same, back: same }, ...moves]) {
        const shelf = library.find(move.there(wanted))
        if (shelf !== undefined) return { shelf, ...move }
      }
      return undefined
    }

    /** Sends a round's notifications, and then asks its questions or gives the answer. */
    const play = Effect.fnUntraced(function* ({ shelf, back }: Match, index: number, round: number) {
      const { entry, rounds, request } = shelf.takes[index] as Take
      const { notifications, questions } = back(rounds[round] as Round)
      yield* Effect.forEach(notifications, (notification) => Effect.flatMap(Call, (call) => call.notify(notification)))
      if (round < rounds.length - 1) {
        return { resultType: "input_required", inputRequests: questions, requestState: `${index}:${round}` }
      }
      if (entry.error !== undefined) return yield* fromObject(back(entry.error))
      if (entry.result !== undefined) return back(entry.result)
      return yield* miss(request, `The one on line ${entry.frame} ended before it was answered.`)
    })

    /** Goes on with the take in play, or else with another in which the client answered as it does now. */
    const resume = (match: Match, state: string, responses: unknown) => {
      const { takes, request } = match.shelf
      const [index = 0, round = 0] = state.split(":").map(Number)
      const given = match.there(objectOrEmpty(responses))
      const against = (take: Take | undefined) =>
        differences(
          redaction.value(dialogue(take, round)),
          redaction.value(dialogue(takes[index], round, given)),
          ignores
        ).map((found) => ({ ...found, path: found.path.slice(1) }))
      const fitting = [index, ...takes.keys()].find(
        (at) => takes[at]?.rounds[round + 1] !== undefined && against(takes[at]).length === 0
      )
      if (fitting !== undefined) return play(match, fitting, round + 1)
      const heading = `Its question was answered otherwise on line ${takes[index]?.entry.frame}:`
      return miss(request, [heading, ...describe(against(takes[index]))].join("\n"))
    }

    const answer = ({ method, params }: Mcp.Request, wanted: Mcp.Request, match: Match | undefined) => {
      const listing = listings.get(method)
      if (match === undefined) {
        if (listing !== undefined && params.cursor === undefined) return Effect.succeed(offer.complete(method, listing))
        return miss(wanted, library.explain(moves[0]?.there(wanted) ?? wanted))
      }
      if (typeof params.requestState === "string") return resume(match, params.requestState, params.inputResponses)
      const { takes } = match.shelf
      const turn = match.shelf.played++
      if (options.strict && listing === undefined && turn >= takes.length) {
        return miss(wanted, `It was recorded ${takes.length === 1 ? "once" : `${takes.length} times`}, and no more.`)
      }
      const played = play(match, Math.min(turn, takes.length - 1), 0)
      return listing === undefined ? played : Effect.map(played, (page) => offer.complete(method, listing, page))
    }

    const route = (incoming: Mcp.Request): Handler.Route | undefined => {
      if (incoming.method === "server/discover") return undefined
      const request = offer.resolve(incoming)
      const wanted = redaction.value(essence(request))
      const match = find(wanted)
      return {
        request,
        server: match?.shelf.takes[0]?.entry.server,
        tool: request.method === "tools/call" ? offer.tool(request.params.name) : undefined,
        run: Effect.suspend(() => answer(request, wanted, match))
      }
    }

    return {
      ...Handler.make({
        describe: () => Effect.succeed(offer.description),
        route: (request) => Effect.sync(() => route(request))
      }),
      misses: Effect.sync(() => [...misses])
    }
  })

/** The Handler for a Server, from `TapeFile.read` or `Tape.decode`. `Replay` tells afterwards what was missed. */
export const layer = <E, R>(
  tape: Stream.Stream<Tape.Line, E, R>,
  options?: Options
): Layer.Layer<Handler.Handler | Replay, E, R> =>
  Layer.effectContext(
    Effect.map(make(tape, options), (replay) => Context.add(Context.make(Replay, replay), Handler.Handler, replay))
  )
