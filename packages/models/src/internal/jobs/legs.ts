/** The consultations of one job, and what another process would need to carry them on. */
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { Catalogue } from "../../Catalogue.js"
import { Ledger } from "../../Ledger.js"
import type { Answer, Checkpoint, JobLink, Request } from "../consult/Consultation.js"
import { consult } from "../consult/consult.js"

/** The services that a consultation uses. */
export type Needs = Effect.Effect.Context<ReturnType<typeof consult>>

export interface Failure {
  readonly message: string
}

/** Runs the consultation that has this name within its job, or picks it up where it was left. */
export type Ask = (name: string, request: Request) => Effect.Effect<Answer, Failure, Needs>

/** A call, with everything that was left to chance or to the config settled. */
export interface Plan {
  readonly tool: "chat" | "consult_panel" | "review"
  readonly project: string
  readonly clientRoots?: ReadonlyArray<string> | undefined
  readonly args: JsonObject
  /** The provider of each model that `args` names. Format version 1 did not save them. */
  readonly providers?: Readonly<Record<string, string>> | undefined
}

export const providersOf = (requests: ReadonlyArray<Request>): Plan["providers"] =>
  Object.fromEntries(requests.map(({ model }) => [model.blueprint.id, model.adapter.provider]))

/** In a process with other keys, the id of one of the plan's models may be another company's. */
export const atItsProviders = <A, E, R>(
  plan: Plan,
  work: Effect.Effect<A, E, R>
): Effect.Effect<A, E, R | Catalogue> => {
  const providers = new Map(Object.entries(plan.providers ?? {}))
  return Effect.updateService(work, Catalogue, (catalogue) => ({
    ...catalogue,
    resolve: (id, provider) => catalogue.resolve(id, provider ?? providers.get(id ?? ""))
  }))
}

interface Leg {
  readonly checkpoint?: Checkpoint
  readonly answer?: Answer
  readonly failure?: Failure
}

export interface Saved {
  readonly plan: Plan
  readonly legs: Readonly<Record<string, Leg>>
}

export const LOST = "was lost, because the Signalbox process that ran it stopped. The provider may have billed it"

/** Nothing is saved before a provider names a background run, since until then nothing could be resumed. */
export const make = (
  { plan, legs: before }: Saved,
  save: (saved: Saved) => Effect.Effect<void>,
  link: Pick<JobLink, "leaving" | "status">
): Ask => {
  const legs = new Map(Object.entries(before))
  const inTurn = Effect.unsafeMakeSemaphore(1).withPermits(1)
  let isSaved = legs.size > 0
  const note = (name: string, leg: Leg) =>
    Effect.suspend(() => {
      legs.set(name, leg)
      isSaved ||= leg.checkpoint !== undefined
      return isSaved ? inTurn(Effect.suspend(() => save({ plan, legs: Object.fromEntries(legs) }))) : Effect.void
    })
  return (name, request) =>
    Effect.suspend(() => {
      const { answer, checkpoint, failure } = legs.get(name) ?? {}
      if (answer !== undefined) return Effect.succeed(answer)
      if (failure !== undefined) return Effect.fail(failure)
      const job: JobLink = { ...link, checkpoint, save: (reached) => note(name, { checkpoint: reached }) }
      // This is what a later process will find, unless the leg gets further. It is never sent twice.
      const begin = checkpoint ? Effect.void : note(name, { failure: { message: `The request ${LOST}.` } })
      return Effect.tapBoth(Effect.zipRight(begin, consult({ ...request, job })), {
        onSuccess: (done) => note(name, { answer: done }),
        onFailure: ({ message }) => note(name, { failure: { message } })
      })
    })
}

/** Stops the background runs of a job that no process is running. */
export const abandon = ({ legs, plan }: Saved): Effect.Effect<void, never, Catalogue | Ledger> =>
  Effect.forEach(
    Object.values(legs).flatMap(({ checkpoint }) => checkpoint ?? []),
    ({ charge, model, run }) =>
      Effect.gen(function* () {
        const { adapter } = yield* (yield* Catalogue).resolve(model, plan.providers?.[model])
        yield* adapter.cancel?.(run) ?? Effect.void
        if (charge !== undefined) yield* (yield* Ledger).settle(charge.id, charge.ifCutOff)
      }).pipe(Effect.catchAll(({ message }) => Effect.logWarning(`Background run ${run} may go on. ${message}`))),
    { concurrency: "unbounded", discard: true }
  )
