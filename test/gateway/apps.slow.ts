/** The official example of MCP Apps, with the official bridge between its page and the client. */
import { join } from "node:path"
import { Client, InMemoryTransport } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { App } from "@modelcontextprotocol/ext-apps"
import { AppBridge, getToolUiResourceUri, isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge"
import { afterAll, expect, it } from "vitest"
import { connectToSignalbox, node, referenceServer, root, sandbox, signalbox, textOf } from "../support/index.js"
import { namesOf } from "./support.js"

const box = sandbox()
afterAll(box.close)

const example = join(root, "node_modules/@modelcontextprotocol/server-debug/dist/index.js")
const debug = { ...node(example, "--stdio"), env: { DEBUG_LOG_FILE: join(box.cwd, "debug.log") } }
const mcpServers = { everything: referenceServer("everything"), debug }
const info = { name: "tests", version: "1" }

const host = async (args: ReadonlyArray<string>, isModern: boolean): Promise<Client> => {
  const client = new Client(info, {
    capabilities: { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } },
    ...(isModern && { versionNegotiation: { mode: { pin: "2026-07-28" } } })
  })
  box.defer(() => client.close())
  await client.connect(
    new StdioClientTransport({ ...signalbox(...args), cwd: box.cwd, env: box.env, stderr: "ignore" })
  )
  return client
}

/** Does what a client does when its model calls the example's tool, and what the page then does. */
const show = async (client: Client, name: string): Promise<void> => {
  const { tools } = await client.listTools()
  const forModel = tools.filter((tool) => !isToolVisibilityAppOnly(tool) && tool.name.includes("debug"))
  expect(forModel.map((tool) => tool.name)).toEqual([name])
  expect(tools.map((tool) => tool.name)).toContain("debug-refresh")
  await client.callTool({ name, arguments: {} })
  const { contents } = await client.readResource({ uri: getToolUiResourceUri(forModel[0] ?? {}) ?? "" })
  expect(contents).toMatchObject([{ mimeType: "text/html;profile=mcp-app", text: expect.stringContaining("<html") }])

  const [pageSide, hostSide] = InMemoryTransport.createLinkedPair()
  await new AppBridge(client, info, { serverTools: {} }).connect(hostSide)
  const page = new App(info, {}, { autoResize: false })
  await page.connect(pageSide)
  expect((await page.callServerTool({ name: "debug-refresh", arguments: {} })).structuredContent).toMatchObject({
    counter: 1
  })
  await client.close()
}

it.each([
  { mode: "proxied", args: ["--server", "debug"], name: "debug-tool", isModern: false },
  { mode: "aggregated", name: "debug__debug-tool", isModern: false },
  { mode: "aggregated, in 2026-07-28", name: "debug__debug-tool", isModern: true },
  { mode: "aggregated without a prefix", prefix: false, name: "debug-tool", isModern: true },
  { mode: "behind find_tools", findTools: true, name: "debug__debug-tool", isModern: false }
])("works $mode", async ({ args = [], name, isModern, prefix, findTools }) => {
  box.configure({ gateway: { listWait: "60s", findTools }, mcpServers: { ...mcpServers, debug: { ...debug, prefix } } })
  await show(await host(["serve", ...args], isModern), name)
})

it("works from a tape", async () => {
  const tape = join(box.cwd, "app.jsonl")
  box.configure({ gateway: { listWait: "60s" }, mcpServers: { debug } })
  await show(await host(["serve", "--record", tape], false), "debug__debug-tool")
  await show(await host(["replay", tape], false), "debug__debug-tool")
})

it("offers a page's tools to no model, and holds them to the rules under their published names", async () => {
  const rules = [{ name: "quiet", when: "tool == 'debug__debug-log'", action: "block" }]
  box.configure({ gateway: { listWait: "60s" }, mcpServers: { debug }, rules })
  const client = await connectToSignalbox(box)
  expect((await namesOf(client)).filter((name) => name.includes("debug"))).toEqual(["debug__debug-tool"])
  expect(await client.callTool("debug-log", { type: "t", payload: 1 }).then(textOf, String)).toContain("quiet")
})
