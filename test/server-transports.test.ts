/** The official clients against the conformance example, on what the conformance suite leaves out. */
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js"
import { SSEClientTransport as SseV1 } from "@modelcontextprotocol/sdk/client/sse.js"
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js"
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js"
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest"
import { WebSocket } from "ws"
import { connect, eras, example, listen, pairings, sandbox, start, textOf } from "./support/index.js"
import { schemaRevisions, specOf } from "./support/spec.js"

const box = sandbox()
afterAll(box.close)

let url: URL
beforeAll(async () => {
  url = new URL((await listen(box, example("conformance-server", "0"))).url)
})

const info = { name: "test", version: "1" }
const answer = { action: "accept" as const, content: { name: "Ada", color: "red" } }

it.each(pairings)("asks a $era client twice in one call over $transport", async ({ era, transport }) => {
  const server = transport === "http" ? url.href : example("conformance-server")
  const client = await connect(box, server, { era, elicit: () => answer })
  expect(textOf(await client.callTool("test_input_required_result_multi_round"))).toMatch(/Ada.*red/)
})

it("lets the 1.32 client resume a stream that the tool closed", async () => {
  expect(textOf(await (await connect(box, url.href)).callTool("test_reconnection"))).toBe("Reconnected")
})

it.each([
  ["WebSocket", () => new WebSocketClientTransport(new URL(url.href.replace("http", "ws")))],
  ["HTTP+SSE at /mcp", () => new SseV1(url)],
  ["HTTP+SSE at /sse", () => new SseV1(new URL("/sse", url))]
])("serves the 1.32 client over %s", async (_, transport) => {
  vi.stubGlobal("WebSocket", WebSocket)
  const client = new ClientV1(info, { capabilities: { elicitation: {} } })
  client.setRequestHandler(ElicitRequestSchema, () => answer)
  box.defer(() => client.close())
  await client.connect(transport())
  const progress: Array<number> = []
  await client.callTool({ name: "test_tool_with_progress" }, undefined, {
    onprogress: (each) => progress.push(each.progress)
  })
  expect(progress).toEqual([0, 50, 100])
  expect(JSON.stringify(await client.callTool({ name: "test_input_required_result_elicitation" }))).toContain("Ada")
})

const transports = {
  stdio: () => new StdioClientTransport({ ...example("conformance-server"), env: { ...box.env } } as never),
  http: () => new StreamableHTTPClientTransport(url),
  sse: () => new SSEClientTransport(url)
}

const requests = [
  ["tools/list", {}, "ListToolsResult"],
  ["tools/call", { name: "test_multiple_content_types" }, "CallToolResult"],
  ["tools/call", { name: "test_audio_content" }, "CallToolResult"],
  ["tools/call", { name: "test_error_handling" }, "CallToolResult"],
  ["prompts/list", {}, "ListPromptsResult"],
  ["prompts/get", { name: "test_prompt_with_image" }, "GetPromptResult"],
  ["resources/list", {}, "ListResourcesResult"],
  ["resources/templates/list", {}, "ListResourceTemplatesResult"],
  ["resources/read", { uri: "test://static-binary" }, "ReadResourceResult"],
  [
    "completion/complete",
    { ref: { type: "ref/prompt", name: "test_prompt_with_arguments" }, argument: { name: "arg1", value: "p" } },
    "CompleteResult"
  ]
] as const

describe.each(["stdio", "http"] as const)("the 2.6 client over %s", (transport) => {
  it.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])("works when held to %s", async (revision) => {
    const client = new Client(info, { supportedProtocolVersions: [revision] })
    box.defer(() => client.close())
    await client.connect(transports[transport === "http" && revision === "2024-11-05" ? "sse" : transport]())
    expect(client.getNegotiatedProtocolVersion()).toBe(revision)
    for (const [method, params] of requests) await client.request({ method, params })
    expect((await client.callTool({ name: "test_simple_text" })).content).toHaveLength(1)
  })
})

it.each(schemaRevisions)("sends only what the JSON Schema of %s allows", async (revision) => {
  const faultsIn = specOf(revision)
  const isModern = revision === "2026-07-28"
  const socket = new WebSocket(url.href.replace("http", "ws"), "mcp")
  await new Promise((resolve) => socket.once("open", resolve))
  const faults: Array<string> = []
  let notifications = 0
  const send = (method: string, params: object, resultName: string) =>
    new Promise<void>((resolve) => {
      const _meta = isModern && {
        "io.modelcontextprotocol/protocolVersion": revision,
        "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
        "io.modelcontextprotocol/logLevel": "debug"
      }
      socket.removeAllListeners("message").on("message", (data) => {
        const message = JSON.parse(String(data))
        faults.push(...faultsIn("JSONRPCMessage", message))
        if ("method" in message) notifications++
        faults.push(
          ...("method" in message ? faultsIn("ServerNotification", message) : faultsIn(resultName, message.result))
        )
        if ("id" in message) resolve()
      })
      socket.send(
        JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: { ..._meta, progressToken: 1 } } })
      )
    })
  if (isModern) {
    await send("server/discover", {}, "DiscoverResult")
    await send("tools/call", { name: "test_input_required_result_elicitation" }, "InputRequiredResult")
  } else await send("initialize", { protocolVersion: revision, capabilities: {}, clientInfo: info }, "InitializeResult")
  for (const [method, params, resultName] of requests) await send(method, params, resultName)
  for (const name of ["test_tool_with_progress", "test_tool_with_logging"])
    await send("tools/call", { name }, "CallToolResult")
  socket.close()
  expect(faults).toEqual([])
  expect(notifications).toBe(6)
  expect(faultsIn("CallToolResult", { content: "text" })).not.toEqual([])
})

describe("the examples", () => {
  it.each(eras)("notes-server asks a %s client before it replaces a note", async (era) => {
    const elicit = () => ({ action: "accept" as const, content: { sure: false } })
    const client = await connect(box, example("notes-server"), { era, elicit })
    const save = async (text: string) => (await client.callTool("save_note", { name: "a", text })).structuredContent
    expect([await save("first"), await save("second")]).toEqual([{ saved: true }, { saved: false }])
    expect(await client.request("resources/read", { uri: "notes://a" })).toMatchObject({
      contents: [{ text: "first" }]
    })
  })

  it("own-router serves MCP beside a page", async () => {
    const [, address = ""] = await start(box, example("own-router", "0")).logged(/(http:\S+\/mcp)/)
    expect(textOf(await (await connect(box, address)).callTool("now"))).toMatch(/^\d{4}-/)
    expect(await (await fetch(new URL("/", address))).text()).toBe("A page of your own")
  })
})
