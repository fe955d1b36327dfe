import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import { afterAll, expect, it } from "vitest"
import { connectToSignalbox, run, sandbox, textOf } from "./support/index.js"

/** A priced router that never reports usage, on the same server as a stand-in for OpenAI. */
const posts: Array<{ readonly path: string; readonly body: string }> = []
const listed = { id: "openai/gpt-6.2-sol", context_length: 1e6, pricing: { prompt: "0.000002", completion: "0.00001" } }
const provider = createServer(async (request, response) => {
  if (request.method === "GET") return response.end(JSON.stringify({ data: [listed] }))
  const body = await text(request)
  if (!body.includes("Why")) return response.writeHead(404).end()
  posts.push({ path: request.url ?? "", body })
  const chunk = { choices: [{ index: 0, delta: { content: "Noted." }, finish_reason: "stop" }] }
  return response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\n`)
}).listen(0, "127.0.0.1")
await once(provider, "listening")
const url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`

const box = sandbox({
  env: { OPENAI_API_KEY: "test-openai-key", OPENAI_BASE_URL: `${url}/openai/v1` },
  config: {
    models: { maxInputTokens: 5000, endpoints: { openrouter: { url: `${url}/router/v1`, local: false } } },
    rules: [{ name: "hashes", method: "*", action: "redact", patterns: ["[0-9a-f]{32}"] }]
  }
})
afterAll(async () => {
  await box.close()
  provider.close().closeAllConnections()
})

it("packs a router's conversation to the configured size, keeps it there, and books an estimate", async () => {
  for (let n = 0; n < 50; n++) box.write(`src/f${n}.ts`, "export const value = compute(a)\n".repeat(60))
  const client = await connectToSignalbox(box)
  const model = /^(\S+) \(openrouter\)/m.exec(textOf(await client.callTool("list_models", {})))?.[1]

  const first = await client.callTool("chat", { model, instructions: "Why?", context: ["src"], session_id: "s" })
  expect(textOf(first)).toMatch(/booked as an estimate.*filled to 5,000 tokens/s)
  await client.callTool("chat", { instructions: "Why not?", session_id: "s" })

  expect(posts.map(({ path }) => path)).toEqual(Array(2).fill("/router/v1/chat/completions"))
  expect(posts[0]?.body).toContain("compute(a)")
  expect(posts[0]?.body.length).toBeLessThan(5000 * 5)
  const [total] = JSON.parse((await run(box, ["spend", "--json"])).stdout)
  expect(total).toMatchObject({ requests: 2, estimated: 2 })
  expect(total.cost).toBeGreaterThan(0.005)
})
