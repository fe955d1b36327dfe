/** Where consultations are kept while they run, and their answers until they are fetched. */

import type { StoreError } from "@signalbox/core/StoreError"
import type { JsonObject } from "@signalbox/shared/Json"
import type { TimeSpan } from "@signalbox/shared/TimeSpan"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Key } from "./Conversations.js"

export interface Options {
  /** How long a call waits for its answer before it returns a handle. Default: 50 seconds. */
  readonly handleAfter?: TimeSpan | undefined
  /** How long an answer can be fetched. Default: 7 days. */
  readonly keep?: TimeSpan | undefined
  /** Jobs of one principal that run at once in this process. Default 64. */
  readonly maxRunning?: number | undefined
  /** The size of a page of a long answer. Default 10,000. */
  readonly pageTokens?: number | undefined
}

/** @internal How a job ended, in the words that its caller gets. */
export interface Report {
  /** The answer, or why there is none. */
  readonly pages: ReadonlyArray<string>
  readonly footer: ReadonlyArray<string>
  /** The rest of `structuredContent`. */
  readonly fields: JsonObject
  readonly failed: boolean
}

/** @internal */
export interface Job {
  readonly id: string
  readonly principal: string
  readonly project: string
  /** The same for calls that ask the same. */
  readonly key: string
  /** Who is being asked. */
  readonly label: string
  /** The ids of the conversations that it adds to. */
  readonly conversations: ReadonlyArray<string>
  readonly status: "running" | "done" | "cancelled"
  /** The process that runs it. */
  readonly owner?: string | undefined
  /** What it is doing. */
  readonly progress: string
  /** The calls that started or joined it, and still wait. */
  readonly waiters: number
  /** Once true, only an explicit cancellation stops it. */
  readonly hasHandle: boolean
  /** Whether another process could carry it on from what was saved. */
  readonly isResumable: boolean
  /** Whether anybody has been given its report. */
  readonly isCollected: boolean
  readonly report?: Report | undefined
  /** Epoch milliseconds. */
  readonly createdAt: number
  readonly updatedAt: number
  readonly expiresAt: number
}

/** Users choose one of its Layers, and do not implement it. A job is gone once it expires. */
export interface Service {
  /** @internal This process, as an owner. */
  readonly self: string
  /** @internal */
  isAlive(owner: string): Effect.Effect<boolean, StoreError>
  /** @internal No other such work for this principal overlaps it, in any process. Do not nest it. */
  atomically<A, E>(principal: string, work: Effect.Effect<A, E>): Effect.Effect<A, E | StoreError>
  /** @internal */
  get(id: string): Effect.Effect<Job | undefined, StoreError>
  /** @internal Oldest first. */
  withKey(principal: string, key: string): Effect.Effect<ReadonlyArray<Job>, StoreError>
  /** @internal Those recorded as running, oldest first. */
  running(principal: string): Effect.Effect<ReadonlyArray<Job>, StoreError>
  /** @internal Adds or replaces a job, and wakes its listeners. What was saved for it is dropped when it ends. */
  put(job: Job): Effect.Effect<void, StoreError>
  /** @internal Wakes its listeners too. */
  remove(id: string): Effect.Effect<void, StoreError>
  /** @internal Removes the jobs that hold, or are about to hold, answers of this conversation. */
  forget(conversation: Key): Effect.Effect<void, StoreError>
  /** @internal What resuming needs. It is kept apart, since it holds the prompt. */
  save(id: string, saved: string): Effect.Effect<void, StoreError>
  /** @internal */
  saved(id: string): Effect.Effect<string | undefined, StoreError>
  /** @internal Runs `wake` after each change of the job, in any process, until the scope closes. */
  listen(id: string, wake: Effect.Effect<void>): Effect.Effect<void, StoreError, Scope.Scope>
}

export class Jobs extends Context.Tag("signalbox/Jobs")<Jobs, Service>() {}

const makeMemory = (): Service => {
  const jobs = new Map<string, Job>()
  const saved = new Map<string, string>()
  const listeners = new Set<{ readonly id: string; readonly wake: Effect.Effect<void> }>()
  const mutex = Effect.unsafeMakeSemaphore(1)
  const announce = (id: string) =>
    Effect.forEach([...listeners], (one) => (one.id === id ? one.wake : Effect.void), { discard: true })
  const drop = (id: string) => jobs.delete(id) && saved.delete(id)
  const remove = (id: string) => Effect.suspend(() => Effect.as(announce(id), void drop(id)))
  const living = Effect.map(Clock.currentTimeMillis, (now) => {
    for (const job of jobs.values()) if (job.expiresAt <= now) drop(job.id)
    return jobs
  })
  const of = (principal: string) =>
    Effect.map(living, (all) => [...all.values()].filter((job) => job.principal === principal))
  return {
    self: "memory",
    isAlive: (owner) => Effect.succeed(owner === "memory"),
    atomically: (_, work) => mutex.withPermits(1)(work),
    get: (id) => Effect.map(living, (all) => all.get(id)),
    withKey: (principal, key) => Effect.map(of(principal), (own) => own.filter((job) => job.key === key)),
    running: (principal) => Effect.map(of(principal), (own) => own.filter((job) => job.status === "running")),
    put: (job) =>
      Effect.suspend(() => {
        jobs.set(job.id, job)
        if (job.status !== "running") saved.delete(job.id)
        return announce(job.id)
      }),
    remove,
    forget: ({ id, principal, project }) =>
      Effect.flatMap(of(principal), (own) => {
        const holding = own.filter((job) => job.project === project && job.conversations.includes(id))
        return Effect.forEach(holding, (job) => remove(job.id), { discard: true })
      }),
    save: (id, text) => Effect.sync(() => void (jobs.has(id) && saved.set(id, text))),
    saved: (id) => Effect.sync(() => saved.get(id)),
    listen: (id, wake) =>
      Effect.suspend(() => {
        const listener = { id, wake }
        listeners.add(listener)
        return Effect.addFinalizer(() => Effect.sync(() => listeners.delete(listener)))
      })
  }
}

/**
 * Jobs that end with the process.
 *
 * @example
 * import { Layer } from "effect"
 * import { Jobs, ModelTools } from "signalbox/models"
 *
 * const tools = Layer.provide(ModelTools.layer({ project: "shop" }), Jobs.layerMemory)
 */
export const layerMemory: Layer.Layer<Jobs> = Layer.sync(Jobs, makeMemory)
