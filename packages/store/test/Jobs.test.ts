import { describe, expect, it } from "@effect/vitest"
import type { StoreError } from "@signalbox/core/StoreError"
import { Records } from "@signalbox/models/internal/jobs/records"
import { type Job, Jobs, layerMemory } from "@signalbox/models/Jobs"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import * as TestClock from "effect/TestClock"
import * as SqlJobs from "../src/SqlJobs.js"
import { backends } from "./support/backends.js"

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<Jobs, StoreError> }> = [
  { name: "memory", layer: layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlJobs.layer, layer) }))
]

const wanted = { principal: "one", project: "/app", key: "k", label: "m", conversations: ["s"] }
const job = (id: string, more: Partial<Job> = {}): Job => ({
  ...wanted,
  ...{ id, status: "running", progress: "", waiters: 0, hasHandle: true, isResumable: false, isCollected: false },
  ...{ createdAt: 0, updatedAt: 0, expiresAt: 1000, ...more }
})

describe.each(layers)("Jobs on $name", ({ layer }) => {
  it.scoped("keeps a job and what resumes it, tells its listeners, and lets it expire", () =>
    Effect.gen(function* () {
      const jobs = yield* Jobs
      const woken = yield* Queue.unbounded<void>()
      yield* jobs.listen("a", Effect.asVoid(woken.offer(undefined)))
      yield* Effect.all([jobs.put(job("a")), woken.take, jobs.save("a", "checkpoint"), jobs.put(job("a")), woken.take])
      expect(yield* jobs.saved("a")).toBe("checkpoint")
      const done = job("a", { status: "done", report: { pages: ["\0 😀"], footer: [], fields: {}, failed: false } })
      expect([yield* jobs.running("one"), yield* jobs.running("two")]).toEqual([[job("a")], []])
      yield* jobs.put(done)
      expect(yield* jobs.running("one")).toEqual([])
      expect([yield* jobs.get("a"), yield* jobs.saved("a")]).toEqual([done, undefined])
      yield* TestClock.adjust(1000)
      expect([yield* jobs.get("a"), yield* jobs.withKey("one", "k")]).toEqual([undefined, []])
    }).pipe(Effect.provide(layer))
  )

  it.effect("finds and forgets jobs within one principal", () =>
    Effect.gen(function* () {
      const jobs = yield* Jobs
      const all = [
        job("b"),
        job("a", { conversations: ["t"] }),
        job("c", { project: "/x" }),
        job("d", { principal: "two" })
      ]
      yield* Effect.forEach([...all, job("b")], jobs.put)
      const ids = (who: string) => Effect.map(jobs.withKey(who, "k"), (found) => found.map(({ id }) => id))
      expect(yield* ids("one")).toEqual(["b", "a", "c"])
      yield* jobs.forget({ principal: "one", project: "/app", id: "s" })
      yield* jobs.remove("c")
      expect([yield* ids("one"), yield* ids("two")]).toEqual([["a"], ["d"]])
      expect([yield* jobs.isAlive(jobs.self), yield* jobs.isAlive("gone")]).toEqual([true, false])
    }).pipe(Effect.provide(layer))
  )
})

describe.each(backends)("Jobs shared through $name", ({ create }) => {
  it.scoped("are started by one of the processes that race, and adopted by one", () =>
    Effect.gen(function* () {
      const opened = Effect.map(Layer.build(Layer.provide(SqlJobs.layer, yield* create)), Context.get(Jobs))
      const processes = (yield* Effect.replicateEffect(opened, 3)).map((jobs) => new Records(jobs, 1000))
      const racing = <A, E>(work: (records: Records) => Effect.Effect<A, E>) =>
        Effect.forEach([...processes, ...processes], work, { concurrency: "unbounded" })
      expect((yield* racing((records) => records.enter(wanted))).filter(({ joined }) => !joined)).toHaveLength(1)
      const orphan = job("orphan", { owner: "gone", isResumable: true })
      yield* racing(({ jobs }) => jobs.put(orphan))
      expect((yield* racing((records) => records.adopt(orphan))).filter(Boolean)).toHaveLength(1)
    })
  )
})
