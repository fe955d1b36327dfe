/** Messages are written and read as text here, because the official clients would round them. */

import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { apiAt, startConsole } from "../console/support.js"
import { mockProviders, node, root, run, sandbox, serve, signalbox, start, until } from "../support/index.js"

const numbers =
  '"list":[1.0,-0,1e400],"long":0.1234567890123456789012,"price":19.90,"row":9007199254740993,"wide":-12345678901234567890123'

const box = sandbox()
afterAll(box.close)
const upstream = node(join(root, "test/interception/literal-server.mjs"))
const module = box.write(
  "guard.mjs",
  `export default ({ Block, Modify }) => ({
    name: "guard",
    intercept({ phase, args, message }) {
      if (phase !== "request") return
      if (typeof args.limit === "number" && args.limit > 100) return Block("too many")
      if (args.case === "module") return Modify({ params: { ...message.params, arguments: { ...args, copy: args.row } } })
    }
  })`
)
const when = (name: string) => `"name": "${name}", "when": "args.?case.orValue('') == '${name}'"`
box.configure(`{
  "mcpServers": { "db": ${JSON.stringify(upstream)} },
  "interceptors": [${JSON.stringify(module)}],
  "rules": [
    { "name": "one-row", "when": "has(args.rows) && 9007199254740993 in args.rows", "action": "block" },
    { ${when("rewrite")}, "action": "modify", "args": { "owner": 1234567890123456789, "rate": 2.50 } },
    { ${when("redact")}, "phase": "response", "action": "redact", "fields": ["case"] },
    { ${when("mock")}, "action": "mock", "result": { "content": [], "structuredContent": { ${numbers} } } },
    { ${when("pause")}, "action": "pause" }
  ]
}`)

const request = (id: string, method: string, params: string) =>
  `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`
const greeting = '{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}'
const echo = (args: string, more = "") => `{"name":"db__echo","arguments":{${args}}${more}}`

const overStdio = async (...flags: ReadonlyArray<string>) => {
  const server = start(box, signalbox(...flags))
  const write = (line: string) => server.child.stdin.write(`${line}\n`)
  const lineWith = (text: string) => {
    const whole = () => server.stdout().split("\n").slice(0, -1)
    return until(() => whole().find((line) => line.includes(text)), text)
  }
  let last = 9007199254740992n
  const send = (method: string, params: string) => {
    const id = String(++last)
    write(request(id, method, params))
    return lineWith(`"id":${id},`)
  }
  await send("initialize", greeting)
  return { server, write, lineWith, call: (args: string) => send("tools/call", echo(args)) }
}

const waitingId = () =>
  until(async () => /"id": "(\w+)"/.exec((await run(box, ["pauses", "list", "--json"])).stdout)?.[1], "a pause")
const compact = (text: string) => text.replace(/\s/g, "")

describe("a number keeps its digits", () => {
  let agent: Awaited<ReturnType<typeof overStdio>>
  beforeAll(async () => {
    agent = await overStdio("serve")
  })

  it("in arguments, results and ids on stdio", async () => {
    expect(await agent.call(numbers)).toContain(`"got":{${numbers}}`)
  })

  it("over HTTP", async () => {
    const { url } = await serve(box)
    const post = (body: string, more = {}) =>
      fetch(url, {
        method: "POST",
        body,
        headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...more }
      })
    const session = (await post(request("1", "initialize", greeting))).headers.get("mcp-session-id")
    const answer = await post(request("18446744073709551615", "tools/call", echo(numbers)), {
      "mcp-session-id": session
    })
    const body = await answer.text()
    expect(body).toContain('"id":18446744073709551615,')
    expect(body).toContain(`"got":{${numbers}}`)
  })

  it("when it comes in a string", async () => {
    const answer = await agent.call('"row":"1234567890123456789","price":"19.90"')
    expect(answer).toContain('"got":{"row":1234567890123456789,"price":19.90}')
  })

  it("in a condition", async () => {
    expect(await agent.call('"rows":[1,9007199254740993]')).toContain("Blocked by rule 'one-row'")
    expect(await agent.call('"rows":[1,9007199254740992]')).not.toContain("Blocked")
  })

  it("in what a rule rewrites, and in what it writes", async () => {
    const rewritten = await agent.call(`${numbers},"case":"rewrite"`)
    expect(rewritten).toContain(`"got":{${numbers},"case":"rewrite","owner":1234567890123456789,"rate":2.50}`)
    expect(rewritten).toContain("set owner to 1234567890123456789")
    const redacted = await agent.call(`${numbers},"case":"redact"`)
    expect(redacted).toContain(`"got":{${numbers},"case":"[redacted]"}`)
    expect(redacted).toContain(JSON.stringify(`{${numbers},"case":"[redacted]"}`))
    expect(await agent.call('"case":"mock"')).toContain(`"structuredContent":{${numbers}}`)
  })

  it("through a module, to which it is a plain number", async () => {
    expect(await agent.call('"limit":99999999999999999999')).toContain("too many")
    const answer = await agent.call(`${numbers},"case":"module"`)
    expect(answer).toContain(`"got":{${numbers},"case":"module","copy":9007199254740993}`)
  })

  it("for an approver at the command line, and in the history", async () => {
    const answer = agent.call(`${numbers},"case":"pause"`)
    const id = await waitingId()
    expect(compact((await run(box, ["pauses", "show", id])).stdout)).toContain(numbers)
    const edited = numbers.replace("740993", "740992")
    await run(box, ["pauses", "resume", id, "--args", `{${edited}}`])
    expect(await answer).toContain(`"got":{${edited}}`)
    expect(await answer).toContain("set row to 9007199254740992")
    await until(async () => (await run(box, ["tape", "export"])).stdout.includes(`"got":{${edited}}`), "the history")
  })

  it("for an approver at the console", async () => {
    const api = apiAt((await startConsole(box)).link)
    const answer = agent.call(`${numbers},"case":"pause"`)
    const id = await waitingId()
    expect(await (await api.send(`pauses/${id}`)).text()).toContain(`"args":{${numbers},`)
    await api.send(`pauses/${id}`, `{"_tag":"Resume","args":{${numbers},"new":1234567890123456789}}`)
    expect(await answer).toContain(`"got":{${numbers},"new":1234567890123456789}`)
  })

  it("as a progress token, and in a cancellation", async () => {
    const ids = ["18014398509481984", "18014398509481985"]
    for (const id of ids) {
      agent.write(request(id, "tools/call", echo(`"case":"pause","row":${id}`, `,"_meta":{"progressToken":${id}}`)))
      await agent.lineWith(`"progressToken":${id}`)
    }
    agent.write(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${ids[1]}}}`)
    const waiting = async () => (await run(box, ["pauses", "list"])).stdout
    await until(async () => !(await waiting()).includes(`${ids[1]}`), "the cancellation")
    expect(await waiting()).toContain(ids[0])
  })

  it("in `signalbox call`", async () => {
    const { stdout } = await run(box, ["call", "db__echo", "row=9007199254740993", "price=19.90", "--json"])
    expect(compact(stdout)).toContain('"got":{"row":9007199254740993,"price":19.90}')
  })

  it("on a tape, whose replay tells it from its neighbour", async () => {
    const tape = join(box.cwd, "numbers.jsonl")
    const recording = await overStdio("serve", "--record", tape)
    await recording.call(numbers)
    recording.server.child.stdin.end()
    await recording.server.ended
    expect(readFileSync(tape, "utf8")).toContain(`"arguments":{${numbers}}`)
    const replay = await overStdio("replay", tape)
    expect(await replay.call(numbers.replace("740993", "740992"))).toContain(
      "recorded 9007199254740993, got 9007199254740992"
    )
    expect(await replay.call(numbers)).toContain(`"got":{${numbers}}`)
  })

  const models = ["gpt-6.2-sol", "gemini-4-neon", "grok-4.7", "claude-opus-5-6"]
  it.each(models)("in a call by the model %s, and in what it is sent afterwards", async (model) => {
    const providers = await mockProviders([
      { match: { hasToolResult: true }, response: { content: "Done" } },
      { match: {}, response: { toolCalls: [{ name: "db__echo", arguments: { row: 424242424 } }] }, chunkSize: 1000 }
    ])
    // The mock would round the number, so it is put in on the way back.
    let sent = ""
    const proxy = createServer(async (incoming, reply) => {
      sent = await text(incoming)
      const answer = await fetch(providers.url + incoming.url, { method: "POST", body: sent })
      reply.setHeader("content-type", answer.headers.get("content-type") ?? "")
      reply.end((await answer.text()).replaceAll("424242424", "9007199254740993"))
    }).listen(0, "127.0.0.1")
    await once(proxy, "listening")
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`
    const env = JSON.parse(JSON.stringify(providers.env).replaceAll(providers.url, url))
    const own = sandbox({ env, config: { mcpServers: { db: upstream } } })
    for (const close of [own.close, providers.close, () => proxy.close()]) box.defer(close)
    const { stdout } = await run(own, ["call", "chat", "instructions=Look", `model=${model}`, "tools=db__echo"])
    expect(stdout).toContain("Done")
    // Once as the model's call, and once as the server's echo of it.
    expect(sent.match(/900719925474099\d/g)).toEqual(["9007199254740993", "9007199254740993"])
  })
})
