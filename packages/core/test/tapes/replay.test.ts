import { describe, expect, it } from "@effect/vitest"
import * as InMemory from "@signalbox/testing/InMemory"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import * as Client from "../../src/Client.js"
import { joinLists } from "../../src/internal/tape/ReplayLists.js"
import * as Redaction from "../../src/Redaction.js"
import * as Replay from "../../src/Replay.js"
import * as Services from "../../src/Services.js"
import * as Tape from "../../src/Tape.js"
import type { Entry } from "../../src/TapeRecorder.js"
import { call, entry, said } from "./entries.js"

const tapeOf = (entries: ReadonlyArray<Entry>) =>
  Stream.unwrap(
    Effect.map(Stream.mkString(Tape.encode(Stream.fromIterable(entries), { root: "/old/app" })), Tape.decode)
  )

describe.each(["handshake", "2026-07-28"] as const)("a replay to a %s client", (revision) => {
  const test = (
    title: string,
    entries: ReadonlyArray<Entry>,
    body: (
      say: (tool: string, args?: Record<string, unknown>) => Effect.Effect<string>,
      client: Client.Service
    ) => Effect.Effect<void, unknown, Replay.Replay>,
    { client, ...options }: Replay.Options & { client?: Client.Options } = {}
  ) =>
    it.effect(title, () =>
      Effect.flatMap(Client.Client, (connected) => {
        const say = (tool: string, args = {}) =>
          Effect.match(connected.callTool(tool, args), {
            onSuccess: ({ content }) => content.map((block) => (block.type === "text" ? block.text : "")).join(),
            onFailure: ({ message }) => message
          })
        return body(say, connected)
      }).pipe(
        Effect.provide(
          InMemory.layer({ client: { ...client, revision } }).pipe(
            Layer.provideMerge(Replay.layer(tapeOf(entries), { onMiss: () => Effect.void, ...options })),
            Layer.provide(Services.layerMemory)
          )
        )
      )
    )

  const counting = [call("next", {}, said("1")), call("other", {}, said("x")), call("next", {}, said("2"))]

  test("gives repeated calls their answers in order, and then the last again", counting, (say) =>
    Effect.map(Effect.replicateEffect(say("next"), 3), (all) => expect(all).toEqual(["1", "2", "2"]))
  )

  test(
    "misses a call too many when strict",
    counting,
    (say) => Effect.map(Effect.replicateEffect(say("next"), 3), (all) => expect(all[2]).toContain("recorded 2 times")),
    { strict: true }
  )

  const queries = [
    call("query", { sql: "a", page: { size: 1, at: 5 } }, said("A")),
    call("query", { sql: "b", page: { size: 2, at: 5 } }, said("B")),
    call("query", { sql: `${"x".repeat(300)}y` }, said("long"))
  ]

  test(
    "ignores key order and named fields, and shows the nearest call on a miss",
    queries,
    (say, client) =>
      Effect.gen(function* () {
        expect(yield* say("query", { page: { at: 9, size: 2 }, sql: "b" })).toBe("B")
        expect(yield* say("query", { sql: "b", page: { size: 2 }, password: "hunter2" })).toMatch(
          /on line 3:\n {2}arguments.password: recorded nothing, got "\[redacted\]"$/
        )
        expect(yield* say("query", { sql: `${"x".repeat(300)}z` })).toMatch(/recorded …x{40}y", got …x{40}z"$/)
        expect((yield* Effect.flip(client.getPrompt("p"))).message).toContain("no request with this method")
        expect(yield* (yield* Replay.Replay).misses).toHaveLength(3)
      }),
    { ignore: ["args.*.at"] }
  )

  test(
    "lets a redacted part match any one secret, and only that part",
    [call("get", { url: "a/[redacted]/b/[redacted]/c", key: "[redacted]" }, said("ok"))],
    (say) =>
      Effect.gen(function* () {
        expect(yield* say("get", { url: "a/1/b/2/c", key: 7 })).toBe("ok")
        expect(yield* say("get", { url: "a/Bearer x/b/p@s/s+w=/c", key: "two words" })).toBe("ok")
        for (const url of ["z/1/b/2/c", "a/1/z/2/c", "a/1/b/2/z", "a/1/b/c", "a/1/b/2; DROP x/c", "a/1 2/b/2/c"]) {
          expect(yield* say("get", { url, key: 7 })).toContain("Replay miss")
        }
        expect(yield* say("get", { url: "a/1/b/2/c" })).toContain("Replay miss")
      })
  )

  /** As one process records them. Each call is answered with its number. */
  const recorded = (...all: ReadonlyArray<Record<string, unknown>>) => {
    const redaction = Redaction.make(["known-one", "known-two"])
    return all.map((args, index) => redaction.entry(call("get", args, said(`${index}`))))
  }
  const key = (last: string) => `gh${"p"}_${"a1B2c3".repeat(6)}${last}`

  const lookalikes = [
    ...["WETH", "USDC", "ethereum", "bitcoin", key("a"), key("b")].map((token) => ({ token })),
    ...Array.from({ length: 40 }, (_, index) => ({ user: "al", password: `pw${index}` })),
    ...[1234, 4321].flatMap((pin) => ["a", "b"].map((secret) => ({ credentials: { pin, secret } }))),
    ...["known-one", "known-two"].flatMap((known) => [{ sql: known }, { sql: `connect ${known}` }]),
    ...["one", "two"].map((word) => ({ yaml: `password: ${word} two three` })),
    ...[1, 2].map((password) => ({ json: JSON.stringify({ password }) })),
    ...["a", "b"].map((last) => ({ [key(last)]: true }))
  ]

  test("tells apart calls that differ only in a secret, in any order", recorded(...lookalikes), (say) =>
    Effect.gen(function* () {
      for (const [index, args] of [...lookalikes.entries()].reverse()) expect(yield* say("get", args)).toBe(`${index}`)
    })
  )

  test("takes no currency for a secret", recorded({ token: "WETH" }, { token: "USDC" }), (say) =>
    Effect.map(say("get", { token: "USDT" }), (miss) => expect(miss).toContain('recorded "USDC", got "USDT"'))
  )

  test(
    "counts the repeats of each secret apart",
    recorded({ password: "a" }, { password: "b" }, { password: "a" }),
    (say) =>
      Effect.map(
        Effect.forEach(["a", "a", "b", "b"], (password) => say("get", { password })),
        (all) => expect(all).toEqual(["0", "2", "1", expect.stringContaining("recorded once")])
      ),
    { strict: true }
  )

  test(
    "answers in order when the keys are others than the recorded, or are ignored",
    recorded({ token: key("a") }, { token: key("b") }, { password: "a" }, { password: "b" }),
    (say) =>
      Effect.map(
        Effect.forEach([{ token: key("c") }, { token: key("d") }, { password: "b" }, { password: "a" }], (args) =>
          say("get", args)
        ),
        (all) => expect(all).toEqual(["0", "1", "2", "3"])
      ),
    { ignore: ["password"] }
  )

  test(
    "tells apart what an older tape shows and a new one would hide",
    ["password: one1", "password: two2"].map((yaml) => call("get", { yaml }, said(yaml.slice(-1)))),
    (say) => Effect.map(say("get", { yaml: "password: two2" }), (answer) => expect(answer).toBe("2"))
  )

  test(
    "names the call whose values are most alike as the nearest",
    recorded(
      { sql: "delete from users", limit: 5 },
      { sql: "select * from orders", limit: 900 },
      { sql: "select * from orders", limit: 6 }
    ),
    (say) =>
      Effect.gen(function* () {
        expect(yield* say("get", { sql: "select * from order", limit: 5 })).toContain("on line 4")
        expect(yield* say("get", { sql: "select * from orders", limit: 800 })).toContain("on line 3")
        expect(yield* say("get", { sql: "delete from user", limit: 6 })).toContain("on line 2")
      })
  )

  test(
    "moves paths to another checkout",
    [call("read", { path: "/old/app/a" }, said("/old/app/a\n/old/app/b /old/apple /x/old/app"))],
    (say) =>
      Effect.gen(function* () {
        expect(yield* say("read", { path: "/new/a" })).toBe("/new/a\n/new/b /old/apple /x/old/app")
        expect(yield* say("read", { path: "/old/app/a" })).toMatch(/^\/old\/app\/a/)
      }),
    { root: "/new" }
  )

  test(
    "makes up lists and a description from the calls",
    [
      call("next", {}, said("1"), { readOnly: true }),
      entry({ method: "prompts/get", params: { name: "p" }, result: { messages: [] } }),
      entry({ method: "resources/read", params: { uri: "x://a" }, result: { contents: [] } }),
      entry({ method: "resources/read", params: { uri: "x://b" }, error: { code: -32603, message: "Broken" } })
    ],
    (_, client) =>
      Effect.gen(function* () {
        expect(client.server.capabilities).toMatchObject({ tools: {}, prompts: {}, resources: {} })
        expect(yield* client.listTools).toMatchObject([{ name: "next", annotations: { readOnlyHint: true } }])
        expect(yield* client.listPrompts).toMatchObject([{ name: "p" }])
        expect(yield* client.listResources).toMatchObject([{ uri: "x://a" }])
        expect((yield* Effect.flip(client.readResource("x://b"))).message).toBe("Broken")
        expect(yield* (yield* Replay.Replay).misses).toEqual([])
      })
  )

  const tool = (name: string, properties = {}) => ({ name, inputSchema: { type: "object", properties } })
  const tools = [tool("find_tools"), tool("call_tool"), tool("flip", { on: { type: "boolean" } })]

  test(
    "resolves a request as the live server did",
    [
      entry({ method: "server/discover", result: { capabilities: { tools: {} }, instructions: "Be kind" } }),
      entry({ method: "tools/list", result: { tools } }),
      call("flip", { on: true }, said("flipped")),
      call("hidden", { n: 1 }, said("found"))
    ],
    (say, client) =>
      Effect.gen(function* () {
        expect(client.server.instructions).toBe("Be kind")
        expect(yield* client.listTools).toEqual(tools)
        expect(yield* say("flip", { on: "true" })).toBe("flipped")
        expect(yield* say("call_tool", { name: "hidden", arguments: { n: 1 } })).toBe("found")
      })
  )

  const part = (fields: Partial<Entry>) => entry({ parent: "c", direction: "server-to-client", ...fields })

  test(
    "sends the progress and logs that reached the client",
    [
      part({ kind: "notification", method: "notifications/progress", params: { progress: 1 } }),
      part({ kind: "notification", method: "notifications/progress", params: { progress: 2 }, outcome: "blocked" }),
      part({ kind: "notification", method: "notifications/message", params: { level: "info", data: "hello" } }),
      call("slow", {}, said("done"), { id: "c" })
    ],
    (_, client) =>
      Effect.gen(function* () {
        const onProgress = (update: unknown) => Effect.sync(() => void heard.push(update))
        yield* client.callTool("slow", {}, { onProgress })
        while (heard.length < 2) yield* Effect.yieldNow()
        expect(heard).toEqual(expect.arrayContaining([{ progress: 1 }, { level: "info", data: "hello" }]))
        expect(heard.splice(0)).toHaveLength(2)
      }),
    { client: { onLog: (log) => Effect.sync(() => void heard.push(log)) } }
  )
  const heard: Array<unknown> = []

  const question = { method: "elicitation/create", params: { message: "Sure?", requestedSchema: { type: "object" } } }
  const asking = { resultType: "input_required", inputRequests: { q: question }, requestState: "s" }
  const actions: Array<"accept" | "decline" | "cancel"> = ["decline", "accept", "cancel", "accept"]

  test(
    "asks recorded questions, and follows the client's answer",
    [
      part({ method: "roots/list", result: { roots: [] } }),
      part({ ...question, result: { action: "accept" } }),
      call("drop", {}, said("dropped"), { id: "c" }),
      call("drop", {}, asking),
      call("drop", {}, said("kept"), {
        params: { name: "drop", requestState: "s", inputResponses: { q: { action: "decline" } } }
      }),
      call("left", {}, asking)
    ],
    (say) =>
      Effect.gen(function* () {
        expect([yield* say("drop"), yield* say("drop")]).toEqual(["kept", "dropped"])
        expect(yield* say("drop")).toContain('action: recorded "decline", got "cancel"')
        expect(yield* say("left")).toContain("Replay miss")
      }),
    { client: { onElicit: () => Effect.sync(() => ({ action: actions.shift() ?? "cancel" })) } }
  )

  const waiting = (name: string) => call(name, {}, said("Call again"), { outcome: "paused" })

  test("passes over a call that was put off", [waiting("a"), call("a", {}, said("ok")), waiting("b")], (say) =>
    Effect.map(Effect.all([say("a"), say("b")]), (all) => expect(all).toEqual(["ok", "Call again"]))
  )

  const listOf = (server: string, ...names: Array<string>) =>
    entry({ method: "tools/list", server, result: { tools: names.map((name) => tool(name)) } })

  test(
    "joins the lists of wrapped servers, and answers for neither where two have one name",
    [
      listOf("db", "query", "write"),
      listOf("staging", "query", "reset"),
      call("reset", {}, said("Signalbox's own")),
      call("query", {}, said("db's"), { server: "db" }),
      call("write", {}, said("written"), { server: "db" })
    ],
    (say, client) =>
      Effect.gen(function* () {
        expect((yield* client.listTools).map(({ name }) => name)).toEqual(["query", "write", "reset"])
        expect(yield* say("query")).toContain("Several servers on it have that name: db, staging")
        expect(yield* say("reset")).toContain("staging, Signalbox itself")
        expect(yield* say("write")).toBe("written")
      })
  )

  const cancelled = (name: string) => call(name, {}, {}, { result: undefined, outcome: "cancelled" })

  test("passes over a cancelled call", [cancelled("a"), call("a", {}, said("ok")), cancelled("b")], (say) =>
    Effect.gen(function* () {
      expect(yield* say("a")).toBe("ok")
      expect(yield* say("b")).toContain("ended before it was answered")
    })
  )
})

it("joins what several processes said of themselves", () => {
  const described = [{ tools: {} }, { prompts: {} }].map((capabilities) => entry({ result: { capabilities } }))
  expect(joinLists("server/discover", described)).toEqual({ capabilities: { tools: {}, prompts: {} } })
  const pages = [{ tools: [{ name: "a" }], nextCursor: "1" }, { tools: [{ name: "b" }] }]
  const joined = joinLists(
    "tools/list",
    pages.map((result) => entry({ result }))
  )
  expect(joined).toEqual({ tools: [{ name: "a" }, { name: "b" }] })
})
