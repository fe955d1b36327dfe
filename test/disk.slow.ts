/** The running command meets a disk that is full or read-only, and a damaged database. */
import { execFileSync } from "node:child_process"
import * as Fs from "node:fs"
import { dirname, join } from "node:path"
import Driver from "better-sqlite3"
import { afterAll, describe, expect, it, onTestFinished } from "vitest"
import { call, initialize, modern } from "../packages/core/test/server/wire.js"
import { type Listening, mockProviders, root, run, type Sandbox, sandbox, serve } from "./support/index.js"

const providers = await mockProviders([{ match: { model: "tiny" }, response: { content: "Noted." } }])
afterAll(providers.close)

const newBox = () => {
  const mine = { url: `${providers.url}/v1`, contextWindow: 64_000 }
  const box = sandbox({ config: { models: { endpoints: { mine } } } })
  onTestFinished(box.close)
  return { box, file: join(box.home, "signalbox.db") }
}

const post = async ({ url }: Listening, message: unknown, more = {}) => {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...more }
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(message) })
  return { status: response.status, text: await response.text() }
}

const chat = async (server: Listening, instructions: string) => {
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "chat" }
  const message = modern(call(1, "chat", { model: "mine/tiny", session_id: "notes", instructions }))
  return (await post(server, message, headers)).text
}

const transcript = async (box: Sandbox) => (await run(box, ["conversations", "show", "notes"])).stdout

/** A store with one turn in it, and no process on it. */
const used = async () => {
  const { box, file } = newBox()
  const server = await serve(box)
  expect(await chat(server, "The first turn")).toContain("Noted.")
  await server.stop()
  return { box, file }
}

describe.runIf(process.platform === "linux")("a disk that fills up", () => {
  it("refuses what needs the store, keeps what it had, and recovers without a restart", async () => {
    const { box } = newBox()
    const server = await serve(box)
    const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${server.child.pid}`, `--fsize=${bytes}:`])
    expect(await chat(server, "The first turn")).toContain("Noted.")
    limitFiles("1")
    expect(await chat(server, "The refused turn")).toContain("Free some space")
    expect(await post(server, initialize())).toEqual({ status: 503, text: expect.stringContaining("Free some space") })
    limitFiles("unlimited")
    expect(await chat(server, "The last turn")).toContain("Noted.")
    expect((await server.stop()).code).toBe(0)
    expect((await transcript(box)).match(/The \w+ turn/g)?.slice(-2)).toEqual(["The first turn", "The last turn"])
  })
})

describe.runIf(process.platform !== "win32")("a read-only store", () => {
  it("stops the command at its start, and is left as it was", async () => {
    const { box, file } = await used()
    const before = Fs.readFileSync(file)
    // File modes do not bind root, so there the command changes its user when it first looks at the file.
    const preload = box.write(
      "unprivileged.cjs",
      `const fs = require("node:fs"), { accessSync } = fs
       new (require(${JSON.stringify(join(root, "node_modules/better-sqlite3"))}))(":memory:").close()
       fs.accessSync = (path, mode) => {
         if (String(path).endsWith(".db") && process.getuid() === 0) process.setuid(65534)
         return accessSync(path, mode)
       }`
    )
    for (const folder of [dirname(box.home), box.home]) Fs.chmodSync(folder, 0o755)
    Fs.chmodSync(file, 0o444)
    const { code, stderr } = await run(box, ["serve"], {
      env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` }
    })
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringContaining("Make the file and its folder writable")
    })
    expect(Fs.readFileSync(file).equals(before)).toBe(true)
    Fs.chmodSync(file, 0o600)
    expect(await transcript(box)).toContain("The first turn")
  })
})

describe("a damaged database", () => {
  it("stops the command at its start, and is left as it was", async () => {
    const { box, file } = await used()
    const damaged = Fs.readFileSync(file).fill(0xab, 4096)
    Fs.writeFileSync(file, damaged)
    const { code, stderr } = await run(box, ["serve"])
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("Restore a backup") })
    expect(Fs.readFileSync(file).equals(damaged)).toBe(true)
  })

  it("fails only the calls that reach the damage, and a mended page brings all back", async () => {
    const { box, file } = await used()
    const database = new Driver(file)
    const page = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'conversation_turns'").pluck().get()
    database.close()
    const [start, end] = [(Number(page) - 1) * 4096, Number(page) * 4096]
    const sound = Fs.readFileSync(file)
    Fs.writeFileSync(file, Buffer.from(sound).fill(0xab, start, end))
    const server = await serve(box)
    expect(await chat(server, "The refused turn")).toContain("Restore a backup")
    expect((await post(server, initialize())).status).toBe(200)
    expect((await server.stop()).code).toBe(0)
    const mended = Fs.readFileSync(file)
    sound.copy(mended, start, start, end)
    Fs.writeFileSync(file, mended)
    expect(await transcript(box)).toContain("The first turn")
  })
})
