import { expect, it } from "@effect/vitest"
import { Effect, Layer, Stream, TestClock } from "effect"
import { vi } from "vitest"
import { makePair } from "../../src/Connection.js"
import { EventTracker, Services, SessionManager } from "../../src/index.js"
import { writerOf } from "../../src/internal/server/ResponseWriter.js"
import {
  call,
  connect,
  fixtures,
  http,
  initialize,
  inMemory,
  notification,
  request,
  serverLayer,
  settle
} from "./wire.js"

/** A server whose SessionManager is the memory one, with some of its operations changed. */
const serverWith = (changes: (store: SessionManager.Service) => Partial<SessionManager.Service> = () => ({})) =>
  serverLayer({ tools: fixtures().tools, resources: [] }).pipe(
    Layer.provide(
      Layer.effect(
        SessionManager.SessionManager,
        Effect.map(SessionManager.SessionManager, (store) => ({ ...store, ...changes(store) }))
      )
    ),
    Layer.provideMerge(Services.layerMemory)
  )

it.scoped("a request that comes while its session is being deleted does not revive it", () =>
  Effect.gen(function* () {
    const session = yield* (yield* http()).open()
    const deleting = session.send({ method: "DELETE" })
    yield* settle
    expect((yield* session.post(request(1, "ping")).whole).status).toBe(404)
    yield* TestClock.adjust("1 second")
    expect((yield* deleting.whole).status).toBe(200)
    expect((yield* session.post(request(2, "ping")).whole).status).toBe(404)
  }).pipe(Effect.provide(serverWith((store) => ({ remove: (id) => Effect.delay(store.remove(id), "1 second") }))))
)

it.scoped("only what another process could be waiting for is written to the store, and only so much at once", () => {
  const relayed: Array<string> = []
  const relay = ({ text }: SessionManager.Relay) =>
    Effect.andThen(
      Effect.sync(() => relayed.push(text)),
      Effect.never
    )
  return Effect.gen(function* () {
    const session = yield* (yield* http()).open()
    const cancel = (requestId: unknown) => session.post(notification("notifications/cancelled", { requestId }))
    session.post({ jsonrpc: "2.0", id: 7, result: {} })
    for (const requestId of [{}, "x".repeat(2000), "elsewhere"]) cancel(requestId)
    session.post({ jsonrpc: "2.0", id: crypto.randomUUID(), result: {} })
    yield* settle
    expect(relayed.map((text) => JSON.parse(text)._tag)).toEqual(["Cancel", "Answer"])
    for (let id = 0; id < 1025; id++) cancel(id)
    yield* settle
    expect(relayed).toHaveLength(1024)
  }).pipe(Effect.provide(serverWith(() => ({ relay }))))
})

it.scoped("a session that another process expired first leaves no events behind", () =>
  Effect.gen(function* () {
    const { id } = yield* (yield* http()).open()
    const events = yield* EventTracker.EventTracker
    const start = { session: id, stream: "late", seq: 0 }
    yield* (yield* SessionManager.SessionManager).remove(id)
    yield* events.append({ ...start, data: "", last: true })
    yield* TestClock.adjust("2 hours")
    expect(yield* Effect.flip(Stream.runDrain(events.follow(start)))).toMatchObject({ reason: "Unknown" })
  }).pipe(Effect.provide(serverWith()))
)

it.scoped("a session keeps no huge handshake or URI", () =>
  Effect.gen(function* () {
    const { send, open } = yield* http()
    const huge = "x".repeat(300_000)
    const { error } = yield* send({ body: initialize(undefined, { experimental: { huge } }) }).whole
    expect(error?.message).toContain("262144 characters")
    const subscribing = (yield* open()).post(request(1, "resources/subscribe", { uri: huge }))
    expect((yield* subscribing.whole).error?.message).toContain("8192 characters")
  }).pipe(Effect.provide(serverWith()))
)

it.scoped("a broken answer over HTTP is refused, and ends the call that asked", () =>
  Effect.gen(function* () {
    const session = yield* (yield* http()).open(undefined, { elicitation: {} })
    const calling = session.post(call(1, "greet"))
    while (calling.messages.length === 0) yield* settle
    expect((yield* session.post({ jsonrpc: "2.0", id: calling.messages[0]?.id, result: null }).whole).status).toBe(400)
    while (!calling.isEnded) yield* settle
    expect(calling.messages.at(-1)).toMatchObject({ id: 1, error: { message: expect.stringContaining("not a valid") } })
  }).pipe(Effect.provide(serverWith()))
)

it.scoped("a session with all the subscriptions that it may have can repeat one, and add none", () =>
  Effect.gen(function* () {
    const { post } = yield* (yield* http()).open()
    const subscribe = (n: number) => post(request(n, "resources/subscribe", { uri: `a://${n}` }))
    const all = Array.from({ length: 1000 }, (_, n) => subscribe(n))
    for (const each of all) yield* each.whole
    expect((yield* subscribe(0).whole).result).toEqual({})
    expect((yield* subscribe(1000).whole).error?.message).toContain("1000 resources at most")
  }).pipe(Effect.provide(serverWith()))
)

it.each([{ maxInFlight: Number.NaN }, { maxClients: 0 }, { maxMessageBytes: -1 }, { sessionIdleTimeout: 0 }])(
  "a Server does not start with the limit %o",
  async (limits) => {
    const starting = Effect.runPromise(Effect.scoped(Layer.build(inMemory({}, { limits }))))
    await expect(starting).rejects.toThrow(`The limit ${Object.keys(limits)} is`)
  }
)

it.scoped("a connected session is written seldom while it is silent, soon after it speaks, and never expires", () => {
  let writes = 0
  const counting = (store: SessionManager.Service): Partial<SessionManager.Service> => ({
    touch: (...args) => Effect.map(store.touch(...args), () => void writes++)
  })
  return Effect.gen(function* () {
    const client = yield* connect("stdio")
    yield* client.ask(initialize())
    yield* TestClock.adjust("2 hours")
    expect(writes).toBeLessThanOrEqual(17)
    expect(yield* (yield* SessionManager.SessionManager).list()).toHaveLength(1)
    writes = 0
    yield* client.ask(request(1, "ping"))
    yield* TestClock.adjust("1 minute")
    expect(writes).toBe(1)
  }).pipe(Effect.provide(serverWith(counting)))
})

it.effect("a reader is dropped for the changes that it has not read, and not for one large answer", () =>
  Effect.gen(function* () {
    const [connection] = makePair()
    const destroy = vi.fn()
    const writer = writerOf({ ...connection, destroy })
    const large = "x".repeat(9 * 1024 * 1024)
    writer.finish(large, 200)
    yield* writer.push(large)
    expect(destroy).not.toHaveBeenCalled()
    yield* writer.push("a change")
    expect(destroy).toHaveBeenCalled()
  })
)
