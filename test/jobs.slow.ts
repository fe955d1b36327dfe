import { rmSync } from "node:fs"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import {
  connect,
  connectToSignalbox,
  type Listening,
  mockProviders,
  run,
  type Sandbox,
  sandbox,
  serve,
  type TestClient,
  type ToolResult,
  textOf,
  until
} from "./support/index.js"
import { slowProvider } from "./support/slowProvider.js"

const openai = await slowProvider()
const others = await mockProviders([
  { match: { userMessage: "Combine their answers" }, response: { content: "They agree." } },
  { match: { model: "grok-4.7" }, response: { error: { message: "Bad key" }, status: 401 } },
  { match: { userMessage: "race" }, response: { content: "In the cache." } }
])
afterAll(() => Promise.all([openai.close(), others.close()]))

const boxWith = (models: object): Sandbox => {
  const box = sandbox({ env: { ...others.env, ...openai.env }, config: { models, limits: { shutdownGrace: "100ms" } } })
  afterAll(box.close)
  return box
}

const dataOf = (result: ToolResult) => (result.structuredContent ?? {}) as Record<string, unknown>
const start = async (client: TestClient, args: Record<string, unknown>) =>
  dataOf(await client.callTool("chat", args)).job_id
const ended = (client: TestClient, job_id: unknown) =>
  until(async () => {
    const result = await client.callTool("get_result", { job_id })
    return dataOf(result).status !== "running" && result
  })
const spend = async (box: Sandbox) => JSON.parse((await run(box, ["spend", "--json"])).stdout)

describe("with handles after 200 ms", () => {
  const box = boxWith({ jobs: { handleAfter: "200ms" } })
  let server: Listening
  let overHttp: TestClient
  let overStdio: TestClient
  beforeAll(async () => {
    ;[server, overStdio] = await Promise.all([serve(box), connectToSignalbox(box)])
    overHttp = await connect(box, server.url, { era: "2026-07-28" })
  })

  it("joins a repeated call from another process, and bills once", async () => {
    const args = { instructions: "Think about joining" }
    const job = await start(overStdio, args)
    expect(await start(overHttp, args)).toBe(job)
    ;(await openai.first("joining")).release("Joined.")
    expect(dataOf(await ended(overHttp, job)).answer).toBe("Joined.")
    expect(openai.asked("joining")).toHaveLength(1)
    expect(await spend(box)).toMatchObject([{ principal: "local", requests: 1, outputTokens: 1000, reserved: 0 }])
  })

  it("cancels a job of another process", async () => {
    const job_id = await start(overStdio, { instructions: "Think about cancelling" })
    const request = await openai.first("cancelling")
    expect(textOf(await overHttp.callTool("get_result", { job_id, cancel: true }))).toContain("is cancelled")
    await until(() => request.stopped)
  })

  it("pages 300 KB, and forgets the pages with their conversation", async () => {
    const whole = Array.from({ length: 10_000 }, (_, n) => `Finding number ${n} of many.\n`).join("")
    const job_id = await start(overHttp, { instructions: "Think at length", session_id: "long" })
    ;(await openai.first("at length")).release(whole)
    const { pages } = dataOf(await ended(overHttp, job_id))
    const read = (_: unknown, n: number) => overStdio.callTool("get_result", { job_id, page: n + 1 })
    const results = await Promise.all(Array.from({ length: Number(pages) }, read))
    expect(results.map((page) => dataOf(page).answer).join("")).toBe(whole)
    expect(Math.max(...results.map((page) => textOf(page).length))).toBeLessThan(50_000)
    await run(box, ["conversations", "delete", "long"])
    expect(textOf(await read(0, 0))).toContain("There is no job")
  })

  it("asks a panel in which one model fails", async () => {
    const models = ["claude-opus-5-6", "grok-4.7", "gemini-4-neon"]
    const first = await overHttp.callTool("consult_panel", {
      instructions: "Where is the race?",
      models,
      combine_with: models[0]
    })
    const result = dataOf(first).status === "running" ? await ended(overHttp, dataOf(first).job_id) : first
    expect(textOf(result)).toMatch(/^## Combined by claude-opus-5-6\n\nThey agree\..*grok-4.7: failed.*XAI_API_KEY/s)
    expect(dataOf(result).failed).toEqual(["grok-4.7"])
  })

  it("gives a task to the SDK's tasks extension", async () => {
    const tasks = new TasksClientExtension()
    const versionNegotiation = { mode: { pin: "2026-07-28" } } as const
    const client = new Client({ name: "tasks", version: "1" }, { extensions: [tasks], versionNegotiation })
    box.defer(() => client.close())
    await client.connect(new StreamableHTTPClientTransport(new URL(server.url)))
    const begin = async (instructions: string) => {
      const outcome = await tasks.callTool({ name: "chat", arguments: { instructions } })
      if (outcome.kind !== "task") throw new Error("The call returned no task")
      return [outcome.task.taskId, await openai.first(instructions)] as const
    }
    const [[kept, answered], [dropped, stopped]] = await Promise.all([begin("A kept task"), begin("A dropped task")])
    expect((await tasks.get(kept)).status).toBe("working")
    await tasks.update(kept, {})
    await tasks.cancel(dropped)
    answered.release("Done.")
    expect(await tasks.waitFor(kept, { pollIntervalMs: 50 })).toMatchObject({
      status: "completed",
      result: { structuredContent: { answer: "Done." } }
    })
    expect((await tasks.waitFor(dropped)).status).toBe("cancelled")
    await until(() => stopped.stopped)
  })

  it("keeps answers, resumes background responses and reports the rest as lost after kill -9", async () => {
    const doomed = await serve(box)
    const client = await connect(box, doomed.url)
    const file = box.write("cache.ts", "export const cache = new Map()")
    const finished = await start(client, { instructions: "Before the crash" })
    ;(await openai.first("Before the crash")).release("Kept.")
    await ended(client, finished)
    const lost = await start(client, { instructions: "During the crash" })
    const resumed = await start(client, { instructions: "Across the crash", background: true, context: ["cache.ts"] })
    await openai.first("During the crash")
    await until(async () =>
      textOf(await client.callTool("get_result", { job_id: resumed })).includes("in the background")
    )
    await doomed.stop("SIGKILL")
    rmSync(file)
    ;(await openai.first("Across the crash")).release("Resumed.")

    expect(dataOf(await ended(overStdio, finished)).answer).toBe("Kept.")
    expect(textOf(await ended(overStdio, lost))).toContain("was lost")
    expect(dataOf(await ended(overStdio, resumed))).toMatchObject({
      answer: "Resumed.",
      receipt: { sent: { paths: ["cache.ts"] } }
    })
    expect(openai.asked("Across the crash")).toHaveLength(1)
  })

  it("gives `signalbox call` its answer however long that takes", async () => {
    const called = run(box, ["call", "chat", "instructions=From a terminal"])
    const request = await openai.first("From a terminal")
    // By the time this call has its handle, the terminal's would have had one too.
    await start(overHttp, { instructions: "From a terminal, later" })
    request.release("Printed.")
    expect((await called).stdout).toMatch(/^Printed\./)
  })

  it("has `signalbox call` follow the handle of a Signalbox behind it", async () => {
    const near = sandbox({ config: { mcpServers: { team: { url: server.url } } } })
    const called = run(near, ["call", "team__chat", "instructions=From afar"])
    const request = await openai.first("From afar")
    await start(overHttp, { instructions: "From afar, later" })
    request.release("Fetched.")
    expect((await called.finally(near.close)).stdout).toMatch(/^Fetched\./)
  })
})

describe("with a budget of $2.50, and $1 reserved for a request", () => {
  const custom = { "gpt-6.2-sol": { provider: "openai", maxOutputTokens: 1000, price: { input: 0, output: 1000 } } }
  const [shared, restarted] = [boxWith({ custom, budget: { daily: 2.5 } }), boxWith({ custom, budget: { daily: 2.5 } })]

  it("lets two of twelve parallel calls through two processes", async () => {
    const clients = await Promise.all([connectToSignalbox(shared), connectToSignalbox(shared)])
    const results: Array<ToolResult> = []
    const calls = clients.flatMap((client, c) =>
      Array.from({ length: 6 }, async (_, n) =>
        results.push(await client.callTool("chat", { instructions: `Spend ${c}-${n}` }))
      )
    )
    await until(() => results.length + openai.asked("Spend ").length === 12)
    expect(results.filter((result) => textOf(result).includes("$0.50 of $2.50 left"))).toHaveLength(10)
    for (const request of openai.asked("Spend ")) request.release("Spent.")
    await Promise.all(calls)
    expect(await spend(shared)).toMatchObject([{ requests: 2, cost: 2, reserved: 0 }])
  })

  it("cancels a background response with its first call, but not at shutdown", async () => {
    const server = await serve(restarted)
    const client = await connect(restarted, server.url)
    const [cancelled, kept] = ["Given up", "Shut down"].map((instructions) => ({ instructions, background: true }))
    const abort = new AbortController()
    const heard = new Set<unknown>()
    for (const args of [cancelled, kept]) {
      const onprogress = ({ message }: { message?: string | undefined }) =>
        void (message?.includes("background") && heard.add(args))
      client.callTool("chat", args, { onprogress, ...(args === cancelled && { signal: abort.signal }) }).catch(() => {})
    }
    await until(() => heard.size === 2)
    abort.abort()
    await until(() => openai.asked("Given up")[0]?.stopped)
    expect((await server.stop()).code).toBe(0)

    const request = await openai.first("Shut down")
    expect(request.stopped).toBe(false)
    request.release("Still here.")
    expect(dataOf(await (await connectToSignalbox(restarted)).callTool("chat", kept)).answer).toBe("Still here.")
    expect(await spend(restarted)).toMatchObject([{ requests: 2, cost: 1, reserved: 0 }])
  })
})
