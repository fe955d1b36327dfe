/** What clients share, and what is left when they and we have gone. */
import { afterEach, beforeEach, describe, expect, it } from "vitest"
import {
  connect,
  connectToSignalbox,
  eras,
  type Sandbox,
  sandbox,
  serve,
  signalbox,
  start,
  type TestClient,
  until
} from "../support/index.js"
import { answering, ask, fixture, fronting, heard, isRunning } from "./support.js"

let box: Sandbox
beforeEach(() => {
  box = sandbox()
})
afterEach(() => box.close())

const pair = <A>(make: (name: string) => Promise<A>): Promise<[A, A]> => Promise.all([make("a"), make("b")])

describe.each(eras)("two %s clients, whose ids and progress tokens are the same", (era) => {
  it("share a process, and each get only their own result, progress and logs", async () => {
    const { url } = await serve(box, fronting(fixture))
    const observer = await connect(box, url, { era })
    const calls = pair(async (tag) => {
      const client = await connect(box, url, { era })
      const progress: Array<unknown> = []
      const result = await ask(client, "wait", { tag }, { onprogress: ({ message }) => progress.push(message) })
      return { tag, client, progress, result }
    })
    await until(async () => (await ask(observer, "about")).waiting === 2)
    const { pid } = await ask(observer, "about")
    await observer.callTool("release")
    for (const { tag, client, progress, result } of await calls) {
      expect(result).toEqual({ tag, pid })
      expect(progress).toEqual([tag])
      expect(heard(client, "message").filter((log) => log?.data !== tag)).toEqual([])
    }
    expect(heard(observer, "message")).toEqual([])
  })

  it("are each asked only their own questions, while the other's are open", async () => {
    const { url } = await serve(box, fronting(fixture))
    const asked = new Set<string>()
    const results = await pair(async (tag) => {
      const elicit = async (params: Record<string, unknown>) => {
        asked.add(tag)
        await until(() => asked.size === 2, "the other client to be asked")
        return answering(tag)(params)
      }
      return (await ask(await connect(box, url, { era, elicit }), "ask_twice", { tag })).words
    })
    expect(results).toEqual([
      ["a: a 1", "a: a 2"],
      ["b: b 1", "b: b 2"]
    ])
  })
})

describe("no process is left", () => {
  const wrapped = { command: "sh", args: ["-c", '"$@"; true', "sh", fixture.command, ...fixture.args] }
  const family = async (client: TestClient): Promise<Array<number>> => [
    (await ask(client, "about")).pid,
    (await ask(client, "spawn_child")).pid
  ]
  const gone = (pids: ReadonlyArray<number>) => until(() => !pids.some(isRunning), `${pids} to end`)

  it("after sessions with processes of their own have ended", async () => {
    box.configure({ mcpServers: { one: { ...wrapped, isolate: true, maxInstances: 4 } } })
    const { url } = await serve(box, ["--server", "one"])
    const visit = async () => {
      const client = await connect(box, url)
      const pids = await family(client)
      await (client.sdk.transport as unknown as { terminateSession(): Promise<void> }).terminateSession()
      return pids
    }
    const pids: Array<number> = []
    for (let round = 0; round < 5; round++)
      pids.push(...(await Promise.all([visit(), visit(), visit(), visit()])).flat())
    expect(new Set(pids).size).toBe(40)
    await gone(pids)
  })

  it("after it has been idle, and another starts when needed", async () => {
    box.configure({ mcpServers: { one: { ...wrapped, idleTimeout: "2s" } } })
    const client = await connectToSignalbox(box, { transport: "http", args: ["--server", "one"] })
    await gone(await family(client))
    expect(await ask(client, "echo", { a: 1 })).toEqual({ a: 1 })
  })

  it("when our stdin closes", async () => {
    const client = await connectToSignalbox(box, { args: fronting(wrapped) })
    const pids = await family(client)
    expect(pids.every(isRunning)).toBe(true)
    await client.close()
    await gone(pids)
  })

  it("when our stdin closes while the server has yet to answer", async () => {
    const mute = { command: "sh", args: ["-c", "echo pid $$ >&2; exec sleep 3600"], startupTimeout: "1h" }
    box.configure({ limits: { shutdownGrace: "100ms" }, mcpServers: { mute } })
    const server = start(box, signalbox("serve", "--server", "mute"))
    const params = { protocolVersion: "2025-11-25", capabilities: {} }
    server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`)
    const [, pid] = await server.logged(/pid (\d+)/)
    server.child.stdin.end()
    expect((await server.ended).code).toBe(0)
    await gone([Number(pid)])
  })

  it.each(["SIGTERM", "SIGKILL"] as const)("when we get %s", async (signal) => {
    const server = await serve(box, fronting(wrapped))
    const pids = await family(await connect(box, server.url))
    await server.stop(signal)
    await gone(pids)
  })
})
