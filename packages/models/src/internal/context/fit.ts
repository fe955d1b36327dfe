/** Shares a model's window between the history and the files, compacting the history when it must. */
import * as Effect from "effect/Effect"
import type { Model } from "../../Catalogue.js"
import type { Turn } from "../../Conversations.js"
import type { FileIndex } from "../../FileIndex.js"
import { questionOf } from "../keeping.js"
import { grouped } from "../text.js"
import { ContextError } from "./ContextError.js"
import * as Compaction from "./compaction.js"
import type { Guard } from "./guard.js"
import { type History, history } from "./history.js"
import { heldBy, type NoRoom, type Packed, pack } from "./pack.js"
import type { Cut } from "./Receipt.js"
import type { Survey } from "./survey.js"
import * as Tokens from "./tokens.js"

export interface Input {
  readonly model: Model
  readonly turns: ReadonlyArray<Turn>
  readonly guard: Guard
  readonly survey: Survey
  readonly question: string
  /** The most tokens of input: the window less room for output, or a lower limit that the caller set. */
  readonly budget: number
  /**
   * Files that only a folder or a glob brought in are added while the whole prompt stays within this, even if more
   * would fit the budget. Priority, named and changed files, and what a later turn adds, may pass it.
   */
  readonly fill?: number | undefined
  /** Tokens that are sent whatever happens: the system prompt, the question, its images and the lent tools. */
  readonly fixed: number
}

export interface Fitted {
  readonly cut: Cut
  readonly history: History
  readonly packed: Packed
  /** Tokens still free. Below zero when even the barest prompt seems too long; then the provider decides. */
  readonly left: number
}

const MAX_RESERVE = 100_000

const reserveOf = ({ budget, model }: Input): number =>
  Math.min(MAX_RESERVE, budget * (model.blueprint.capabilities.supportsTools ? 0.15 : 0.1))

/** Kept free for the note that tells the model what it was not shown. */
export const noteTokens = (budget: number): number => Math.min(4_000, Math.max(250, Math.floor(budget * 0.03)))

const attempt = Effect.fnUntraced(function* (input: Input, cut: Cut, topUp: boolean) {
  const { budget, guard, survey } = input
  const past = history(Compaction.apply(input.turns, cut, budget), input.model)
  const note = survey.files.size + survey.withheld.size > 0 ? noteTokens(budget) : 0
  const room = past.messages.reduce((left, message) => left - Tokens.ofMessage(message), budget - input.fixed - note)
  const packed = yield* pack(
    guard,
    survey,
    heldBy(past.messages),
    { question: input.question, earlier: input.turns.map(questionOf) },
    {
      room,
      reserve: reserveOf(input),
      fill: room - (budget - (input.fill ?? budget)),
      topUp
    }
  )
  if ("needed" in packed) return { ...packed, room }
  const fitted: Fitted = {
    cut,
    history: past,
    packed,
    left: packed.sent.reduce((left, file) => left - file.tokens, room)
  }
  return fitted
})

const noRoom = ({ guard, model }: Input, { lastPath, needed, room }: NoRoom & { room: number }): ContextError =>
  new ContextError({
    message:
      `The priority files do not fit the window of '${model.blueprint.id}'. Up to '${guard.name(lastPath)}' they need ` +
      `about ${grouped(needed)} tokens, and ${grouped(Math.max(0, room))} are free beside the question and the answer. ` +
      "Move that file and those after it from 'priority_context' to 'context', or choose a model with a larger window. Nothing was sent."
  })

export const fitWindow = Effect.fnUntraced(function* (input: Input): Effect.fn.Return<Fitted, ContextError, FileIndex> {
  const { budget, model, turns } = input
  const own = turns.findLast((turn) => turn.model === model.blueprint.id)
  const current = own?.trail?.cut ?? Compaction.none
  const leavesRoom = ({ left, packed }: Fitted) => left >= (packed.overflow.length > 0 ? reserveOf(input) / 4 : 0)

  let result = yield* attempt(input, current, own === undefined)
  const asItIs = "packed" in result && leavesRoom(result) ? result : undefined
  if (asItIs !== undefined && !asItIs.packed.missesWanted) return asItIs
  // Compaction forgets what the model saw, but a file that has just been edited is still the one to send first.
  const wanted = new Set([...input.survey.wanted, ...("packed" in result ? result.packed.changed : [])])
  for (const cut of Compaction.deeper(turns, current, budget)) {
    result = yield* attempt({ ...input, survey: { ...input.survey, wanted } }, cut, true)
    const fitted = "packed" in result && leavesRoom(result) ? result : undefined
    // A history that fits is given up only if that makes room for every file that the caller is asking about.
    if (asItIs !== undefined) return fitted === undefined || fitted.packed.missesWanted ? asItIs : fitted
    if (fitted !== undefined) return fitted
  }
  return "packed" in result ? result : yield* noRoom(input, result)
})
