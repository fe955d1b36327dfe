import { describe, expect, it } from "@effect/vitest"
import { questionOf } from "@signalbox/models/ConversationRecords"
import * as Conversations from "@signalbox/models/Conversations"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import { Database } from "../src/Database.js"
import * as SqlConversations from "../src/SqlConversations.js"
import { backends } from "./support/backends.js"

const key: Conversations.Key = { principal: "local", project: "/app", id: "race" }

const turn = (question: string, at = 0): Conversations.Turn => ({
  at,
  provider: "mock",
  model: `model-${at}`,
  messages: [
    { role: "user", parts: [{ type: "text", text: question }] },
    { role: "assistant", text: "Noted", toolCalls: [], replay: { provider: "mock", model: "m", data: [{ sig: "\0" }] } }
  ],
  usage: { inputTokens: 10, cachedInputTokens: 0, outputTokens: 3, reasoningTokens: 1 },
  cost: 0.1
})

const withFile = (question: string): Conversations.Turn => ({
  ...turn(question),
  trail: { attachments: [], roots: ["/app"], exposed: ["/app/src/Router.ts"], cut: { dropped: 0, lean: 0 } }
})

const add = (service: Conversations.Service, to: Conversations.Key, added: Conversations.Turn) =>
  service.exclusive(to, (held) => held.append(added))

/** Each turn asks how many turns it saw, so interleaving would repeat a number. */
const count = (service: Conversations.Service) =>
  service.exclusive(key, (held) => Effect.zipRight(Effect.yieldNow(), held.append(turn(String(held.turns.length)))))

const layers = [
  { name: "memory", layer: Conversations.layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlConversations.layer, layer) }))
]

describe.each(layers)("conversations in $name", ({ layer }) => {
  const test = (name: string, body: (service: Conversations.Service) => Effect.Effect<unknown, unknown>) =>
    it.effect(name, () => Effect.provide(Effect.flatMap(Conversations.Conversations, body), layer))

  test("keeps turns exactly and sums their spend", (service) =>
    Effect.gen(function* () {
      const turns = [turn("Why\n does 'it' \0 hang? 日本語", 1), turn("And now?", 2), turn("Sure?", 3)]
      yield* service.exclusive(key, (held) => Effect.forEach(turns, held.append))
      expect(yield* service.read(key)).toEqual(turns)
      expect(yield* service.list({})).toEqual([
        {
          ...key,
          title: "Why does 'it' hang? 日本語",
          model: "model-3",
          turns: 3,
          inputTokens: 30,
          outputTokens: 9,
          cost: 0.3,
          createdAt: 1,
          updatedAt: 3
        }
      ])
    }))

  test("keeps principals and projects apart", (service) =>
    Effect.gen(function* () {
      yield* add(service, key, turn("mine"))
      expect(yield* service.read({ ...key, principal: "other" })).toEqual([])
      expect(yield* service.read({ ...key, project: "/other" })).toEqual([])
      expect(yield* service.list({ principal: "other" })).toEqual([])
      expect(yield* service.remove({ ...key, project: "/other" })).toBe(false)
      expect(yield* service.list(key)).toHaveLength(1)
    }))

  test("lists the latest first, and searches for words as plain text", (service) =>
    Effect.gen(function* () {
      yield* add(service, { ...key, id: "a" }, turn("Über 100% of locks", 1))
      yield* add(service, { ...key, id: "b" }, turn("100 locks", 2))
      const ids = (filter: Conversations.Filter) => Effect.map(service.list(filter), (all) => all.map(({ id }) => id))
      expect(yield* ids({})).toEqual(["b", "a"])
      expect(yield* ids({ limit: 1 })).toEqual(["b"])
      expect(yield* ids({ search: "NOTED über" })).toEqual(["a"])
      expect(yield* ids({ search: "100%" })).toEqual(["a"])
      expect(yield* ids({ search: "l_cks" })).toEqual([])
    }))

  test("finds other forms of a word, and the names of files", (service) =>
    Effect.gen(function* () {
      yield* add(service, key, withFile("Run the query, invalidate the cache, fix the key and code the retries"))
      const finds = (search: string) => Effect.map(service.list({ search }), (all) => all.length === 1)
      const forms = ["running", "queries", "invalidation", "caching?", "fixed", "keys", "coding", "retry", "notes"]
      expect(yield* Effect.filter([...forms, "src/router.ts"], finds, { negate: true })).toEqual([])
      expect(yield* Effect.filter(["app", "string", "cache zebra", "coding zebra"], finds)).toEqual([])
    }))

  test("runs concurrent turns one after another", (service) =>
    Effect.gen(function* () {
      yield* Effect.all([count(service), count(service), count(service)], { concurrency: "unbounded" })
      expect((yield* service.read(key)).map(questionOf)).toEqual(["0", "1", "2"])
    }))

  test("is released, with no trace, by a turn that fails or is interrupted", (service) =>
    Effect.gen(function* () {
      yield* Effect.flip(service.exclusive(key, () => Effect.fail("no")))
      const entered = yield* Deferred.make<void>()
      const stuck = yield* Effect.fork(
        service.exclusive(key, () => Effect.zipRight(Deferred.succeed(entered, undefined), Effect.never))
      )
      yield* entered
      yield* add(service, { ...key, id: "another" }, turn("does not wait"))
      yield* Fiber.interrupt(stuck)
      expect(yield* service.list(key)).toEqual([])
      yield* count(service)
      expect(yield* service.read(key)).toHaveLength(1)
    }))

  test("does not bring back half of a conversation that was deleted during a turn", (service) =>
    Effect.gen(function* () {
      yield* count(service)
      const late = service.exclusive(key, (held) => Effect.zipRight(service.remove(key), held.append(turn("late"))))
      expect((yield* Effect.flip(late)).message).toContain("was deleted or changed")
      expect(yield* service.read(key)).toEqual([])
    }))

  test("forgets a conversation 180 days after its last turn", (service) =>
    Effect.gen(function* () {
      const day = 86_400_000
      yield* add(service, key, turn("old", -179.999 * day))
      expect(yield* service.read(key)).toHaveLength(1)
      yield* TestClock.adjust("5 minutes")
      expect(yield* service.list({})).toEqual([])
      yield* add(service, key, turn("new"))
      expect((yield* service.read(key)).map(questionOf)).toEqual(["new"])
    }))
})

describe.each(backends)("conversations shared through $name", ({ create }) => {
  const processes = Effect.gen(function* () {
    const layer = Layer.provideMerge(SqlConversations.layer, yield* create)
    const [one, two] = [yield* Layer.build(layer), yield* Layer.build(layer)]
    const service = (context: typeof one) => Context.get(context, Conversations.Conversations)
    return { first: service(one), second: service(two), database: Context.get(one, Database) }
  })

  it.scoped("never interleaves the turns of two processes", () =>
    Effect.gen(function* () {
      const { first, second } = yield* processes
      yield* Effect.forEach([first, second, first, second, second, first], count, { concurrency: "unbounded" })
      expect((yield* second.read(key)).map(questionOf)).toEqual(["0", "1", "2", "3", "4", "5"])
    })
  )

  it.scoped("takes over from a process that died, whose late turn is then refused", () =>
    Effect.gen(function* () {
      const { first, second, database } = yield* processes
      const lapse = database.write(null, database.sql`UPDATE conversation_holds SET owner = 'gone'`)
      const late = first.exclusive(key, (held) => Effect.all([lapse, count(second), held.append(turn("late"))]))
      expect((yield* Effect.flip(late)).message).toContain("was deleted or changed")
      expect((yield* first.read(key)).map(questionOf)).toEqual(["0"])
    })
  )

  it.scoped("finds a turn that format version 1 wrote by its files, beside a damaged one", () =>
    Effect.gen(function* () {
      const { first, database } = yield* processes
      for (let n = 0; n < 25; n++) yield* add(first, { ...key, id: `c${n}` }, withFile(`Why ${n}?`))
      yield* database.write(null, database.sql`UPDATE conversation_turns SET search = 'why? noted'`)
      yield* database.write(null, database.sql`UPDATE conversation_turns SET turn = '{' WHERE turn LIKE '%Why 3?%'`)
      expect(yield* first.list({ search: "router.ts" })).toHaveLength(24)
      expect(yield* first.list({ search: "noted" })).toHaveLength(25)
    })
  )

  it.scoped("names a damaged conversation, which can still be deleted", () =>
    Effect.gen(function* () {
      const { first, database } = yield* processes
      yield* count(first)
      yield* database.write(null, database.sql`UPDATE conversation_turns SET turn = '{'`)
      expect((yield* Effect.flip(first.read(key))).message).toContain("'race' is damaged")
      expect(yield* first.remove(key)).toBe(true)
    })
  )
})
