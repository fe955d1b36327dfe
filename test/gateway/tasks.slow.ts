/** The tasks extension, between the official client and the official server. */
import { fileURLToPath } from "node:url"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks"
import { afterAll, expect, it } from "vitest"
import { connect, connectToSignalbox, node, referenceServer, sandbox, serve, textOf, until } from "../support/index.js"
import { answering, fronting } from "./support.js"

const jobs = node(fileURLToPath(new URL("fixtures/task-server.mjs", import.meta.url)))
const box = sandbox({ config: { gateway: { listWait: "60s" }, mcpServers: { jobs } } })
afterAll(box.close)

it.each([
  { how: "proxied", args: ["--server", "jobs"], name: "greet" },
  { how: "aggregated", args: [], name: "jobs__greet" }
])("passes through when the server is $how, and is not offered to a session", async ({ args, name }) => {
  const { url } = await serve(box, args)
  const tasks = new TasksClientExtension()
  const client = new Client(
    { name: "tests", version: "1" },
    {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: { mode: { pin: "2026-07-28" } },
      extensions: [tasks]
    }
  )
  box.defer(() => client.close())
  await client.connect(new StreamableHTTPClientTransport(new URL(url)))
  const start = async () => {
    const outcome = await tasks.callTool({ name })
    if (outcome.kind !== "task") throw new Error(`No task: ${JSON.stringify(outcome.result)}`)
    await until(async () => (await tasks.get(outcome.task.taskId)).status === "input_required")
    return outcome.task.taskId
  }
  const [answered, cancelled] = [await start(), await start()]
  await tasks.update(answered, { who: { action: "accept", content: { word: "Ada" } } })
  await tasks.cancel(cancelled)
  expect(await tasks.waitFor(answered)).toMatchObject({
    taskId: answered,
    result: { content: [{ text: "Hello, Ada" }] }
  })
  expect(await tasks.waitFor(cancelled)).toMatchObject({ status: "cancelled" })
  await expect(tasks.get("nothing")).rejects.toMatchObject({ code: -32602 })
  expect(JSON.stringify((await connect(box, url)).sdk.getServerCapabilities())).not.toContain("tasks")
})

it("is awaited for a client with a handshake", async () => {
  const client = await connectToSignalbox(box, { elicit: answering("Ada") })
  expect(textOf(await client.callTool("jobs__greet"))).toBe("Hello, Ada: Who?")
})

it.each([
  { era: "handshake", args: fronting(referenceServer("everything")), name: "simulate-research-query" },
  { era: "2026-07-28", args: [], name: "all__simulate-research-query" }
] as const)("a tool that requires a task of 2025-11-25 works as $name in $era", async ({ era, args, name }) => {
  const own = sandbox({ config: { gateway: { listWait: "60s" }, mcpServers: { all: referenceServer("everything") } } })
  box.defer(own.close)
  const elicit = () => ({ action: "accept" as const, content: { interpretation: "snake" } })
  const client = await connectToSignalbox(own, { era, args, elicit })
  await client.listTools()
  const steps: Array<string | undefined> = []
  const onprogress = ({ message }: { message?: string | undefined }) => steps.push(message)
  const result = await client.callTool(name, { topic: "python", ambiguous: true }, { onprogress })
  expect(textOf(result)).toContain("Research Report: python (snake)")
  expect(steps).not.toEqual([])
})
