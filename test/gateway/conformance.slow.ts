import { afterEach, expect, it } from "vitest"
import { example, type Sandbox, sandbox, scored, serve, serverConformance } from "../support/index.js"

let box: Sandbox
afterEach(() => box.close())

/**
 * These expect the fixture's own keys, or three questions at once. A handshake has no keys and asks one at a time,
 * so bridge.test.ts checks that pairing with the official clients.
 */
const needKeys = ["basic-elicitation", "request-state", "multiple-input-requests", "multi-round", "non-tool-request"]

it.each([
  { client: "2025-11-25", upstream: "handshake", total: 30, exempt: [] },
  { client: "2025-11-25", upstream: "2026-07-28", total: 30, exempt: [] },
  { client: "2026-07-28", upstream: "2026-07-28", total: 37, exempt: [] },
  { client: "2026-07-28", upstream: "handshake", total: 37, exempt: needKeys }
] as const)(
  "passes the suite for $client in front of a server that speaks $upstream",
  async ({ client, upstream, total, exempt }) => {
    box = sandbox({ config: { mcpServers: { suite: { ...example("conformance-server"), revision: upstream } } } })
    const { url } = await serve(box, ["--server", "suite"])
    // One check gives a client with this capability 600 ms, too little for a busy machine to start a process for it.
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": { name: "conformance-client", version: "1.0.0" },
      "io.modelcontextprotocol/clientCapabilities": { elicitation: {} }
    }
    const started = await fetch(url, {
      method: "POST",
      headers: {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/list"
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list", params: { _meta } })
    })
    expect(await started.text()).toContain("test_simple_text")
    const report = await serverConformance(box, url, client)
    const excused = exempt.map((name) => `input-required-result-${name}`)
    expect(scored("server", client)).toHaveLength(total)
    expect(Object.entries(report.failed).filter(([name]) => !excused.includes(name))).toEqual([])
    expect(report.passed).toHaveLength(total - excused.length)
    // The fixture has no tasks.
    expect(Object.entries(report.unscored.failed).filter(([name]) => !name.startsWith("tasks-"))).toEqual([])
  },
  600_000
)
