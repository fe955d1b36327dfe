/** Servers built from the public Layers, two on one store, with tools that talk back to the client. */
import { Effect, Layer, ManagedRuntime, Schema } from "effect"
import { Call, Input, Server, Tool, Toolbox } from "signalbox/core"
import { NodeServer } from "signalbox/node"
import { SqlServices } from "signalbox/store"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { backends } from "../packages/store/test/support/backends.js"
import { balancer } from "./support/balancer.js"
import { connect, sandbox, textOf, until } from "./support/index.js"

const greet = Tool.make({
  name: "greet",
  description: "Asks twice, so that the first answer must travel in the signed state",
  run: () =>
    Effect.gen(function* () {
      const ask = (key: string) => Input.ask(key, Input.form(key, Schema.Struct({ name: Schema.String })))
      return JSON.stringify([yield* ask("first"), yield* ask("last")])
    })
})

const announce = Tool.make({
  name: "announce",
  description: "Logs outside the call, on the session's own stream",
  parameters: Schema.Struct({ data: Schema.String }),
  run: ({ data }) =>
    Effect.flatMap(Call.Call, ({ caller }) =>
      Effect.as(
        caller.peer?.notify({ method: "notifications/message", params: { level: "info", data } }) ?? Effect.void,
        ""
      )
    )
})

describe.each(backends)("two servers on $name", ({ create }) => {
  const box = sandbox()
  let [a, b] = ["", ""]

  beforeAll(async () => {
    const runtime = ManagedRuntime.make(Layer.scope)
    box.defer(() => runtime.dispose())
    const store = await runtime.runPromise(create)
    const server = NodeServer.layerHttp({ port: 0 }).pipe(
      Layer.provide(Server.layer({ name: "shared", version: "1.0.0" })),
      Layer.provide(Toolbox.layer({ tools: [greet, announce] })),
      Layer.provide(SqlServices.layer(store))
    )
    const start = Effect.flatMap(Layer.build(server), (context) => Effect.provide(NodeServer.Listening, context))
    a = (await runtime.runPromise(start)).url
    b = (await runtime.runPromise(start)).url
  })
  afterAll(box.close)

  it("the rounds of a call without a session go to each in turn", async () => {
    const proxy = await balancer(box, [a, b])
    const elicit = ({ message }: Record<string, unknown>) => ({
      action: "accept" as const,
      content: { name: `${message}!` }
    })
    const client = await connect(box, proxy.url, { era: "2026-07-28", elicit })
    expect(textOf(await client.callTool("greet"))).toMatch(/first!.*last!/)
    const rounds = proxy.forwarded.filter(({ body }) => body.includes("greet")).map(({ target }) => target)
    expect(rounds).toHaveLength(3)
    expect(rounds[1]).not.toBe(rounds[2])
  })

  it("what is said outside a call arrives once, wherever and whenever the client listens", async () => {
    const headers: Record<string, string> = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream"
    }
    const post = (method: string, params: object) =>
      fetch(a, { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) })
    const say = async (data: string) => (await post("tools/call", { name: "announce", arguments: { data } })).text()
    const listen = async (url: string) => {
      const abort = new AbortController()
      onTestFinished(() => abort.abort())
      const { body } = await fetch(url, { headers, signal: abort.signal })
      let text = ""
      const write = (chunk: string) => {
        text += chunk
      }
      body
        ?.pipeThrough(new TextDecoderStream())
        .pipeTo(new WritableStream({ write }))
        .catch(() => {})
      return (last: string) => until(() => text.includes(last) && text.match(/word \d/g), last)
    }
    const opened = await post("initialize", { protocolVersion: "2025-11-25", capabilities: {} })
    headers["mcp-session-id"] = opened.headers.get("mcp-session-id") ?? ""

    await say("word 1")
    const heardAtB = await listen(b)
    await heardAtB("word 1")
    await say("word 2")
    expect(await heardAtB("word 2")).toEqual(["word 1", "word 2"])
    await say("word 3")
    await heardAtB("word 3")

    // The newest may not be known as delivered yet, but those before it are.
    const heardAtA = await listen(a)
    await say("word 4")
    expect(await heardAtA("word 4")).not.toContain("word 1")
  })
})
