import { describe, expect, it } from "@effect/vitest"
import type { Context } from "@signalbox/core/Interceptor"
import { type Decision, layerMemory, MaxWaiting, PauseController, type Request } from "@signalbox/core/PauseController"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { Database } from "../src/Database.js"
import { Lease } from "../src/internal/Lease.js"
import * as SqlPauseController from "../src/SqlPauseController.js"
import { backends } from "./support/backends.js"
import { args, request } from "./support/pauses.js"
import { startProcess } from "./support/processes.js"

type Pauses = PauseController["Type"]

const resume: Decision = { _tag: "Resume" }
const grace = { by: "grace" }

const refusal = (pauses: Pauses, id: string) => Effect.flip(pauses.decide(id, resume, grace))
const waitingIds = (pauses: Pauses, principal?: string) =>
  Effect.map(pauses.waiting({ principal }), (all) => all.map(({ id }) => id))

/** One call that does not wait for a decision. */
const visit = (pauses: Pauses, changes: Partial<Request> = { key: "key" }, context?: Partial<Context>) =>
  Effect.scoped(Effect.flatMap(pauses.hold(request(changes, context)), ({ wait }) => wait(Effect.void)))

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<PauseController, StoreError> }> = [
  { name: "memory", layer: layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlPauseController.layer, layer) }))
]

describe.each(layers)("PauseController on $name", ({ layer }) => {
  const test = (name: string, body: (pauses: Pauses) => Effect.Effect<void, unknown, Scope.Scope>) =>
    it.effect(name, () =>
      Effect.scoped(Effect.flatMap(PauseController, body)).pipe(
        Effect.provide(layer),
        Effect.provideService(MaxWaiting, 10)
      )
    )

  test("gives the decision to the call, and keeps who made it, when, and what changed", (pauses) =>
    Effect.gen(function* () {
      const { id, wait } = yield* pauses.hold(request())
      const held = { id, rule: "hold", reason: "a write", tool: "write", args, createdAt: 0, expiresAt: 1000 }
      expect(yield* pauses.waiting()).toMatchObject([{ ...held, status: "waiting", detached: false }])
      const call = yield* Effect.fork(wait())
      const decision = { ...resume, args: { edited: true } }
      yield* Effect.andThen(TestClock.adjust(400), pauses.decide(id, decision, grace))
      const kept = { ...held, status: "resumed", decision, decidedBy: "grace", endedAt: 400 }
      expect(yield* Fiber.join(call)).toMatchObject(kept)
      expect(yield* pauses.ended()).toMatchObject([kept])
      expect(yield* pauses.waiting()).toEqual([])
    }))

  test("lets the first of many decisions win, and names the winner to the rest", (pauses) =>
    Effect.gen(function* () {
      const { id, wait } = yield* pauses.hold(request())
      const attempts = ["a", "b", "c", "d"].map((by) => pauses.decide(id, { _tag: "Reject" }, { by }))
      const [lost, won] = yield* Effect.partition(attempts, (attempt) => attempt, { concurrency: "unbounded" })
      const { decidedBy } = yield* wait()
      expect(won).toMatchObject([{ decidedBy }])
      for (const { message } of lost) expect(message).toContain(`already rejected by ${decidedBy} at 1970`)
    }))

  test("refuses a late approval with the reason", (pauses) =>
    Effect.gen(function* () {
      const cancelled = yield* Effect.scoped(pauses.hold(request()))
      const lost = yield* visit(pauses, {})
      const expired = yield* pauses.hold(request())
      yield* TestClock.adjust(1000)
      const late = { Cancelled: cancelled, Lost: lost, Expired: expired, Unknown: { id: "no\0ne" } }
      for (const [reason, { id }] of Object.entries(late)) {
        expect(yield* refusal(pauses, id)).toMatchObject({ _tag: "NotWaiting", reason })
      }
      expect(yield* expired.wait()).toMatchObject({ status: "expired", decision: undefined })
      expect((yield* pauses.ended({ limit: 1 })).map(({ id }) => id)).toEqual([expired.id])
    }))

  test("does not record as resumed a call that was cancelled before it heard", (pauses) =>
    Effect.gen(function* () {
      const { id } = yield* Effect.scoped(
        Effect.tap(pauses.hold(request()), (held) => pauses.decide(held.id, resume, grace))
      )
      expect(yield* pauses.get(id)).toMatchObject({ status: "cancelled", decidedBy: "grace" })
    }))

  test("goes on waiting after a decision that does not fit", (pauses) =>
    Effect.gen(function* () {
      const misfits: ReadonlyArray<readonly [Partial<Context>, object]> = [
        [{}, { result: {} }],
        [{}, { args: [] }],
        [{}, { _tag: "Mock" }],
        [{}, { _tag: "Mock", result: { text: "Sent" } }],
        [{ phase: "response" }, { result: { content: "Sent" } }],
        [{ phase: "response" }, { args: {} }],
        [{ message: { method: "signalbox/consult", params: {} } }, { args: {} }]
      ]
      for (const [context, decision] of misfits) {
        const { id } = yield* pauses.hold(request({}, context))
        expect((yield* Effect.flip(pauses.decide(id, { ...resume, ...decision }, grace)))._tag).toBe("InvalidDecision")
      }
      expect(yield* pauses.waiting()).toHaveLength(misfits.length)
    }))

  test("shows a principal only their own", (pauses) =>
    Effect.gen(function* () {
      const [ada, bob] = [yield* pauses.hold(request()), yield* pauses.hold(request({}, { principal: "bob" }))]
      const asBob = { principal: "bob", by: "bob" }
      expect([yield* waitingIds(pauses), yield* waitingIds(pauses, "bob")]).toEqual([[ada.id, bob.id], [bob.id]])
      expect(yield* pauses.get(ada.id, asBob)).toBeUndefined()
      expect(yield* Effect.flip(pauses.decide(ada.id, resume, asBob))).toMatchObject({ reason: "Unknown" })
      yield* pauses.decide(ada.id, resume, grace)
      expect(yield* pauses.ended(asBob)).toEqual([])
    }))

  test("gives a detached pause's approval to one call with its key", (pauses) =>
    Effect.gen(function* () {
      const { id } = yield* visit(pauses)
      expect(yield* visit(pauses)).toMatchObject({ id, status: "waiting", detached: true })
      expect(yield* pauses.decide(id, resume, grace)).toMatchObject({ detached: true })
      expect((yield* visit(pauses, { key: "other" })).status).toBe("waiting")
      expect((yield* visit(pauses, { key: "key" }, { principal: "bob" })).status).toBe("waiting")
      const calls = yield* Effect.all([visit(pauses), visit(pauses), visit(pauses)], { concurrency: "unbounded" })
      expect(calls.filter(({ status }) => status !== "waiting")).toMatchObject([{ id, status: "resumed" }])
    }))

  test("keeps an ending for a detached call only as long as the time-out", (pauses) =>
    Effect.gen(function* () {
      const [approved, ignored] = [yield* visit(pauses), yield* visit(pauses, { key: "other" })]
      yield* pauses.decide(approved.id, resume, grace)
      yield* TestClock.adjust(1000)
      expect(yield* visit(pauses)).toMatchObject({ status: "waiting", createdAt: 1000 })
      expect(yield* pauses.get(approved.id)).toMatchObject({ status: "expired", decidedBy: "grace" })
      expect(yield* visit(pauses, { key: "other" })).toMatchObject({ id: ignored.id, status: "expired" })
    }))

  test("holds a bounded number for each principal, of 4 MiB each", (pauses) =>
    Effect.gen(function* () {
      const huge = { message: { method: "tools/call", params: { text: "x".repeat(4 * 1024 * 1024) } } }
      expect((yield* Effect.flip(pauses.hold(request({}, huge)))).message).toContain("4 MiB")
      const { id } = yield* pauses.hold(request())
      yield* Effect.replicateEffect(pauses.hold(request()), 9, { discard: true })
      expect((yield* Effect.flip(pauses.hold(request())))._tag).toBe("CannotPause")
      yield* pauses.hold(request({}, { principal: "bob" }))
      yield* Effect.andThen(pauses.decide(id, resume, grace), pauses.hold(request()))
    }))

  test("tells a watcher at once, and of each change", (pauses) =>
    Effect.gen(function* () {
      const counts = yield* Queue.unbounded<number>()
      const watched = Stream.changes(
        Stream.mapEffect(pauses.changes, () => Effect.map(pauses.waiting(), (all) => all.length))
      )
      yield* Effect.forkScoped(Stream.runForEach(watched, (count) => counts.offer(count)))
      expect(yield* counts.take).toBe(0)
      const { id } = yield* pauses.hold(request())
      expect(yield* counts.take).toBe(1)
      yield* pauses.decide(id, resume, grace)
      expect(yield* counts.take).toBe(0)
    }))

  test("redeems a nonce once", (pauses) =>
    Effect.map(
      Effect.forEach(["a", "b", "a"], (nonce) => pauses.redeem(nonce, 1000)),
      (firsts) => expect(firsts).toEqual([true, true, false])
    ))
})

describe.each(backends)("pauses across processes on $name", ({ create }) => {
  const cluster = Effect.gen(function* () {
    const store = yield* create
    const start = startProcess(PauseController, SqlPauseController.layer, store)
    const parts = yield* Layer.build(Layer.provideMerge(SqlPauseController.layer, store))
    const holder = yield* Effect.provide(PauseController, parts)
    /** Takes the holder's lease away while its calls go on waiting, as when it hangs. */
    const silence = Effect.flatMap(Effect.all([Database, Lease]), ([{ sql, write }, { id }]) =>
      write(null, sql`DELETE FROM leases WHERE id = ${id}`)
    ).pipe(Effect.provide(parts))
    return { holder, start, silence }
  })

  it.scoped("has one winner when approvers race", () =>
    Effect.gen(function* () {
      const { holder, start } = yield* cluster
      const approvers = yield* Effect.replicateEffect(start, 3)
      for (let round = 0; round < 10; round++) {
        const { id, wait } = yield* holder.hold(request())
        const attempts = approvers.map((other, index) => Effect.either(other.decide(id, resume, { by: `${index}` })))
        const [pause, outcomes] = yield* Effect.all([wait(), Effect.all(attempts, { concurrency: 3 })], {
          concurrency: 2
        })
        expect(outcomes.flatMap((outcome, index) => (Either.isRight(outcome) ? `${index}` : []))).toEqual([
          pause.decidedBy
        ])
      }
    })
  )

  it.scoped("loses a pause with its process, for good", () =>
    Effect.gen(function* () {
      const { holder, start, silence } = yield* cluster
      const [other, { id, wait }] = [yield* start, yield* holder.hold(request())]
      yield* silence
      expect(yield* other.waiting()).toEqual([])
      expect(yield* other.ended()).toMatchObject([{ id, status: "lost" }])
      expect(yield* refusal(other, id)).toMatchObject({ reason: "Lost" })
      expect(yield* wait()).toMatchObject({ status: "lost" })
    })
  )

  it.scoped("hands a pause with a key to another process, and the first can neither run nor cancel it", () =>
    Effect.gen(function* () {
      const { holder, start, silence } = yield* cluster
      const [other, scope] = [yield* start, yield* Scope.make()]
      const first = yield* Scope.extend(holder.hold(request({ key: "key" })), scope)
      yield* silence
      const second = yield* other.hold(request({ key: "key" }))
      expect(second).toMatchObject({ id: first.id, rejoined: true })
      yield* other.decide(first.id, resume, grace)
      expect(yield* first.wait()).toMatchObject({ status: "lost", decision: undefined })
      yield* Scope.close(scope, Exit.void)
      expect(yield* second.wait()).toMatchObject({ status: "resumed" })
    })
  )

  it.scoped("lists in brief, also what a process of format version 1 wrote, and gives the call all of a decision", () =>
    Effect.gen(function* () {
      const context = yield* Layer.build(Layer.provideMerge(SqlPauseController.layer, yield* create))
      const [pauses, { sql, write }] = yield* Effect.provide(Effect.all([PauseController, Database]), context)
      const large = { text: "x".repeat(100_000), path: "/etc/hosts", rows: Array.from({ length: 5000 }, () => 1) }
      const older = yield* visit(pauses, { key: "older" }, { args: large })
      yield* write(null, sql`DELETE FROM pause_briefs`)
      yield* visit(pauses, { key: "newer" }, { args: large })
      const cut = { text: expect.stringMatching(/^x+… \(99600 more characters\)$/), path: "/etc/hosts" }
      const listed = yield* pauses.waiting({ brief: true })
      expect(listed).toMatchObject([{ args: cut }, { args: cut }])
      expect(JSON.stringify(listed).length).toBeLessThan(10_000)
      expect(yield* pauses.waiting()).toMatchObject([{ args: large }, { args: large }])

      yield* pauses.decide(older.id, { ...resume, args: large }, grace)
      expect(yield* pauses.ended({ brief: true })).toMatchObject([{ decision: { args: cut }, decidedBy: "grace" }])
      expect(yield* visit(pauses, { key: "older" })).toMatchObject({ id: older.id, decision: { args: large } })
    })
  )

  it.scoped("keeps ended pauses within 64 MiB, and the record of each", () =>
    Effect.gen(function* () {
      const context = yield* Layer.build(Layer.provideMerge(SqlPauseController.layer, yield* create))
      const [pauses, { sql, read }] = yield* Effect.provide(Effect.all([PauseController, Database]), context)
      const large = { text: "x".repeat(2_000_000) }
      const ids = yield* Effect.replicateEffect(
        Effect.map(visit(pauses, {}, { args: large }), ({ id }) => id),
        25
      )
      const [held] = yield* read(sql<{ bytes: number }>`SELECT sum(octet_length(details)) AS bytes FROM pauses`)
      expect(held?.bytes).toBeLessThan(64 * 2 ** 20)
      expect(yield* pauses.ended({ brief: true })).toHaveLength(25)
      expect((yield* pauses.get(ids[0] ?? ""))?.args.text).toContain("more characters")
      expect((yield* pauses.get(ids[24] ?? ""))?.args.text === large.text).toBe(true)
    })
  )

  it.scoped("forgets a pause 90 days after it ended", () =>
    Effect.gen(function* () {
      const store = yield* create
      const start = startProcess(PauseController, SqlPauseController.layer, store)
      const early = yield* start
      const { id } = yield* visit(early)
      yield* Effect.andThen(early.stop, TestClock.adjust("91 days"))
      const late = yield* start
      expect(yield* late.get(id)).toMatchObject({ status: "expired" })
      yield* Effect.repeat(Effect.andThen(TestClock.adjust("10 seconds"), late.get(id)), { until: (pause) => !pause })
      expect(yield* late.ended()).toEqual([])
    })
  )
})
