/**
 * The history of a panel's member, with the turns of the conversation that the panel started from.
 * Those are referred to and not copied, so that they are counted, found and deleted once.
 */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import { Conversations, type Held, type Turn } from "../../Conversations.js"
import { keyOf } from "../project.js"
import type { Request } from "./Consultation.js"

type Turns = ReadonlyArray<Turn>

export interface Based {
  /** The borrowed turns are among its `sources`, so the restrictions on their files outlive them. */
  readonly request: Request
  readonly turns: Turns
  /** For the next turn to keep. */
  readonly basis: Turn["basis"]
}

/** Puts before each of `own` the turns of `base` that its model had. A later conversation may have taken the id. */
const weave = (base: Turns, own: Turns): { readonly turns: Turns; readonly taken: number } => {
  const turns: Array<Turn> = []
  let taken = 0
  for (const turn of own) {
    const before = base.slice(taken, turn.basis?.turns ?? 0).filter(({ at }) => at <= turn.at)
    turns.push(...before, turn)
    taken += before.length
  }
  return { turns, taken }
}

/** The id of a member is longer than that of its basis, so this ends. */
const historyOf = (request: Request, id: string | undefined): Effect.Effect<Turns, StoreError, Conversations> =>
  Effect.gen(function* () {
    if (id === undefined) return []
    const conversations = yield* Conversations
    const own = yield* conversations.read(yield* keyOf(request.options, request.key.principal, id))
    return weave(yield* historyOf(request, basisOf(own)), own).turns
  })

const basisOf = (own: Turns): string | undefined => own.findLast(({ basis }) => basis !== undefined)?.basis?.id

const extend = Effect.fnUntraced(function* (request: Request, own: Turns) {
  const { sources = [], startsFrom } = request
  const base = yield* historyOf(request, startsFrom ?? basisOf(own))
  if (base.length === 0) return { request, turns: own, basis: undefined } satisfies Based

  const { taken, turns } = weave(base, own)
  const borrowed = startsFrom === undefined ? base.slice(0, taken) : base
  return {
    request: { ...request, sources: [...sources, ...borrowed] },
    turns: [...turns, ...borrowed.slice(taken)],
    basis: startsFrom === undefined ? undefined : { id: startsFrom, turns: base.length }
  } satisfies Based
})

/** The history that the request would be asked with now. */
export const read = (request: Request): Effect.Effect<Based, StoreError, Conversations> =>
  Effect.flatMap(Conversations, (conversations) =>
    Effect.flatMap(conversations.read(request.key), (own) => extend(request, own))
  )

/** Holds the request's conversation while `use` runs. */
export const exclusive = <A, E, R>(
  asked: Request,
  use: (request: Request, held: Held) => Effect.Effect<A, E, R>
): Effect.Effect<A, E | StoreError, R | Conversations> =>
  Effect.flatMap(Conversations, (conversations) =>
    conversations.exclusive(asked.key, (own) =>
      Effect.flatMap(extend(asked, own.turns), ({ basis, request, turns }: Based) =>
        use(request, { turns, append: (turn) => own.append(basis === undefined ? turn : { ...turn, basis }) })
      )
    )
  )
