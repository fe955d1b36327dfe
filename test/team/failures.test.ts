/** What a signed-in caller is told when something fails inside the server. */
import { execFileSync } from "node:child_process"
import { afterAll, describe, expect, it, onTestFinished } from "vitest"
import { freshSchema, postgresUrl, restartPostgres } from "../../packages/store/test/support/backends.js"
import { mockProviders, sandbox, serve } from "../support/index.js"
import { bearer, createToken, initialize, messageOf, modern, send } from "./support.js"

const providers = await mockProviders([{ match: { model: "tiny" }, response: { content: "Noted\0." } }])
afterAll(providers.close)

const start = async (config: object = {}) => {
  const mine = { url: `${providers.url}/v1`, contextWindow: 64_000 }
  const box = sandbox({ config: { auth: { tokens: true }, models: { endpoints: { mine } }, ...config } })
  onTestFinished(box.close)
  const headers = bearer(await createToken(box, "alice"))
  const server = await serve(box)
  const ask = async (method: string, params: Record<string, unknown>) =>
    (await send(server.url, modern(headers, method, params))).body
  const call = (name: string, args: object) => ask("tools/call", { name, arguments: args })
  return { box, server, headers, call }
}

const chat = { model: "mine/tiny", instructions: "Hello" }

it.runIf(process.platform === "linux")("a full disk is named, and the store's file is only in the log", async () => {
  const { box, server, headers, call } = await start()
  expect(await call("chat", chat)).toContain("Noted")
  execFileSync("prlimit", [`--pid=${server.child.pid}`, "--fsize=1:"])
  const told = [await call("chat", chat), (await send(server.url, { headers, body: initialize })).body]
  execFileSync("prlimit", [`--pid=${server.child.pid}`, "--fsize=unlimited:"])
  for (const body of told) {
    expect(body).toContain("The store is full.")
    expect(body).not.toContain(box.home)
  }
  expect((await server.stop()).stderr).toContain(box.home)
})

it("a server that is down is named, and its command and stderr are only in the log", async () => {
  const mcpServers = {
    missing: { command: "/opt/private/server" },
    broken: { command: process.execPath, args: ["-e", "console.error('no route to db.internal'); process.exit(3)"] }
  }
  const { server, call } = await start({ mcpServers })
  for (const name of Object.keys(mcpServers)) {
    const told = await call(`${name}__query`, {})
    expect(told).toContain(`Server '${name}' is not available`)
    expect(told).not.toMatch(/private|db\.internal/)
  }
  const { stderr } = await server.stop()
  expect(stderr).toContain("/opt/private/server")
  expect(stderr).toContain("db.internal")
})

describe.runIf(postgresUrl)("on PostgreSQL", () => {
  const onPostgres = () => {
    const { url, drop } = freshSchema(postgresUrl ?? "")
    onTestFinished(drop)
    return start({ store: url })
  }

  it("a NUL is refused in a session_id, is unknown as a job, and is kept in a question", async () => {
    const { call } = await onPostgres()
    expect(await call("chat", { instructions: "Hello", session_id: "a\0b" })).not.toMatch(/store|postgres/i)
    expect(await call("chat", { ...chat, session_id: "a\0b" })).toContain("on one line")
    expect(await call("get_result", { job_id: "a\0b" })).not.toMatch(/store|postgres/i)
    const answer = messageOf(await call("chat", { ...chat, instructions: "One\0two", session_id: "kept" })).result
    expect(JSON.stringify(answer)).not.toContain("could not be saved")
    expect(await call("list_conversations", { search: "one\0two" })).toContain("kept")
  })

  it.runIf(restartPostgres)(
    "a restart under running calls shows no caller the user or the host",
    async () => {
      const { server, call } = await onPostgres()
      const bodies: Array<string> = []
      let isBack = false
      const keepCalling = async () => {
        while (!isBack) bodies.push(await call("chat", chat))
      }
      const callers = Array.from({ length: 8 }, keepCalling)
      for (let count = 0; count < 3; count++) await restartPostgres?.()
      isBack = true
      await Promise.all(callers)
      const { host } = new URL(postgresUrl ?? "")
      expect(bodies.filter((body) => body.includes(host) || body.includes("postgres:"))).toEqual([])
      await server.stop()
    },
    120_000
  )
})
