import { describe, expect, it } from "@effect/vitest"
import type { StoreError } from "@signalbox/core/StoreError"
import { type Budget, Ledger, layerMemory } from "@signalbox/models/Ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as SqlLedger from "../src/SqlLedger.js"
import { backends } from "./support/backends.js"

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<Ledger, StoreError> }> = [
  { name: "memory", layer: layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlLedger.layer, layer) }))
]

const key = (principal: string, project = "/app") => ({ principal, project, id: "s" })
const request = (id: string, cost: number, conversation = key("one"), model = "m") => ({
  id,
  cost,
  conversation,
  model
})
const bill = (cost: number) => ({ inputTokens: 100, outputTokens: 10, cost })

/** Set before the store opens, whose sweeps would otherwise run for every minute of the day. */
const justBeforeMidnight = <A, E>(test: Effect.Effect<A, E>) => Effect.zipRight(TestClock.setTime(86_399_000), test)

describe.each(layers)("Ledger on $name", ({ layer }) => {
  it.effect("counts the bills that are estimates", () =>
    Effect.gen(function* () {
      const ledger = yield* Ledger
      for (const id of ["a", "b"]) yield* ledger.reserve(request(id, 1), {})
      yield* Effect.all([ledger.settle("a", bill(0.1)), ledger.settle("b", { ...bill(0.2), isEstimate: true })])
      expect(yield* ledger.totals({})).toMatchObject([{ requests: 2, estimated: 1, cost: 0.3 }])
    }).pipe(Effect.provide(layer))
  )

  it.effect("adds up by day, model and principal, with reservations apart", () =>
    Effect.gen(function* () {
      const ledger = yield* Ledger
      for (const id of ["a", "b", "open", "dropped"]) yield* ledger.reserve(request(id, 1), {})
      yield* ledger.settle("a", bill(0.1))
      yield* Effect.all([ledger.settle("a", bill(9)), ledger.release("a"), ledger.release("dropped")])
      yield* TestClock.adjust("1 second")
      yield* ledger.settle("b", bill(0.2))
      yield* ledger.reserve(request("c", 1, key("two", "/other"), "n"), {})
      const first = { day: "1970-01-01", model: "m", principal: "one", requests: 2, cost: 0.3, reserved: 1 }
      const second = { day: "1970-01-02", model: "n", principal: "two", requests: 0, cost: 0, reserved: 1 }
      expect(yield* ledger.totals({})).toEqual([
        { ...first, inputTokens: 200, outputTokens: 20 },
        { ...second, inputTokens: 0, outputTokens: 0 }
      ])
      for (const filter of [{ since: "1970-01-02" }, { principal: "two" }, { project: "/other" }]) {
        expect(yield* ledger.totals(filter)).toMatchObject([second])
      }
      expect(yield* ledger.spentOn([key("two"), key("one")])).toEqual([0, 0.3])
      yield* ledger.disown(key("one"))
      expect(yield* ledger.spentOn([key("one")])).toEqual([0])
      expect(yield* ledger.totals({ principal: "one" })).toMatchObject([first])
    }).pipe(Effect.provide(layer), justBeforeMidnight)
  )

  it.effect("holds the total and each principal's share, to the cent", () =>
    Effect.gen(function* () {
      const ledger = yield* Ledger
      const budget: Budget = { daily: 1, dailyPerPrincipal: 0.3, principals: { lead: 5 } }
      const refusal = (id: string, cost: number, who: string) =>
        Effect.map(Effect.flip(ledger.reserve(request(id, cost, key(who)), budget)), ({ message }) => message)
      yield* ledger.reserve(request("a", 0.1), budget)
      yield* Effect.repeatN(ledger.reserve(request("b", 0.2), budget), 1)
      expect(yield* refusal("c", 0.01, "one")).toContain("the daily budget of 'one' has $0.00 of $0.30 left")
      expect(yield* refusal("c", 0.4, "constructor")).toContain("$0.30 of $0.30 left")
      expect(yield* refusal("c", 0.71, "lead")).toContain("the daily budget has $0.70 of $1.00 left")
      yield* ledger.settle("b", bill(0.05))
      yield* ledger.reserve(request("c", 0.85, key("lead")), budget)
      yield* TestClock.adjust("1 second")
      yield* ledger.reserve(request("d", 1, key("lead")), budget)
    }).pipe(Effect.provide(layer), justBeforeMidnight)
  )
})

describe.each(backends)("Ledger shared through $name", ({ create }) => {
  it.scoped("is not overshot by processes that reserve together", () =>
    Effect.gen(function* () {
      const opened = Effect.map(Layer.build(Layer.provide(SqlLedger.layer, yield* create)), Context.get(Ledger))
      const ledgers = yield* Effect.replicateEffect(opened, 3)
      const attempts = ledgers.flatMap((ledger, p) =>
        Array.from({ length: 8 }, (_, n) => Effect.isSuccess(ledger.reserve(request(`${p}-${n}`, 0.1), { daily: 0.5 })))
      )
      expect((yield* Effect.all(attempts, { concurrency: "unbounded" })).filter(Boolean)).toHaveLength(5)
    })
  )
})
