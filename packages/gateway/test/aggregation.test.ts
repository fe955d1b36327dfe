/** Several servers as one: their Apps, the search of their tools, and what the gateway says of them. */
import { describe, expect, it } from "@effect/vitest"
import type { Caller } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { type JsonObject, objectOrEmpty, objectsIn } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import type * as Gateway from "../src/Gateway.js"
import { caller, Scripted, settled, setUp } from "./support.js"

const page = "ui://widget/index.html"
const ui = { "io.modelcontextprotocol/ui": {} }
const host = caller({ capabilities: { extensions: ui } })
const tool = (name: string, more: JsonObject = {}) => ({ name, inputSchema: { type: "object" }, ...more })

const app = (name: string) => {
  const server = new Scripted("modern")
  server.capabilities = { tools: {}, resources: {}, prompts: {}, extensions: { ...ui, "example/other": {} } }
  const tools = [
    tool("show", { description: "Draws a chart", _meta: { ui: { resourceUri: page }, "ui/resourceUri": page } }),
    tool("refresh", { description: "Draws the chart again", _meta: { ui: { visibility: ["app"] } } }),
    tool("private", { _meta: { ui: { visibility: ["model"] } } }),
    tool(`only_${name}`, { inputSchema: { type: "object", properties: { n: { type: "number" } } } })
  ]
  server.lists = { ...server.lists, tools, prompts: [{ name: "greet" }] }
  return server
}

const aggregate = Effect.fnUntraced(function* (options: Partial<Gateway.Options> = {}) {
  const [a, b] = [app("a"), app("b")]
  const upstreams = [
    { name: "a", target: a },
    { name: "b", target: b }
  ]
  const world = yield* setUp({ upstreams, ...options })
  const listed = (who: Caller) =>
    Effect.map(world.request("tools/list", {}, who), ({ tools }) => tools as Array<Mcp.Tool>)
  const namesFor = (who: Caller) => Effect.map(listed(who), (tools) => tools.map(({ name }) => name).join(" "))
  const said = (params: JsonObject) =>
    Effect.map(world.request("tools/call", params), (result) => JSON.stringify(result))
  return { ...world, a, b, listed, namesFor, said }
})

const called = (server: Scripted) => server.last.all("tools/call").map(({ params }) => params?.name)

describe("an App", () => {
  it.scoped("has its pages' tools listed, also under their own names, only to a client that shows Apps", () =>
    Effect.gen(function* () {
      const { namesFor, listed } = yield* aggregate()
      expect(yield* namesFor(caller())).toBe("a__show a__private a__only_a b__show b__private b__only_b")
      const aliases = (yield* listed(host)).filter(({ name }) => !name.includes("__"))
      expect(aliases).toMatchObject(
        ["show", "refresh", "only_a", "only_b"].map((name) => ({ name, _meta: { ui: { visibility: ["app"] } } }))
      )
    })
  )

  it.scoped("has its unlisted page read from its own server, though another has the same URI", () =>
    Effect.gen(function* () {
      const { a, b, begin, listed } = yield* aggregate()
      const tools = yield* listed(host)
      for (const [name, server] of [
        ["a__show", a],
        ["b__show", b]
      ] as const) {
        const { ui, "ui/resourceUri": uri } = tools.find((each) => each.name === name)?._meta ?? {}
        expect(ui).toEqual({ resourceUri: uri })
        const reading = yield* begin("resources/read", { uri }, host)
        expect(server.last.all("resources/read")).toMatchObject([{ params: { uri: page } }])
        server.last.answer("resources/read", { contents: [{ uri: page, text: name }] })
        expect((yield* Fiber.join(reading)).contents).toEqual([{ uri, text: name }])
      }
    })
  )

  it.scoped("gets the calls of its page, and never those that may be another's", () =>
    Effect.gen(function* () {
      const { a, b, begin, said, request, gateway } = yield* aggregate()
      expect(yield* said({ name: "refresh" })).toContain("'a' and 'b' both have a tool 'refresh'")
      expect((yield* Effect.flip(request("tools/call", { name: "private" }))).message).toContain("Unknown tool")
      for (const name of ["only_a", "b__show", "refresh"]) yield* begin("tools/call", { name })
      expect([called(a), called(b)]).toEqual([["only_a"], ["show", "refresh"]])
      expect(yield* gateway.route({ method: "tools/call", params: { name: "refresh" } }, caller())).toMatchObject({
        server: "b",
        request: { params: { name: "b__refresh" } }
      })
      yield* begin("tools/call", { name: "a__show" })
      expect(yield* said({ name: "refresh" })).toContain("did not run")
    })
  )

  it.scoped.each([false, true])("offers a consulted model none of its pages' tools (findTools: %s)", (findTools) =>
    Effect.gen(function* () {
      const { inner } = yield* aggregate({ findTools })
      const { tools } = yield* inner({}, host, "tools/list")
      expect((tools as Array<Mcp.Tool>).map(({ name }) => name).join(" ")).toBe(
        "a__show a__private a__only_a b__show b__private b__only_b"
      )
    })
  )
})

describe("find_tools", () => {
  const find = (args: JsonObject) => ({ name: "find_tools", arguments: args })

  it.scoped("stands in for all tools but those that a client needs to show an App", () =>
    Effect.gen(function* () {
      const { namesFor } = yield* aggregate({ findTools: true })
      expect(yield* namesFor(caller())).toBe("find_tools call_tool")
      expect(yield* namesFor(host)).toBe(
        "find_tools call_tool a__show a__refresh show refresh only_a b__show b__refresh only_b"
      )
    })
  )

  it.scoped("finds what a model may call, and says what to do otherwise", () =>
    Effect.gen(function* () {
      const { request, said } = yield* aggregate({ findTools: true })
      expect(
        (yield* request("tools/call", find({ query: "chart", limit: "1" }), host)).structuredContent
      ).toMatchObject({
        matches: 2,
        tools: [{ name: "a__show" }]
      })
      expect(yield* said(find({}))).toContain("6 tools:\\na__show")
      expect(yield* said(find({ query: "weather" }))).toContain("No tool matches")
      expect(yield* said(find({ limit: 0 }))).toContain("from 1 to 50")
    })
  )

  const searching = Effect.fnUntraced(function* (listChanged: boolean, options: Partial<Gateway.Options> = {}) {
    const server = new Scripted()
    server.capabilities = { tools: { listChanged } }
    const { request } = yield* setUp({ upstreams: [{ name: "a", target: server }], findTools: true, ...options })
    const offer = (name: string) => {
      server.lists = { tools: [tool(name, { description: "Draws a chart" })] }
    }
    const found = (who = caller()) =>
      Effect.map(request("tools/call", find({ query: "chart" }), who), ({ structuredContent }) =>
        objectsIn(objectOrEmpty(structuredContent).tools).map(({ name }) => name)
      )
    offer("old")
    expect(yield* found()).toEqual(["a__old"])
    yield* settled
    return { server, offer, found }
  })

  it.scoped("asks a server that announces changes only after one", () =>
    Effect.gen(function* () {
      const { server, offer, found } = yield* searching(true)
      const asked = server.last.all("tools/list").length
      expect([yield* found(), server.last.all("tools/list").length]).toEqual([["a__old"], asked])
      offer("new")
      server.last.say({ method: "notifications/tools/list_changed" })
      yield* settled
      expect(yield* found()).toEqual(["a__new"])
    })
  )

  it.scoped("asks any other server each time", () =>
    Effect.gen(function* () {
      const { offer, found } = yield* searching(false)
      offer("new")
      expect(yield* found()).toEqual(["a__new"])
    })
  )

  it.scoped("shows each principal only what its own instance lists", () =>
    Effect.gen(function* () {
      const { offer, found } = yield* searching(true)
      offer("private")
      expect(yield* found(caller({ principal: "ada" }))).toEqual(["a__private"])
      expect(yield* found()).toEqual(["a__old"])
    })
  )

  it.scoped("stops showing a tool when it is withheld", () =>
    Effect.gen(function* () {
      const withheld = new Set<string>()
      const changes = yield* Queue.unbounded<void>()
      const pins = { withheld: () => Effect.succeed(withheld), changes: Stream.fromQueue(changes), command: "pins" }
      const { found } = yield* searching(true, { pins })
      withheld.add("old")
      yield* Effect.zipRight(changes.offer(), settled)
      expect(yield* found()).toEqual([])
    })
  )

  it.scoped("has call_tool run the real tool, unless that is for pages", () =>
    Effect.gen(function* () {
      const { a, begin, said } = yield* aggregate({ findTools: true })
      const through = (args: JsonObject) => ({ name: "call_tool", arguments: args })
      expect(yield* said(through({ name: "a__refresh" }))).toContain("Unknown tool")
      expect(yield* said(through({ name: "a__only_a", n: 1 }))).toContain("all its arguments in the object")
      yield* begin("tools/call", through({ name: "a__only_a", arguments: '{"n":"2"}' }))
      expect(a.last.all("tools/call")).toMatchObject([{ params: { name: "only_a", arguments: { n: 2 } } }])
    })
  )
})

describe("the gateway", () => {
  it.scoped("declares the extensions that it can route", () =>
    Effect.gen(function* () {
      const { gateway } = yield* aggregate({ findTools: true })
      const { capabilities, instructions } = yield* gateway.describe(caller())
      expect([capabilities.extensions, instructions]).toEqual([ui, expect.stringContaining("find_tools")])
    })
  )

  it.scoped("sends a prompt, and its completion, to its server under its own name", () =>
    Effect.gen(function* () {
      const { b, begin, request } = yield* aggregate()
      yield* begin("prompts/get", { name: "b__greet" })
      yield* begin("completion/complete", { ref: { type: "ref/prompt", name: "b__greet" } })
      expect(b.last.received.slice(-2)).toMatchObject([
        { params: { name: "greet" } },
        { params: { ref: { name: "greet" } } }
      ])
      expect((yield* Effect.flip(request("prompts/list", { cursor: "2" }))).message).toContain("one page")
    })
  )

  it.scoped("passes for a proxied server, whose list it reports on and does not mend", () =>
    Effect.gen(function* () {
      const { a, gateway, listed, begin } = yield* aggregate({ front: true })
      const php = tool("php", { inputSchema: { type: "object", properties: [] } })
      a.lists = { tools: [php, tool("long", { execution: { taskSupport: "required" } })] }
      expect((yield* gateway.describe(caller())).capabilities).toEqual(a.capabilities)
      expect(yield* listed(caller())).toEqual([php, tool("long", { execution: { taskSupport: "forbidden" } })])
      expect((yield* gateway.health)[0]?.problems).toEqual([
        expect.stringContaining('refuse all its tools, since "php"')
      ])
      yield* begin("tools/call", { name: "unlisted" })
      expect(called(a)).toEqual(["unlisted"])
    })
  )

  it.scoped("drops an output schema that cannot be compiled, or whose $id another server has used", () =>
    Effect.gen(function* () {
      const { a, b, listed, gateway } = yield* aggregate()
      const returning = (name: string, schema: JsonObject) =>
        tool(name, { outputSchema: { type: "object", ...schema } })
      a.lists = { tools: [returning("one", { $id: "urn:test:r" }), returning("broken", { $ref: "#/gone" })] }
      b.lists = {
        tools: [returning("same", { $id: "urn:test:r" }), returning("other", { anyOf: [{ $id: "urn:test:r" }] }), 7]
      }
      expect((yield* listed(caller())).map((each) => "outputSchema" in each)).toEqual([true, false, true, false])
      expect((yield* gateway.health).map(({ problems }) => problems.length)).toEqual([1, 2])
    })
  )
})
