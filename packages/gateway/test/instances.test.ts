/** One client, one process: whom an instance serves, and whose questions and roots it gets. */
import { describe, expect, it } from "@effect/vitest"
import type { Caller, Peer } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import type { Upstream } from "../src/Upstream.js"
import { caller, pass, type Run, Scripted, settled, setUp } from "./support.js"

const work = { name: "s__work" }
const done = { content: [] }
const capabilities = { roots: {}, elicitation: {} }
const rootsAt = (name: string) => ({ roots: [{ uri: `file:///${name}` }] })
const elicit = (id: string) => ({ id, method: "elicitation/create", params: { message: id } })
const replyTo = (run: Run, id: string) => run.received.find((message) => message.id === id)
const openRuns = (server: Scripted) => server.runs.map(({ isOpen }) => isOpen)
const callsOf = (server: Scripted) => server.runs.map((run) => run.all("tools/call").length)

/** The retry that gives one answer to all of a round's questions. */
const retry = ({ requestState, inputRequests = {} }: Mcp.Result, answer: JsonObject) => ({
  ...work,
  requestState,
  inputResponses: Object.fromEntries(Object.keys(inputRequests as object).map((key) => [key, answer]))
})

const questionsOf = ({ inputRequests = {} }: Mcp.Result) =>
  Object.values(inputRequests as Record<string, Mcp.Request>).map(({ method, params }) => params?.message ?? method)

const one = Effect.fnUntraced(function* (more: Partial<Upstream> = {}) {
  const server = new Scripted()
  const world = yield* setUp({ upstreams: [{ name: "s", target: server, ...more }] })
  return {
    ...world,
    server,
    /** Answers the roots round of a call, and leaves the call running. */
    callFrom: Effect.fnUntraced(function* (who: Caller, folder: string) {
      const asked = yield* world.request("tools/call", work, who)
      expect(questionsOf(asked)).toEqual(["roots/list"])
      const call = yield* world.begin("tools/call", retry(asked, rootsAt(folder)), who)
      yield* Effect.replicateEffect(pass("250 millis"), 12)
      return call
    })
  }
})

const session = Effect.fnUntraced(function* (more: Partial<Caller> = {}) {
  const scope = yield* Scope.make()
  const heard: Array<Mcp.Notification> = []
  const peer: Peer = {
    scope,
    request: () => Effect.succeed(rootsAt("session")),
    notify: (notification) => Effect.sync(() => void heard.push(notification))
  }
  const who = caller({ capabilities, session: crypto.randomUUID(), peer, ...more })
  return { who, heard, end: Effect.zipRight(Scope.close(scope, Exit.void), settled) }
})

describe.each(["stdio", "http"] as const)("a client without a session, on %s,", (transport) => {
  const who = caller({ transport, capabilities })

  it.scoped("keeps the instance that asks for roots during its first call", () =>
    Effect.gen(function* () {
      const { server, begin, callFrom } = yield* one()
      const first = yield* begin("tools/call", work, who)
      server.last.say({ id: "r", method: "roots/list" })
      const resumed = yield* begin("tools/call", retry(yield* Fiber.join(first), rootsAt("a")), who)
      expect(replyTo(server.last, "r")?.result).toEqual(rootsAt("a"))
      server.last.answer("tools/call", done)
      expect(yield* Fiber.join(resumed)).toEqual(done)
      yield* callFrom(who, "a")
      expect(callsOf(server)).toEqual([2])
      expect(server.last.all("notifications/roots/list_changed")).toEqual([])
    })
  )

  it.scoped("keeps it when a second call brings the roots before the first is retried", () =>
    Effect.gen(function* () {
      const { server, begin, request } = yield* one()
      const first = yield* begin("tools/call", work, who)
      server.last.say({ id: "r", method: "roots/list" })
      const asked = yield* Fiber.join(first)
      yield* begin("tools/call", retry(yield* request("tools/call", work, who), rootsAt("a")), who)
      yield* begin("tools/call", retry(asked, rootsAt("a")), who)
      yield* Effect.replicateEffect(pass("500 millis"), 3)
      expect(callsOf(server)).toEqual([2])
      expect(replyTo(server.last, "r")?.result).toEqual(rootsAt("a"))
    })
  )

  it.scoped("answers with its first call a server that asked for roots at its start", () =>
    Effect.gen(function* () {
      const { server, request, callFrom } = yield* one()
      yield* request("tools/list", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* pass("30 seconds")
      expect(replyTo(server.last, "r")).toBeUndefined()
      yield* callFrom(who, "a")
      expect(server.runs).toHaveLength(1)
      expect(server.last.received.filter(({ method }) => method !== "ping").slice(-2)).toMatchObject([
        { id: "r", result: rootsAt("a") },
        { method: "tools/call" }
      ])
    })
  )

  it.scoped("holds that call while the server is too busy to have applied them, and for 5 more seconds at most", () =>
    Effect.gen(function* () {
      const { server, request, begin } = yield* one()
      yield* request("tools/list", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* settled
      server.state = "mute"
      yield* begin("tools/call", retry(yield* request("tools/call", work, who), rootsAt("a")), who)
      yield* pass("2 seconds")
      server.last.answer("ping", {})
      yield* pass("3 seconds")
      expect(callsOf(server)).toEqual([0])
      yield* pass("250 millis")
      expect(callsOf(server)).toEqual([1])
    })
  )

  const gaveUpAsking = Effect.fnUntraced(function* () {
    const world = yield* one()
    yield* world.request("tools/list", {}, who)
    world.server.last.say({ id: "r", method: "roots/list" })
    yield* settled
    world.server.last.say({ method: "notifications/cancelled", params: { requestId: "r" } })
    yield* settled
    return world
  })

  it.scoped("has a server that gave up waiting for its roots ask again", () =>
    Effect.gen(function* () {
      const { server, begin, request } = yield* gaveUpAsking()
      yield* begin("tools/call", retry(yield* request("tools/call", work, who), rootsAt("a")), who)
      expect(server.last.received.at(-1)?.method).toBe("notifications/roots/list_changed")
      server.last.say({ id: "again", method: "roots/list" })
      yield* pass("250 millis")
      expect(replyTo(server.last, "again")?.result).toEqual(rootsAt("a"))
      expect(callsOf(server)).toEqual([1])
    })
  )

  it.scoped("keeps one that is too busy to ask again at once", () =>
    Effect.gen(function* () {
      const { server, begin, request } = yield* gaveUpAsking()
      server.state = "mute"
      yield* begin("tools/call", retry(yield* request("tools/call", work, who), rootsAt("a")), who)
      yield* pass("3 seconds")
      server.state = "up"
      server.last.say({ id: "again", method: "roots/list" })
      yield* pass("250 millis")
      expect([callsOf(server), replyTo(server.last, "again")?.result]).toEqual([[1], rootsAt("a")])
    })
  )

  it.scoped("has one that does not ask again started anew, before its first call", () =>
    Effect.gen(function* () {
      const { server, callFrom } = yield* gaveUpAsking()
      yield* callFrom(who, "a")
      server.last.say({ id: "r", method: "roots/list" })
      yield* settled
      expect([openRuns(server), callsOf(server)]).toEqual([
        [false, true],
        [0, 1]
      ])
      expect(replyTo(server.last, "r")?.result).toEqual(rootsAt("a"))
    })
  )

  it.scoped("gets the list of a server that lists nothing until it has an answer about roots", () =>
    Effect.gen(function* () {
      const { server, request, begin } = yield* one()
      yield* request("tools/list", {}, who)
      server.state = "mute"
      yield* begin("tools/list", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* pass("2 seconds")
      expect(replyTo(server.last, "r")).toHaveProperty("error")
    })
  )

  it.scoped("runs calls side by side on one instance, and keeps it when one is cancelled", () =>
    Effect.gen(function* () {
      const { server, begin } = yield* one()
      const calls = yield* Effect.replicateEffect(begin("tools/call", work, who), 3)
      yield* pass("500 millis")
      expect(callsOf(server)).toEqual([3])
      yield* Fiber.interruptAll(calls)
      yield* begin("tools/call", work, who)
      expect([callsOf(server), openRuns(server)]).toEqual([[4], [true]])
    })
  )
})

describe("the one client on stdio", () => {
  const who = caller({ transport: "stdio", capabilities })

  it.scoped("keeps its instance when its roots change, and the server is told", () =>
    Effect.gen(function* () {
      const { server, request, callFrom } = yield* one()
      yield* request("tools/list", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* settled
      yield* callFrom(who, "a")
      yield* callFrom(who, "b")
      server.last.say({ id: "again", method: "roots/list" })
      yield* settled
      expect(server.last.all("notifications/roots/list_changed")).toHaveLength(1)
      expect([callsOf(server), replyTo(server.last, "again")?.result]).toEqual([[2], rootsAt("b")])
    })
  )

  it.scoped("keeps the instance of its probe when it opens a session, which gets the question about roots", () =>
    Effect.gen(function* () {
      const { server, request } = yield* one()
      yield* request("server/discover", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* settled
      yield* request("tools/list", {}, (yield* session({ transport: "stdio" })).who)
      yield* settled
      expect([server.runs.length, replyTo(server.last, "r")?.result]).toEqual([1, rootsAt("session")])
    })
  )

  it.scoped("has the server told of capabilities that it declares late, unless that would lose state", () =>
    Effect.gen(function* () {
      const { server, request, begin } = yield* one()
      yield* request("server/discover", {}, caller({ transport: "stdio" }))
      yield* begin("tools/call", work, who)
      yield* settled
      expect(server.last.all("initialize")).toMatchObject([{ params: { capabilities } }])
      yield* begin("tools/call", work, { ...who, capabilities: { sampling: {} } })
      expect([openRuns(server), callsOf(server)]).toEqual([
        [false, true],
        [0, 2]
      ])
    })
  )

  it.scoped("shares its instance with the models that it consults", () =>
    Effect.gen(function* () {
      const { server, request, callFrom, inner } = yield* one()
      yield* request("tools/list", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* settled
      yield* callFrom(who, "a")
      yield* Effect.zipRight(Effect.fork(inner(work, who)), settled)
      expect(callsOf(server)).toEqual([2])
    })
  )
})

describe("clients that look alike on HTTP", () => {
  const who = caller({ capabilities })

  it.scoped("are told apart by their roots, and a call whose roots are unknown gets nobody's", () =>
    Effect.gen(function* () {
      const { server, request, callFrom, inner } = yield* one()
      yield* request("tools/list", {}, who)
      server.last.say({ id: "r", method: "roots/list" })
      yield* settled
      for (const folder of ["a", "b", "a"]) yield* callFrom(who, folder)
      yield* Effect.zipRight(Effect.fork(inner(work, who)), pass("1 second"))
      for (const run of server.runs) run.say({ id: "now", method: "roots/list" })
      yield* Effect.replicateEffect(pass("1 second"), 3)
      expect(callsOf(server)).toEqual([2, 1, 1])
      expect(server.runs.map((run) => replyTo(run, "now")?.result)).toEqual([rootsAt("a"), rootsAt("b"), undefined])
    })
  )

  it.scoped("never lose an instance to another's roots while they are asked for their own", () =>
    Effect.gen(function* () {
      const { server, begin, request } = yield* one()
      const first = yield* begin("tools/call", work, who)
      const run = server.last
      run.say({ id: "r", method: "roots/list" })
      const asked = yield* Fiber.join(first)
      yield* begin("tools/call", retry(yield* request("tools/call", work, who), rootsAt("b")), who)
      yield* begin("tools/call", retry(asked, rootsAt("a")), who)
      yield* Effect.replicateEffect(pass("1 second"), 2)
      expect([callsOf(server), replyTo(run, "r")?.result]).toEqual([[1, 1], rootsAt("a")])
    })
  )

  const twoCalls = Effect.fnUntraced(function* () {
    const world = yield* one()
    const a = yield* world.begin("tools/call", work, who)
    const b = yield* world.begin("tools/call", work, who)
    return { ...world, a, b, run: world.server.last }
  })
  const asked = (call: Fiber.Fiber<Mcp.Result, unknown>) => Effect.map(Fiber.join(call), questionsOf)

  it.scoped("each get the questions that their calls begin with, and go on one after the other", () =>
    Effect.gen(function* () {
      const { run, a, b, begin } = yield* twoCalls()
      run.say(elicit("a1"))
      yield* pass("500 millis")
      run.say(elicit("b1"))
      expect([yield* asked(a), yield* asked(b)]).toEqual([["a1"], ["b1"]])
      const secondOfB = yield* begin("tools/call", retry(yield* Fiber.join(b), {}), who)
      const secondOfA = yield* begin("tools/call", retry(yield* Fiber.join(a), {}), who)
      expect(replyTo(run, "a1")).toBeUndefined()
      run.say(elicit("b2"))
      yield* settled
      expect(replyTo(run, "a1")).toBeDefined()
      run.say(elicit("a2"))
      expect([yield* asked(secondOfA), yield* asked(secondOfB)]).toEqual([["a2"], ["b2"]])
    })
  )

  it.scoped("get a late question when the other call has ended", () =>
    Effect.gen(function* () {
      const { run, a, b } = yield* twoCalls()
      yield* pass("1 second")
      run.say(elicit("late"))
      yield* pass("4 seconds")
      run.answer("tools/call", done)
      expect([yield* asked(a), yield* Fiber.join(b)]).toEqual([["late"], done])
    })
  )

  it.scoped("get late questions in the order of their calls, when every call has asked", () =>
    Effect.gen(function* () {
      const { run, a, b } = yield* twoCalls()
      yield* pass("1 second")
      for (const id of ["a", "b"]) run.say(elicit(id))
      expect([yield* asked(a), yield* asked(b)]).toEqual([["a"], ["b"]])
    })
  )

  it.scoped("get a question through the newest call, when the others go on for long", () =>
    Effect.gen(function* () {
      const { run, b } = yield* twoCalls()
      yield* pass("1 second")
      run.say(elicit("late"))
      yield* pass("5 seconds")
      expect(yield* asked(b)).toEqual(["late"])
    })
  )
})

describe("a session", () => {
  it.scoped("that can be asked has an instance of its own, which ends with it", () =>
    Effect.gen(function* () {
      const { server, request, gateway } = yield* one()
      const [a, b] = [yield* session(), yield* session()]
      for (const { who } of [a, b, a]) yield* request("tools/list", {}, who)
      const log = { method: "notifications/message", params: { level: "info", data: "hello" } }
      server.last.say(log)
      yield* gateway.notify({ method: "notifications/roots/list_changed", params: {} }, b.who)
      yield* a.end
      expect([a.heard, b.heard]).toEqual([[], [log]])
      expect(server.runs.map((run) => run.all("notifications/roots/list_changed").length)).toEqual([0, 1])
      expect(openRuns(server)).toEqual([false, true])
    })
  )

  it.scoped("that cannot be asked shares one, which outlives it, and hears no log that may be another's", () =>
    Effect.gen(function* () {
      const { server, request } = yield* one()
      const [a, b] = [yield* session({ capabilities: {} }), yield* session({ capabilities: {} })]
      for (const { who } of [a, b]) yield* request("tools/list", {}, who)
      server.last.say({ method: "notifications/message", params: { level: "info", data: "hello" } })
      yield* Effect.zipRight(settled, a.end)
      expect([a.heard, b.heard, openRuns(server)]).toEqual([[], [], [true]])
    })
  )

  it.scoped("that has ended still has a call that it left behind served, by one more process", () =>
    Effect.gen(function* () {
      const { server, request } = yield* one()
      const { who, end } = yield* session()
      yield* Effect.zipRight(request("tools/list", {}, who), end)
      yield* Effect.zipRight(request("tools/list", {}, who), settled)
      expect(openRuns(server)).toEqual([false, false])
    })
  )
})

describe("room for instances", () => {
  const as = (principal: string) => caller({ principal })

  it.scoped("is given to a waiting caller as soon as an instance is idle, with no time gone by", () =>
    Effect.gen(function* () {
      const { server, begin } = yield* one({ maxInstances: 1 })
      yield* begin("tools/call", work, as("a"))
      yield* begin("tools/call", work, as("b"))
      expect(server.runs).toHaveLength(1)
      server.last.answer("tools/call", done)
      yield* Effect.replicateEffect(settled, 2)
      expect([openRuns(server), callsOf(server)]).toEqual([
        [false, true],
        [1, 1]
      ])
    })
  )

  it.scoped("and the idle time-out follow a reload", () =>
    Effect.gen(function* () {
      const { server, gateway, begin } = yield* one({ maxInstances: 1, idleTimeout: "1 hour" })
      yield* begin("tools/call", work, as("a"))
      yield* begin("tools/list", {}, as("b"))
      yield* gateway.configure({ upstreams: [{ name: "s", target: server, maxInstances: 2, idleTimeout: "1 minute" }] })
      yield* Effect.replicateEffect(settled, 2)
      expect(openRuns(server)).toEqual([true, true])
      yield* pass("1 minute")
      expect(openRuns(server)).toEqual([true, false])
    })
  )
})

it.scoped("a server that never starts is still tried every 30 seconds after half a day", () =>
  Effect.gen(function* () {
    const { server, gateway } = yield* one({ idleTimeout: "1 day" })
    server.state = "down"
    yield* gateway.check
    yield* pass("9 hours")
    const before = server.attempts
    yield* pass("1 minute")
    expect([before > 1024, server.attempts - before]).toEqual([true, 2])
  })
)

it.scoped("what a server told one principal of itself is not repeated to another while it is down", () =>
  Effect.gen(function* () {
    const server = new Scripted()
    server.instructions = "Hello, Ann."
    const { gateway } = yield* setUp({ front: true, upstreams: [{ name: "s", target: server }] })
    expect((yield* gateway.describe(caller({ principal: "token:ann" }))).instructions).toBe("Hello, Ann.")
    server.state = "down"
    expect(yield* gateway.describe(caller({ principal: "token:bob" }))).toEqual({ capabilities: server.capabilities })
  })
)
