/** The official clients of both eras, through the gateway, to servers of both eras on every transport. */
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import {
  connect,
  connectToSignalbox,
  eras,
  example,
  listen,
  pairings,
  sandbox,
  serve,
  type TestClient,
  textOf,
  until
} from "../support/index.js"
import { answering, ask, fixture, fronting, heard, namesOf, sample } from "./support.js"

const box = sandbox()
afterAll(box.close)

describe.each(pairings)("a $era client on $transport, before a server with a handshake", ({ era, transport }) => {
  let client: TestClient
  beforeAll(async () => {
    client = await connectToSignalbox(box, { era, transport, args: fronting(fixture), elicit: answering("me"), sample })
    return () => client.close()
  })

  it("sees the server's identity and all its pages, and is seen with its own capabilities", async () => {
    expect(client.sdk.getServerVersion()).toEqual({ name: "fixture", version: "1.2.3" })
    expect(client.sdk.getInstructions()).toBe("Be brief.")
    expect(await namesOf(client)).toEqual(expect.arrayContaining(["echo", "crash"]))
    expect((await ask(client, "about")).capabilities).toEqual({ elicitation: { form: {}, url: {} }, sampling: {} })
  })

  it("answers two questions of a call that runs once", async () => {
    expect(await ask(client, "ask_twice", { tag: "q" })).toEqual({ run: 1, words: ["me: q 1", "me: q 2"] })
    expect((await ask(client, "about")).runs).toBe(1)
  })

  it("answers a form and a sampling request that come together, and a prompt's question", async () => {
    expect(await ask(client, "ask_together")).toEqual({ word: "me: form", sampled: "sampled" })
    expect(await client.sdk.getPrompt({ name: "greet" })).toMatchObject({
      messages: [{ content: { text: "greet me: prompt" } }]
    })
  })

  it("gets errors, unknown fields, unlisted tools and unknown methods as they are", async () => {
    await expect(client.callTool("fail")).rejects.toMatchObject({ code: -31999, data: { detail: [1] } })
    const traced = await client.request("tools/call", { name: "echo", _meta: { traceparent: "00-ab" } })
    expect(traced["x-own"]).toBe("00-ab")
    expect(await client.request("tools/list")).toHaveProperty(["tools", 0, "x-own"], 1)
    expect(await ask(client, "secret")).toEqual({ unlisted: "secret" })
    expect(await client.request("fixture/custom", { value: 7 })).toMatchObject({ got: 7 })
    expect(await client.request("resources/templates/list")).toMatchObject({ resourceTemplates: [] })
  })
})

describe.each(eras)("a %s client that cannot be asked", (era) => {
  let url: string
  let client: TestClient
  beforeAll(async () => {
    url = (await serve(box, fronting(fixture))).url
    client = await connect(box, url, { era })
    if ("listen" in client.sdk) {
      await client.sdk.listen({ toolsListChanged: true, resourceSubscriptions: ["fixture://a"] })
    } else await client.sdk.subscribeResource({ uri: "fixture://a" })
  })

  it("cancels a call upstream", async () => {
    const giveUp = new AbortController()
    const call = client.callTool("wait", {}, { signal: giveUp.signal }).catch(() => "cancelled")
    await until(async () => (await ask(client, "about")).waiting === 1)
    giveUp.abort()
    expect(await call).toBe("cancelled")
    await until(async () => (await ask(client, "about")).cancelled === 1, "the cancellation")
  })

  it("is told of a new tool, and can call it", async () => {
    await client.callTool("add_tool", { name: "fresh" })
    await until(() => heard(client, "tools/list_changed").length > 0)
    expect(await namesOf(client)).toContain("fresh")
    expect(await ask(client, "fresh")).toEqual({ added: "fresh" })
  })

  it("keeps its subscription when the server restarts", async () => {
    await client.callTool("touch")
    await until(() => heard(client, "resources/updated").length === 1)
    expect(textOf(await client.callTool("crash"))).toContain("exited with code 3")
    await until(async () => (await ask(client, "about").catch(() => undefined))?.subscribed.length === 1)
    await client.callTool("touch")
    await until(() => heard(client, "resources/updated").length === 2)
  })

  it("never gets another client's roots", async () => {
    const rootsOf = (name: string) => [{ uri: `file:///${name}` }]
    const [a, b] = await Promise.all(["a", "b"].map((name) => connect(box, url, { era, roots: rootsOf(name) })))
    for (const [each, name] of [
      [a, "a"],
      [b, "b"],
      [a, "a"]
    ] as const) {
      expect(await ask(each as TestClient, "roots")).toEqual({ roots: rootsOf(name) })
    }
  })
})

describe("servers at a URL", () => {
  const remote = sandbox()
  afterAll(remote.close)
  const servers = ["modern", "handshake", "sse", "socket", "socket-handshake"]
  let url: string
  beforeAll(async () => {
    const upstream = (await listen(remote, example("conformance-server", "0"))).url
    const socket = upstream.replace("http", "ws")
    remote.configure({
      mcpServers: {
        modern: { url: upstream },
        handshake: { url: upstream, revision: "handshake" },
        sse: { type: "sse", url: upstream.replace(/mcp$/, "sse") },
        socket: { url: socket },
        "socket-handshake": { url: socket, revision: "handshake" }
      }
    })
    url = (await serve(remote)).url
  })

  it.each(eras.flatMap((era) => servers.map((server) => ({ era, server }))))(
    "serve a $era client by way of $server, with progress, forms and sampling",
    async ({ era, server }) => {
      const elicit = () => ({ action: "accept" as const, content: { username: "ada", email: "a@example.com" } })
      const client = await connect(remote, url, { era, elicit, sample })
      const progress: Array<number> = []
      await client.callTool(
        `${server}__test_tool_with_progress`,
        {},
        { onprogress: (at) => progress.push(at.progress) }
      )
      expect(progress.slice(0, 2)).toEqual([0, 50])
      expect(textOf(await client.callTool(`${server}__test_elicitation`, { message: "Who?" }))).toContain("ada")
      expect(textOf(await client.callTool(`${server}__test_sampling`, { prompt: "Hi" }))).toContain("sampled")
      await client.close()
    }
  )
})
