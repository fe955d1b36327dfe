import { describe, expect, it } from "@effect/vitest"
import { layerMemory, type Relay, type Session, SessionManager } from "@signalbox/core/SessionManager"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import * as TestClock from "effect/TestClock"
import * as SqlSessionManager from "../src/SqlSessionManager.js"
import { backends } from "./support/backends.js"
import { startProcess } from "./support/processes.js"

const session = (id: string, changes: Partial<Session> = {}): Session => ({
  id,
  principal: "ada",
  transport: "http",
  revision: "2025-11-25",
  client: { name: "agent \u0000 '😀", version: "1" },
  capabilities: { elicitation: {}, experimental: { snake_case: {} } },
  subscriptions: [],
  createdAt: 0,
  lastActiveAt: 0,
  expiresAt: 1000,
  ...changes
})

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<SessionManager, StoreError> }> = [
  { name: "memory", layer: layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlSessionManager.layer, layer) }))
]

describe.each(layers)("SessionManager on $name", ({ layer }) => {
  const test = (name: string, body: (sessions: SessionManager["Type"]) => Effect.Effect<void, StoreError>) =>
    it.effect(name, () => Effect.provide(Effect.flatMap(SessionManager, body), layer))

  test("gives a session back until it is removed", (sessions) =>
    Effect.gen(function* () {
      yield* sessions.create(session("a"))
      expect(yield* sessions.get("a")).toEqual(session("a"))
      expect(yield* sessions.get("b")).toBeUndefined()
      yield* sessions.remove("a")
      yield* sessions.touch(["a"], 5000)
      yield* sessions.update("a", { logLevel: "debug" })
      expect(yield* sessions.get("a")).toBeUndefined()
    }))

  test("changes only the settings given", (sessions) =>
    Effect.gen(function* () {
      yield* sessions.create(session("a"))
      const settings = { logLevel: "error", subscriptions: ["file:///x"] } as const
      yield* Effect.all(
        [sessions.update("a", { logLevel: "error" }), sessions.update("a", { subscriptions: settings.subscriptions })],
        { concurrency: 2 }
      )
      expect(yield* sessions.get("a")).toEqual(session("a", settings))
    }))

  test("expires the idle, and a touch never shortens a life", (sessions) =>
    Effect.gen(function* () {
      const late = 1_900_000_000_000
      yield* Effect.forEach([session("idle"), session("busy"), session("long", { expiresAt: late })], sessions.create)
      yield* TestClock.adjust(500)
      yield* sessions.touch([], 2000)
      yield* sessions.touch([...Array.from({ length: 1200 }, (_, i) => `gone${i}`), "busy", "long"], late - 1)
      yield* TestClock.adjust(500)
      expect(yield* sessions.get("idle")).toBeUndefined()
      expect(yield* sessions.list()).toEqual([
        session("busy", { lastActiveAt: 500, expiresAt: late - 1 }),
        session("long", { lastActiveAt: 500, expiresAt: late })
      ])
      expect(yield* sessions.expire).toEqual(["idle"])
      expect(yield* sessions.expire).toEqual([])
    }))

  test("lists oldest first, for all or for one principal", (sessions) =>
    Effect.gen(function* () {
      yield* Effect.forEach([session("z"), session("m", { principal: "bob" }), session("a")], sessions.create)
      expect((yield* sessions.list()).map(({ id }) => id)).toEqual(["z", "m", "a"])
      expect((yield* sessions.list({ principal: "ada" })).map(({ id }) => id)).toEqual(["z", "a"])
    }))
})

describe.each(backends)("sessions shared through $name", ({ create }) => {
  it.scoped("outlive their process, with its last touches, unless they were on its stdio", () =>
    Effect.gen(function* () {
      const start = startProcess(SessionManager, SqlSessionManager.layer, yield* create)
      const first = yield* start
      yield* first.create(session("a"))
      yield* first.create(session("b", { transport: "stdio" }))
      const second = yield* start
      expect(yield* second.list()).toHaveLength(2)
      yield* first.touch(["a"], 2000)
      yield* first.stop
      expect(yield* second.list()).toEqual([session("a", { expiresAt: 2000 })])
    })
  )

  it.scoped("relay to the others only, in order", () =>
    Effect.gen(function* () {
      const start = startProcess(SessionManager, SqlSessionManager.layer, yield* create)
      const [a, b] = [yield* start, yield* start]
      const [atA, atB] = [yield* Queue.unbounded<Relay>(), yield* Queue.unbounded<Relay>()]
      yield* a.onRelay((message) => Effect.asVoid(atA.offer(message)))
      yield* b.onRelay((message) => Effect.asVoid(atB.offer(message)))
      const sent = ["one", "two\u0000"].map((text) => ({ session: "s", text }))
      yield* Effect.forEach(sent, a.relay)
      yield* b.relay({ session: "s", text: "reply" })
      expect(yield* Effect.replicateEffect(atB.take, 2)).toEqual(sent)
      expect(yield* atA.take).toEqual({ session: "s", text: "reply" })
    })
  )
})
