// upstream.mjs ERA FOLDER [PORT]: a lean MCP server that starts quickly, since it is killed often.
// It leaves its pid in FOLDER, so that a process which outlives its gateway is noticed.
import { writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { text as readText } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import { recordsResult } from "./records.mjs"

const [era, folder, port] = process.argv.slice(2)
const isModern = era === "modern"
const serverInfo = { name: "upstream", version: "1" }
const capabilities = { tools: {} }
const said = (text) => ({ content: [{ type: "text", text }] })
const question = {
  method: "elicitation/create",
  params: { message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } }
}

const tools = {
  pid: () => said(String(process.pid)),
  echo: ({ arguments: { message } }) => said(message),
  records: ({ arguments: args }) => recordsResult(args),
  fail: ({ arguments: { message } }) => ({ ...said(message), isError: true }),
  steps: async ({ arguments: { message, count, millis, padding = 0 }, _meta }, send) => {
    for (let progress = 1; progress <= count; progress++) {
      const params = { progressToken: _meta?.progressToken, progress, message: "p".repeat(padding) }
      if (params.progressToken !== undefined) send({ method: "notifications/progress", params })
      await sleep(millis)
    }
    return said(message)
  },
  ask: ({ arguments: { message }, inputResponses }) =>
    inputResponses?.who?.action === "accept"
      ? said(message)
      : { resultType: "input_required", inputRequests: { who: question } }
}

const cacheable = isModern ? { ttlMs: 60_000, cacheScope: "public" } : {}
const methods = {
  ...(isModern
    ? { "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities, serverInfo, ...cacheable }) }
    : { initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo }), ping: () => ({}) }),
  "tools/list": () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
    ...cacheable
  }),
  "tools/call": (params, send) => tools[params.name]?.(params, send) ?? { ...said("Unknown tool"), isError: true }
}

const serve = async (text, write) => {
  const { id, method, params } = JSON.parse(text)
  const send = (message) => write(JSON.stringify({ jsonrpc: "2.0", ...message }))
  if (id === undefined || method === undefined) return
  if (!(method in methods)) return send({ id, error: { code: -32601, message: "Method not found" } })
  send({ id, result: { ...(isModern && { resultType: "complete" }), ...(await methods[method](params, send)) } })
}

if (port === undefined) {
  writeFileSync(join(folder, String(process.pid)), "")
  process.stdout.on("error", () => process.exit())
  createInterface({ input: process.stdin })
    .on("line", (line) => serve(line, (text) => process.stdout.write(`${text}\n`)))
    .on("close", () => process.exit())
} else {
  createServer(async (request, response) => {
    const body = await readText(request).catch(() => "{}")
    response.writeHead(200, { "content-type": "text/event-stream" })
    await serve(body, (text) => response.write(`data: ${text}\n\n`))
    response.end()
  }).listen(Number(port), "127.0.0.1")
}
