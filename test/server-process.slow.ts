/** The examples as processes: how they take bad bytes, and how they stop. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, describe, expect, it } from "vitest"
import { example, listen, root, sandbox, start } from "./support/index.js"

const box = sandbox()
afterAll(box.close)

const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {}
}
const call = (id: number, name: string, args = {}) =>
  JSON.stringify({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name, arguments: args, _meta: { ..._meta, progressToken: 1 } }
  })
const linesOf = (stdout: string) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))

it("keeps the echo server within 25 lines", () => {
  expect(readFileSync(join(root, "examples/echo-server.ts"), "utf8").split("\n").length).toBeLessThanOrEqual(25)
})

describe("on stdio", () => {
  it("takes text byte by byte, blank lines, CRLF, rubbish and a line past the limit", async () => {
    const server = start(box, example("echo-server"))
    for (const byte of Buffer.from(`\r\n${call(1, "echo", { message: "日本語🙂" })}\r\n\n`)) {
      await new Promise((resolve) => server.child.stdin.write(Buffer.of(byte), resolve))
    }
    server.child.stdin.write(`not json\n${"x".repeat(33 * 1024 * 1024)}\n`)
    server.child.stdin.end(call(2, "echo", { message: "still here" }))
    const { code, stdout } = await server.ended
    expect(linesOf(stdout).map(({ result, error }) => result?.content[0].text ?? error.code)).toEqual([
      "日本語🙂",
      -32700,
      -32600,
      "still here"
    ])
    expect(code).toBe(0)
  })

  it.each(["SIGTERM", "SIGINT", "closed stdin"] as const)("finishes its call and exits on %s", async (cause) => {
    const server = start(box, example("conformance-server"))
    server.child.stdin.write(`${call(1, "test_tool_with_progress")}\n`)
    await new Promise((resolve) => server.child.stdout.once("data", resolve))
    if (cause === "closed stdin") server.child.stdin.end()
    else server.child.kill(cause)
    const { code, stdout } = await server.ended
    expect(linesOf(stdout).at(-1)).toMatchObject({ id: 1, result: { content: [{ text: "Done" }] } })
    expect(code).toBe(0)
  })
})

describe("on HTTP", () => {
  const post = (url: string, name: string, body: BodyInit) =>
    fetch(url, {
      method: "POST",
      body,
      duplex: "half",
      headers: {
        "content-type": "application/json",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": name
      }
    } as RequestInit)

  it("refuses a body past the limit, declared or not, and goes on", async () => {
    const { url } = await listen(box, example("echo-server", "0"))
    const huge = new Blob([new Uint8Array(33 * 1024 * 1024)])
    expect((await post(url, "echo", huge)).status).toBe(413)
    expect((await post(url, "echo", huge.stream())).status).toBe(413)
    expect((await fetch(new URL("/elsewhere", url))).status).toBe(404)
    expect(await (await post(url, "echo", call(1, "echo", { message: "still here" }))).text()).toContain("still here")
  })

  it("finishes its call and exits on SIGTERM", async () => {
    const server = await listen(box, example("conformance-server", "0"))
    const response = await post(server.url, "test_tool_with_progress", call(1, "test_tool_with_progress"))
    server.child.kill("SIGTERM")
    expect(await response.text()).toContain('"text":"Done"')
    expect((await server.ended).code).toBe(0)
  })

  it("says so when its port is taken", async () => {
    const { url } = await listen(box, example("echo-server", "0"))
    const { code, stderr } = await start(box, example("echo-server", new URL(url).port)).ended
    expect([code, stderr]).toEqual([1, expect.stringContaining("the port is in use")])
  })
})
