import { fromObject } from "@signalbox/protocol/errorObject"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings } from "@signalbox/protocol/Method"
import { objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { Call } from "../../Call.js"
import type { Route } from "../../Handler.js"
import type { Options } from "../../Replay.js"
import { describe, differences } from "./difference.js"
import type { Loaded } from "./load.js"
import { type Answers, titleOf } from "./RecordingIndex.js"
import { ReplayLists } from "./ReplayLists.js"
import { dialogue, identityOf, type Recording, type Round, rebase } from "./recordings.js"

const maxMisses = 1000

/** Takes paths to the folder of a recording, and back. */
interface Move {
  readonly there: <A>(value: A) => A
  readonly back: <A>(value: A) => A
}

interface Match extends Move {
  readonly answers: Answers
}

const stay: Move = { there: (value) => value, back: (value) => value }

const between = (root: string, recorded: string): Move => ({
  there: (value) => rebase(value, root, recorded),
  back: (value) => rebase(value, recorded, root)
})

/** Answers requests from a loaded tape. */
export class Player {
  readonly lists: ReplayLists
  readonly misses: Array<string> = []
  private readonly moves: ReadonlyArray<Move>

  constructor(
    private readonly tape: Loaded,
    private readonly options: Options
  ) {
    const { root } = options
    this.lists = new ReplayLists(tape.index)
    this.moves = root === undefined ? [] : [...tape.roots].map((recorded) => between(root, recorded))
  }

  route(incoming: Mcp.Request): Route | undefined {
    if (incoming.method === "server/discover") return undefined
    const request = this.lists.resolve(incoming)
    const sent = identityOf(request)
    const wanted = this.tape.redaction.value(sent)
    const match = this.find(wanted, sent)
    return {
      request,
      server: match?.answers.recordings[0]?.entry.server,
      tool: request.method === "tools/call" ? this.lists.tool(request.params.name) : undefined,
      run: Effect.suspend(() => this.answer(request, wanted, match))
    }
  }

  private find(wanted: Mcp.Request, sent: Mcp.Request): Match | undefined {
    for (const move of [stay, ...this.moves]) {
      const answers = this.tape.index.find(move.there(wanted), move.there(sent))
      if (answers !== undefined) return { answers, ...move }
    }
    return undefined
  }

  private answer({ method, params }: Mcp.Request, wanted: Mcp.Request, match: Match | undefined): Route["run"] {
    const { lists } = this
    const listing = listings.get(method)
    const aggregated = listing && lists.aggregated(method)
    if (listing && aggregated) return Effect.succeed(lists.complete(method, listing, aggregated))
    const servers = this.tape.index.serversOf(wanted)
    if (servers.length > 1) {
      return this.miss(wanted, `Several servers on it have that name: ${servers.join(", ")}. Choose one with --server.`)
    }
    if (match === undefined) {
      if (listing !== undefined && params.cursor === undefined) return Effect.succeed(lists.complete(method, listing))
      return this.miss(wanted, this.tape.index.explain((this.moves[0] ?? stay).there(wanted)))
    }
    if (typeof params.requestState === "string") return this.resume(match, params.requestState, params.inputResponses)
    const { recordings } = match.answers
    const turn = match.answers.played++
    if (this.options.strict && listing === undefined && turn >= recordings.length) {
      return this.miss(
        wanted,
        `It was recorded ${recordings.length === 1 ? "once" : `${recordings.length} times`}, and no more.`
      )
    }
    const played = this.play(match, Math.min(turn, recordings.length - 1), 0)
    return listing === undefined ? played : Effect.map(played, (page) => lists.complete(method, listing, page))
  }

  /** Sends a round's notifications, and then asks its questions or gives the answer. */
  private play({ answers, back }: Match, index: number, round: number): Route["run"] {
    const { entry, rounds, request } = answers.recordings[index] as Recording
    const { notifications, questions } = back(rounds[round] as Round)
    const notified = Effect.flatMap(Call, (call) => Effect.forEach(notifications, (each) => call.notify(each)))
    return Effect.flatMap(notified, (): Route["run"] => {
      if (round < rounds.length - 1) {
        const requestState = `${index}:${round}`
        return Effect.succeed({ resultType: "input_required", inputRequests: questions, requestState })
      }
      if (entry.error !== undefined) return fromObject(back(entry.error))
      if (entry.result !== undefined) return Effect.succeed(back(entry.result))
      return this.miss(request, `The one on line ${entry.frame} ended before it was answered.`)
    })
  }

  /** Goes on with the recording in play, or else with another in which the client answered as it does now. */
  private resume(match: Match, state: string, responses: unknown): Route["run"] {
    const { redaction } = this.tape
    const { recordings, request } = match.answers
    const [index = 0, round = 0] = state.split(":").map(Number)
    const now = redaction.value(dialogue(recordings[index], round, match.there(objectOrEmpty(responses))))
    const against = (recording: Recording | undefined) =>
      differences(redaction.value(dialogue(recording, round)), now, this.tape.index.ignores)
    const fitting = [index, ...recordings.keys()].find(
      (at) => recordings[at]?.rounds[round + 1] !== undefined && against(recordings[at]).length === 0
    )
    if (fitting !== undefined) return this.play(match, fitting, round + 1)
    const heading = `Its question was answered otherwise on line ${recordings[index]?.entry.frame}:`
    const found = against(recordings[index]).map((each) => ({ ...each, path: each.path.slice(1) }))
    return this.miss(request, [heading, ...describe(found)].join("\n"))
  }

  private miss(request: Mcp.Request, why: string): Effect.Effect<never, McpError.McpError> {
    const { onMiss = Effect.logError } = this.options
    const message = `Replay miss: the tape has no answer to this ${titleOf(request)}. ${why}`
    if (this.misses.length < maxMisses) this.misses.push(message)
    return Effect.zipRight(onMiss(message), McpError.invalidParams(message))
  }
}
