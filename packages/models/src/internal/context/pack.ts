/** Chooses what goes into the prompt: priority files whole, then the files asked for, then the likeliest of the rest. */
import * as Effect from "effect/Effect"
import type { ContextError } from "../../Errors.js"
import type { FileIndex } from "../../FileIndex.js"
import { isInput } from "../../LocalCaller.js"
import { choose, type Surveyed } from "./change/choose.js"
import * as Patch from "./change/patch.js"
import * as Disk from "./disk.js"
import type { File } from "./expand.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import * as Indexing from "./indexing.js"
import { addUp, type Framed, type Held, Packing, type Patched } from "./Packing.js"
import { paced } from "./pace.js"
import type { Range } from "./ranges.js"
import * as Ranges from "./ranges.js"
import { rank } from "./rank/rank.js"
import * as Repository from "./rank/repository.js"
import { type Offer, select } from "./rank/select.js"
import { priorityWithheld, type Survey } from "./survey.js"
import * as Tokens from "./tokens.js"

export interface Budget {
  /** Tokens free for files. */
  readonly room: number
  /** The part of the room left unused when not everything fits: for what the model looks up, and for later turns. */
  readonly reserve: number
  /** Tokens of files past which only those are added that are named, changed or new to the conversation. */
  readonly fill: number
  /** Whether to fill up with files that nobody asked for anew. Not in a later turn, which adds only what changed. */
  readonly topUp: boolean
}

export interface Topic {
  readonly question: string
  /** The questions of earlier turns. */
  readonly earlier: ReadonlyArray<string>
}

/** A change's patch is stored as a file of this path. One that was cut has `lines`. */
export const PATCH = "(diff)"

export interface Packed {
  readonly patch?: Patched | undefined
  readonly sent: ReadonlyArray<Framed>
  /** Already in the history, as they are now. */
  readonly unchanged: ReadonlyArray<string>
  /** The lines that the model has of those sent and unchanged files that it does not have whole. */
  readonly excerpts: ReadonlyMap<string, ReadonlyArray<Range>>
  /** Not sent, or only in excerpts, for lack of room. The most relevant come first. */
  readonly overflow: ReadonlyArray<string>
  readonly withheld: ReadonlyMap<string, string>
  /** In the history, but since changed or gone. */
  readonly changed: ReadonlyArray<string>
  /** In the history, but since changed or gone, and not sent again. */
  readonly outdated: ReadonlyArray<string>
  /** The overflow holds a file that this call named or added, or that changed since the model saw it. */
  readonly missesWanted: boolean
}

/** The priority files do not fit. `needed` is a lower bound: reading stops once the room is used up. */
export interface NoRoom {
  readonly needed: number
  readonly lastPath: string
}

/** `held` is what the history shows. */
export const pack = Effect.fnUntraced(function* (
  guard: Guard,
  survey: Survey,
  held: ReadonlyMap<string, Held>,
  topic: Topic,
  budget: Budget
): Effect.fn.Return<Packed | NoRoom, ContextError, FileIndex> {
  // Neither a patch nor earlier piped input is a file that could have changed or gone.
  const files = [...held].filter(([path]) => path !== PATCH && (!isInput(path) || survey.files.has(path)))
  const packing = new Packing(guard, survey, new Map(files))
  yield* findUnchanged(packing)
  const noRoom = yield* addPriority(packing, budget.room)
  if (noRoom !== undefined) return noRoom
  if (survey.change !== undefined) {
    const noRoomForPatch = addPatch(packing, survey.change, held.get(PATCH), budget)
    if (noRoomForPatch !== undefined) return noRoomForPatch
    yield* addAroundChange(packing, survey.change, budget)
  }

  const rest = [...survey.files.values()].filter(({ path }) => packing.isPending(path))
  if (yield* addAll(packing, rest, Math.min(budget.room, budget.fill))) return resultOf(packing, [])

  const offers = yield* offersOf(packing, topic, budget)
  yield* addLikeliest(packing, offers, budget)
  return resultOf(packing, offers)
})

/** Goes by content, not by time: a file that was only touched is not paid for twice. */
const findUnchanged = Effect.fnUntraced(function* (packing: Packing) {
  for (const [path, held] of packing.held) {
    yield* packing.pause
    const file = packing.survey.files.get(path)
    const text = file || packing.survey.change?.readable.has(path) ? packing.load(path) : undefined
    if (text === undefined || Frame.digest(text) !== held.hash) continue
    packing.unchanged.set(path, held)
    const lacking =
      held.lines &&
      Ranges.without(Ranges.within(file?.lines ?? [[1, Infinity]], Frame.linesOf(text).length), held.lines)
    if (lacking === undefined || lacking.length === 0) packing.complete.add(path)
  }
})

const addPriority = Effect.fnUntraced(function* (packing: Packing, room: number) {
  for (const path of packing.survey.priority) {
    yield* packing.pause
    const file = packing.survey.files.get(path)
    if (file === undefined || packing.complete.has(path)) continue
    const framed = packing.frame(path)
    if (framed !== undefined) packing.add(framed, true)
    else if (file.named) return yield* priorityWithheld(packing.guard, path, packing.withheld.get(path) ?? "")
    if (packing.used > room) return { needed: packing.used, lastPath: path } satisfies NoRoom
  }
  return undefined
})

/** However much of the fill is taken, a patch may have half of the room. */
const addPatch = (packing: Packing, change: Surveyed, held: Held | undefined, budget: Budget): NoRoom | undefined => {
  const whole = Patch.write(change, Number.POSITIVE_INFINITY)
  const hash = Frame.digest(whole.text)
  const addedBut = (leftOut: ReadonlyArray<Patch.ChangedFile>) =>
    new Set(
      change.files.filter((file) => file.after && !file.before && !leftOut.includes(file)).map(({ path }) => path)
    )
  if (held?.hash === hash && (held.lines === undefined || !change.isAsked)) {
    packing.patch = { framed: undefined, leftOut: [], added: addedBut(held.lines === undefined ? [] : change.files) }
    return undefined
  }

  const free = budget.room - packing.used
  const { isEmpty, leftOut, text } = Patch.write(
    change,
    Math.min(free - budget.reserve / 2, Math.max(budget.fill, free / 2))
  )
  if (isEmpty) return { needed: packing.used + Tokens.estimate(whole.text), lastPath: PATCH }
  const framed = { path: PATCH, hash, ...(leftOut.length > 0 && { lines: [] }), text, tokens: Tokens.estimate(text) }
  packing.patch = { framed, leftOut, added: addedBut(leftOut) }
  packing.used += framed.tokens
  return undefined
}

/** The files that the caller named come before those that the change leads to. */
const addAroundChange = Effect.fnUntraced(function* (packing: Packing, change: Surveyed, budget: Budget) {
  const { patch, survey } = packing
  for (const path of survey.wanted) {
    if (packing.isPending(path)) packing.addWithin(budget.room - budget.reserve / 2, path)
    yield* packing.pause
  }
  const isTaken = (path: string) => survey.files.get(path)?.named || packing.sent.has(path) || patch?.added.has(path)
  const held = (path: string): ReadonlyArray<Range> => {
    const shown = packing.unchanged.get(path)
    return shown === undefined ? [] : (shown.lines ?? [[1, Number.POSITIVE_INFINITY]])
  }
  const ceiling = Math.min(budget.fill, budget.room - budget.reserve)
  const source = { held, load: (path: string) => (isTaken(path) ? undefined : packing.load(path)) }
  for (const [path, excerpt] of yield* paced(choose(change, source, ceiling - packing.used))) {
    packing.addWithin(ceiling, path, excerpt)
    yield* packing.pause
  }
})

/** No text takes fewer tokens than this allows, short of files made of spaces. More is not worth reading whole. */
const MAX_BYTES_PER_TOKEN = 5

/** The usual case, which needs no index: everything fits. Adds all of the files or none. */
const addAll = Effect.fnUntraced(function* (packing: Packing, files: ReadonlyArray<File>, ceiling: number) {
  let left = ceiling - packing.used
  const bytes = files.reduce((sum, { lines, size }) => sum + (lines === undefined ? size : 0), 0)
  if (files.length > 0 && bytes > left * MAX_BYTES_PER_TOKEN) return false
  const all: Array<Framed> = []
  for (const { path } of files) {
    yield* packing.pause
    const framed = packing.frame(path)
    if (framed !== undefined) all.push(framed)
    left -= framed?.tokens ?? 0
    if (left < 0) return false
  }
  for (const framed of all) packing.add(framed, true)
  return true
})

/** Of priority files, this many are taken as part of the question, as a diff is by "Review this". */
const MAX_PRIORITY_READ = 8

/** The files that are still to send, the likeliest first. Those that the model has are ranked too, for their links. */
const offersOf = Effect.fnUntraced(function* (packing: Packing, { earlier, question }: Topic, budget: Budget) {
  const { guard, survey } = packing
  const attached = [...survey.files.values()]
  const tops = Repository.commonFolders(guard, survey.files.keys())
  const [indexed, history] = yield* Effect.all([Indexing.refresh(guard, attached), Repository.history(guard, tops)], {
    concurrency: "unbounded"
  })

  for (const { path, withheld } of indexed) if (withheld) packing.withheld.set(path, withheld)
  const priorityTexts = [...survey.priority].slice(0, MAX_PRIORITY_READ).map((path) => packing.load(path) ?? "")
  const ranked = yield* paced(
    rank({
      files: indexed.filter(({ withheld }) => !withheld),
      isInWorktree: Repository.worktreesBelow(tops, survey.checkouts),
      question,
      background: [...earlier.toReversed(), ...priorityTexts].join("\n"),
      history,
      room: Math.min(budget.room, budget.fill),
      isWanted: ({ path }) =>
        packing.isPending(path) && (packing.hasChanged(path) || survey.files.get(path)?.named === true),
      load: ({ path }) => packing.load(path)
    })
  )
  return ranked
    .filter(({ file }) => packing.isPending(file.path))
    .map(
      ({ chance, file, reading }): Offer => ({
        chance,
        file,
        reading,
        held: packing.unchanged.get(file.path)?.lines ?? []
      })
    )
})

/** An edited file that the model had in excerpts gets this many times their tokens, and at least the minimum. */
const RENEWAL_FACTOR = 1.5
const MIN_RENEWAL_TOKENS = 1_000

const addLikeliest = Effect.fnUntraced(function* (packing: Packing, offers: ReadonlyArray<Offer>, budget: Budget) {
  const { survey } = packing
  const isNamed = (path: string) => survey.files.get(path)?.named === true
  const isUnsent = ({ file: { path } }: Offer) => !packing.sent.has(path) && packing.isPending(path)
  // Those that go before the rest: usually a few, out of what may be a whole tree.
  const preferred = offers.filter(
    ({ file: { path } }) =>
      isNamed(path) || packing.isWanted(path) || packing.hasChanged(path) || survey.added.has(path)
  )
  const unsent = (wants: (path: string) => boolean) => preferred.filter(isUnsent).filter(({ file }) => wants(file.path))
  const addWhole = Effect.fnUntraced(function* (some: ReadonlyArray<Offer>, ceiling: number) {
    for (const { file } of some) {
      const mayFit = packing.used + file.tokens * 0.9 <= ceiling || survey.files.get(file.path)?.lines !== undefined
      if (mayFit) packing.addWithin(ceiling, file.path)
      yield* packing.pause
    }
  })
  const addBest = Effect.fnUntraced(function* (some: ReadonlyArray<Offer>, ceiling: number) {
    // Of a file that was attached by its lines, no other lines go.
    const cuttable = some.filter(({ file }) => survey.files.get(file.path)?.lines === undefined)
    for (const { excerpt, file } of yield* paced(select(cuttable, ceiling - packing.used))) {
      packing.addWithin(ceiling, file.path, excerpt)
      yield* packing.pause
    }
  })

  const allFit = offers.reduce((sum, { file }) => sum + file.tokens, packing.used) <= budget.room
  const forWanted = allFit ? budget.room : budget.room - budget.reserve / 2
  const forTopUp = budget.topUp ? budget.room - budget.reserve : 0
  const forOthers = allFit ? budget.room : forTopUp

  const wanted = unsent((path) => packing.isWanted(path))
  yield* addWhole(wanted, forWanted)
  yield* addWhole(unsent(isNamed), forOthers)

  for (const offer of unsent((path) => packing.hasChanged(path) && !packing.isWanted(path))) {
    const lines = packing.held.get(offer.file.path)?.lines ?? []
    const share = lines.reduce((sum, [first, last]) => sum + last - first + 1, 0) / (offer.reading?.lines.length || 1)
    const tokens = Math.max(MIN_RENEWAL_TOKENS, offer.file.tokens * share * RENEWAL_FACTOR)
    yield* addBest([favouring(offer, lines)], Math.min(forWanted, packing.used + tokens))
  }

  // Files that were asked for but are too large to go whole leave half of the room to the others, if there are any.
  const tooLarge = unsent((path) => packing.isWanted(path) || (isNamed(path) && forOthers > 0))
  const isAlone = tooLarge.length === offers.filter(isUnsent).length || forOthers === 0
  yield* addBest(evened(tooLarge), isAlone ? forOthers || forWanted : (packing.used + forOthers) / 2)

  const added = unsent((path) => survey.added.has(path))
  yield* addBest(added, forWanted)
  yield* addBest(offers.filter(isUnsent), Math.min(forOthers, budget.fill))
})

/** The caller chose these files, so each gets a part, whatever the question matches. */
const evened = (offers: ReadonlyArray<Offer>): Array<Offer> =>
  offers.map((offer) => ({ ...offer, chance: offer.chance + 1 / offers.length }))

const FAVOUR = 1_000

/** Makes the passages at these lines far likelier, and keeps their order among themselves. */
const favouring = (offer: Offer, lines: ReadonlyArray<Range>): Offer => {
  const { reading } = offer
  if (reading === undefined) return offer
  const shares = reading.passages.map(({ first, last }, index) => {
    const wasShown = lines.some(([from, to]) => from <= last && first <= to)
    return (reading.shares[index] ?? 0) * (wasShown ? FAVOUR : 1)
  })
  return { ...offer, reading: { ...reading, shares } }
}

const whyGone = (guard: Guard, path: string): string => {
  if (guard.rootOf(path) === undefined) return "now outside the roots"
  return Disk.stat(path) ? "no longer attached" : "no longer exists"
}

const resultOf = (packing: Packing, offers: ReadonlyArray<Offer>): Packed => {
  const { guard, held, patch, sent, survey, unchanged, withheld } = packing
  const changed = [...held.keys()].filter((path) => !unchanged.has(path))
  const outdated = changed.filter((path) => !sent.has(path))
  for (const path of outdated) {
    const isAttached = survey.files.has(path) || survey.change?.readable.has(path)
    if (!isAttached && !withheld.has(path)) withheld.set(path, whyGone(guard, path))
  }
  const shown = new Map(unchanged)
  for (const [path, framed] of sent) shown.set(path, addUp(shown.get(path), framed))
  const overflow = offers.map(({ file }) => file.path).filter((path) => packing.isPending(path))
  const isPriority = ({ path }: Framed) => Number(survey.priority.has(path))
  const isMissed = (path: string) => packing.isWanted(path) || survey.added.has(path) || outdated.includes(path)
  return {
    patch,
    // An order that does not depend on the question, so that a provider's cache can hit across conversations too.
    sent: [...sent.values()].sort((a, b) => isPriority(a) - isPriority(b) || (a.path < b.path ? -1 : 1)),
    unchanged: [...unchanged.keys()].filter((path) => !sent.has(path)),
    excerpts: new Map([...shown].flatMap(([path, { lines }]) => (lines === undefined ? [] : [[path, lines] as const]))),
    overflow,
    withheld,
    changed,
    outdated,
    missesWanted: overflow.some(isMissed) || (patch?.leftOut.length ?? 0) > 0
  }
}
