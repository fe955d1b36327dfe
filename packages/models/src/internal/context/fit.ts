/** Shares a model's window between the history and the files, compacting the history when it must. */

import { grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import type { Model } from "../../Catalogue.js"
import { questionOf } from "../../ConversationRecords.js"
import type { Turn } from "../../Conversations.js"
import { ContextError } from "../../Errors.js"
import type { FileIndex } from "../../FileIndex.js"
import type { ImagePart } from "../../Message.js"
import * as Compaction from "./compaction.js"
import type { Guard } from "./guard.js"
import { type History, history } from "./history.js"
import { heldBy } from "./Packing.js"
import { type NoRoom, PATCH, type Packed, pack } from "./pack.js"
import type { Cut } from "./Receipt.js"
import type { Survey } from "./survey.js"
import * as Tokens from "./tokens.js"

export interface Input {
  readonly model: Model
  readonly turns: ReadonlyArray<Turn>
  readonly guard: Guard
  readonly survey: Survey
  readonly question: string
  readonly images?: ReadonlyArray<ImagePart> | undefined
  /** The most tokens of input: the window less room for output, or a lower limit that the caller set. */
  readonly budget: number
  /**
   * Files that only a folder or a glob brought in are added while the whole prompt stays within this, even if more
   * would fit the budget. Priority, named and changed files, and what a later turn adds, may pass it.
   */
  readonly fill?: number | undefined
  /** Tokens that are sent whatever happens: the system prompt, the question, its images and the gateway's tools. */
  readonly fixed: number
}

export interface Fitted {
  readonly cut: Cut
  readonly history: History
  readonly packed: Packed
  /** Tokens still free. Below zero when even the barest prompt seems too long; then the provider decides. */
  readonly left: number
}

export const fitWindow = Effect.fnUntraced(function* (input: Input): Effect.fn.Return<Fitted, ContextError, FileIndex> {
  const { budget, model, survey, turns } = input
  const own = turns.findLast((turn) => turn.model === model.blueprint.id)
  const current = own?.trail?.cut ?? Compaction.none

  // First with the history as it is, which keeps the prefix that the provider has cached.
  let last = yield* packBeside(input, current, own === undefined)
  const asItIs = ifRoomy(input, last)
  if (asItIs !== undefined && !asItIs.packed.missesWanted) return asItIs

  // Compaction forgets what the model saw, but a file that has just been edited is still the one to send first.
  const wanted = new Set([...survey.wanted, ...("packed" in last ? last.packed.changed : [])])
  for (const cut of Compaction.deeper(turns, current, budget)) {
    last = yield* packBeside({ ...input, survey: { ...survey, wanted } }, cut, true)
    const compacted = ifRoomy(input, last)
    // A history that fits is given up only if that makes room for every file that the caller is asking about.
    if (asItIs !== undefined) return compacted === undefined || compacted.packed.missesWanted ? asItIs : compacted
    if (compacted !== undefined) return compacted
  }
  if ("needed" in last) return yield* (last.lastPath === PATCH ? noRoomForChange : noRoom)(input, last)
  return last
})

type Attempt = Fitted | (NoRoom & { readonly room: number })

/** Packs the files into what the history leaves, once it is compacted as far as `cut`. */
const packBeside = Effect.fnUntraced(function* (
  input: Input,
  cut: Cut,
  topUp: boolean
): Effect.fn.Return<Attempt, ContextError, FileIndex> {
  const { budget, fill = budget, guard, question, survey, turns } = input
  const past = history(Compaction.apply(turns, cut, budget, input.model), input.model, input.images)
  const note = survey.files.size + survey.withheld.size > 0 || survey.change ? noteTokens(budget) : 0
  const taken = past.messages.reduce((sum, message) => sum + Tokens.ofMessage(message), input.fixed + note)
  const room = budget - taken

  const topic = { question, earlier: turns.map(questionOf) }
  const shares = { room, reserve: reserveOf(input), fill: fill - taken, topUp }
  const packed = yield* pack(guard, survey, heldBy(past.messages), topic, shares)
  if ("needed" in packed) return { ...packed, room }
  const left = packed.sent.reduce((free, file) => free - file.tokens, room - (packed.patch?.framed?.tokens ?? 0))
  return { cut, history: past, packed, left }
})

/** Kept free for the note that tells the model what it was not shown. */
export const noteTokens = (budget: number): number => Math.min(4_000, Math.max(250, Math.floor(budget * 0.03)))

const MAX_RESERVE = 100_000

const reserveOf = ({ budget, model }: Input): number =>
  Math.min(MAX_RESERVE, budget * (model.blueprint.capabilities.supportsTools ? 0.15 : 0.1))

/** The attempt, if it fits with some room for look-ups if anything is left to look up. */
const ifRoomy = (input: Input, attempt: Attempt): Fitted | undefined => {
  if ("needed" in attempt) return undefined
  return attempt.left >= (attempt.packed.overflow.length > 0 ? reserveOf(input) / 4 : 0) ? attempt : undefined
}

const noRoom = ({ guard, model }: Input, { lastPath, needed, room }: NoRoom & { room: number }): ContextError =>
  new ContextError({
    message:
      `The priority files do not fit the window of '${model.blueprint.id}'. Up to '${guard.name(lastPath)}' they need ` +
      `about ${grouped(needed)} tokens, and ${grouped(Math.max(0, room))} are free beside the question and the answer. ` +
      "Move that file and those after it from 'priority_context' to 'context', or choose a model with a larger window. Nothing was sent."
  })

const noRoomForChange = ({ model }: Input, { needed, room }: NoRoom & { room: number }): ContextError =>
  new ContextError({
    message:
      `No part of the change fits the window of '${model.blueprint.id}'. All of it needs about ${grouped(needed)} tokens, ` +
      `and ${grouped(Math.max(0, room))} are free beside the question and the answer. ` +
      "Choose a model with a larger window. Nothing was sent."
  })
