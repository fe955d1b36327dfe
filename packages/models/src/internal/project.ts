/** Finds a project's conversations, also those that were stored under the name of one of its folders. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import { Conversations, type Filter, type Key, type Summary } from "../Conversations.js"

export interface Place {
  /** Conversations are kept apart by this name. Usually the top of the project's repository. */
  readonly project: string
  /** @internal The project that a stored name stands for now. Without it, each stands for itself. */
  readonly projectOf?: ((stored: string) => string) | undefined
  /** @internal Of several conversations with one id, that stored under this name is meant. */
  readonly folder?: string | undefined
}

type Finding<A> = Effect.Effect<A, StoreError, Conversations>

export const includes = (place: Place, stored: string): boolean =>
  stored === place.project || place.projectOf?.(stored) === place.project

/** Latest first. Each keeps the name that it is stored under, so an id may come twice. */
export const listIn = (place: Place, filter: Omit<Filter, "project" | "limit">): Finding<ReadonlyArray<Summary>> =>
  Effect.gen(function* () {
    const conversations = yield* Conversations
    if (place.projectOf === undefined) return yield* conversations.list({ ...filter, project: place.project })
    const all = yield* conversations.list(filter)
    const names = [...new Set(all.map(({ project }) => project))].filter((name) => includes(place, name))
    return all.filter(({ project }) => names.includes(project))
  })

/** One principal's conversations, with each id once: the one that a `session_id` leads to. */
export const reachable = (place: Place, principal: string, id?: string): Finding<ReadonlyArray<Summary>> =>
  Effect.map(listIn(place, { principal, id }), (all) => {
    const rank = ({ project }: Summary) => [place.project, place.folder].lastIndexOf(project)
    const meant = new Map<string, Summary>()
    for (const one of all) {
      const rival = meant.get(one.id)
      if (rival === undefined || rank(one) > rank(rival)) meant.set(one.id, one)
    }
    return all.filter((one) => meant.get(one.id) === one)
  })

/** The key of the conversation that has this `session_id`, or of a new one. */
export const keyOf = (place: Place, principal: string, id: string): Finding<Key> =>
  place.projectOf === undefined
    ? Effect.succeed({ principal, project: place.project, id })
    : Effect.map(reachable(place, principal, id), ([found]) => ({
        principal,
        project: found?.project ?? place.project,
        id
      }))
