import { readFileSync } from "node:fs"
import { createServer } from "node:net"
import { join } from "node:path"
import { Config } from "@signalbox/runtime/Config"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import {
  connect,
  connectToSignalbox,
  eras,
  mockProviders,
  type Providers,
  pairings,
  root,
  run,
  sandbox,
  serve,
  signalbox,
  start,
  textOf,
  until
} from "./support/index.js"

const box = sandbox()
let providers: Providers

beforeAll(async () => {
  providers = await mockProviders([
    { match: { userMessage: "brief" }, response: { content: "Done in time" }, chunkSize: 2, latency: 60 },
    { match: { userMessage: "endless" }, response: { content: "x".repeat(5000) }, chunkSize: 1, latency: 100 }
  ])
})
afterAll(async () => {
  await box.close()
  await providers.close()
})

const line = (id: number, method: string, params: object) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`
const initialize = line(0, "initialize", {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "test", version: "1" }
})
const ask = (instructions: string) => line(1, "tools/call", { name: "chat", arguments: { instructions } })
const messagesOf = (stdout: string) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((text) => JSON.parse(text))

const configured = (config: object) => ["--config", box.write(`${crypto.randomUUID()}.json`, JSON.stringify(config))]
const patient = () => configured({ limits: { shutdownGrace: "1m" } })

/** Starts something, and returns once the provider has been asked. */
const underWay = async <A>(begin: () => A): Promise<{ readonly begun: A }> => {
  const before = providers.requests.length
  const begun = begin()
  await until(() => providers.requests.length > before, "a request to the provider")
  return { begun }
}

it.each(pairings)("serves $era over $transport with no config and no key", async (pairing) => {
  const client = await connectToSignalbox(box, pairing)
  expect((await client.listTools()).map(({ name }) => name)).toContain("list_models")
  await client.close()
})

describe("stopping", () => {
  it("answers what was asked before stdin closed, with nothing but protocol on stdout", async () => {
    const env = { ...providers.envOf.openai, SIGNALBOX_LOG_LEVEL: "debug" }
    const { code, stdout } = await run(box, ["serve", ...patient()], { env, input: initialize + ask("brief") })
    expect(code).toBe(0)
    expect(messagesOf(stdout).map(({ id }) => id)).toEqual([0, 1])
    expect(stdout).toContain("Done in time")
  })

  it.each(eras)("lets a call of %s finish on SIGTERM", async (era) => {
    const server = await serve(box, patient(), providers.envOf.openai)
    const client = await connect(box, server.url, { era })
    const { begun } = await underWay(() => client.callTool("chat", { instructions: "brief" }))
    const ended = server.stop("SIGTERM")
    expect(textOf(await begun)).toContain("Done in time")
    expect((await ended).code).toBe(0)
  })

  it("answers with an error a call that outlasts the grace period after SIGINT", async () => {
    const server = start(
      box,
      signalbox("serve", ...configured({ limits: { shutdownGrace: "100ms" } })),
      providers.envOf.openai
    )
    await underWay(() => server.child.stdin.write(initialize + ask("endless")))
    const { code, stdout } = await server.stop("SIGINT")
    expect(code).toBe(0)
    expect(messagesOf(stdout).at(-1)).toMatchObject({ id: 1, error: { message: expect.any(String) } })
  })
})

it("applies its limits, and says that a change to them needs a restart", async () => {
  const file = box.write("limits.json", '{ "limits": { "maxMessageBytes": 1000 } }')
  const server = await serve(box, ["--config", file])
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" }
  expect((await fetch(server.url, { method: "POST", headers, body: ask("x".repeat(1000)) })).status).toBe(413)
  box.write("limits.json", "{}")
  await server.logged(/Restart Signalbox to apply the change to limits/)
})

it("reloads just the keys that the docs say it does", async () => {
  const everyKey = {
    ...{ mcpServers: {}, gateway: {}, rules: [], interceptors: [], notify: { desktop: false }, roots: [] },
    ...{ files: {}, models: {}, limits: {} },
    ...{ allowedHosts: [], allowedOrigins: [], store: "postgres://127.0.0.1:1/never", history: true, metrics: true },
    auth: { tokens: true }
  }
  expect(["$schema", ...Object.keys(everyKey)].sort()).toEqual(Object.keys(Config.fields).sort())
  const server = await serve(box, ["--config", box.write("every.json", "{}")])
  box.write("every.json", JSON.stringify(everyKey))
  const docs = readFileSync(join(root, "docs/reference/configuration.md"), "utf8")
  for (const [row, line] of [
    [/^\| Applies at once .*/m, /Reloaded the config: (.*) changed\./],
    [/^\| Waits for a restart.*/m, /apply the change to (.*)\./]
  ] as const) {
    expect((await server.logged(line))[1]?.split(", ")).toEqual(row.exec(docs)?.[0].match(/(?<=`)\w+(?=`)/g))
  }
})

it("fails with 1 on a port that is in use", async () => {
  const holder = createServer().listen(0, "127.0.0.1")
  box.defer(() => holder.close())
  const { port } = (await until(() => holder.address())) as { port: number }
  expect(await run(box, ["serve", "--port", String(port)])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("in use")
  })
})

it.each([
  ["--port http", "--port takes a number"],
  ["--port 70000", "--port takes a number"],
  ["--prot 1", "Did you mean '--port'?"],
  ["--host 127.0.0.1", "--host needs --port"],
  ["--port 0 --host 0.0.0.0", "loopback"],
  ["--config absent.json", "there is no such file"]
])("exits with 2 on `serve %s`", async (flags, message) => {
  expect(await run(box, ["serve", ...flags.split(" ")])).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message)
  })
})
