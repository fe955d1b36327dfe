// The same tools on each official SDK: sdk-server.mjs 1|2 stdio|http
import { randomUUID } from "node:crypto"
import { createServer } from "node:http"
import { z } from "zod"

const [version, transport] = process.argv.slice(2)
const text = (value) => ({ content: [{ type: "text", text: String(value) }] })
const form = { message: "Name?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } }
let cancelled = 0

const equip = (server, { contextOf, ask, announce }) => {
  const tool = (name, run) =>
    server.registerTool(name, { inputSchema: z.object({ message: z.string().optional() }) }, (args, extra) =>
      run({ ...args, ...contextOf(extra) }, extra)
    )
  const tick = ({ notify, meta }) =>
    notify({ method: "notifications/progress", params: { progressToken: meta.progressToken, progress: 1 } })
  tool("echo", ({ message }) => text(message))
  tool("ask", (_, extra) => ask(extra))
  tool("cancelled", () => text(cancelled))
  tool("announce", async () => text(await announce()))
  tool("chatty", async (context) => {
    await tick(context)
    await context.log("Working")
    return text("done")
  })
  tool("hang", async (context) => {
    context.signal.addEventListener("abort", () => cancelled++)
    await tick(context)
    return new Promise(() => {})
  })
  return server
}

const listen = (handle) => {
  const listener = createServer(handle).listen(0, "127.0.0.1", () =>
    console.error(`http://127.0.0.1:${listener.address().port}/mcp`)
  )
}

const identity = [{ name: `sdk-${version}`, version }, { capabilities: { logging: {} } }]

const first = async () => {
  const load = (name) => import(`@modelcontextprotocol/sdk/server/${name}.js`)
  const { McpServer } = await load("mcp")
  const serve = (over) => {
    const server = new McpServer(...identity)
    return equip(server, {
      contextOf: ({ sendNotification: notify, _meta: meta, signal }) => ({
        notify,
        meta,
        signal,
        log: (data) => notify({ method: "notifications/message", params: { level: "info", data } })
      }),
      ask: async ({ requestId }) =>
        text((await server.server.elicitInput(form, { relatedRequestId: requestId })).content.name),
      announce: () => server.sendToolListChanged()
    }).connect(over)
  }
  if (transport === "stdio") return serve(new (await load("stdio")).StdioServerTransport())
  const [{ SSEServerTransport }, { StreamableHTTPServerTransport }] = await Promise.all(
    ["sse", "streamableHttp"].map(load)
  )
  const sessions = new Map()
  listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1")
    if (pathname === "/messages")
      return sessions.get(searchParams.get("sessionId")).handlePostMessage(request, response)
    if (pathname === "/sse") {
      if (request.method !== "GET") return response.writeHead(404).end()
      const stream = new SSEServerTransport("/messages", response)
      sessions.set(stream.sessionId, stream)
      return serve(stream)
    }
    const known = sessions.get(request.headers["mcp-session-id"])
    if (known) return known.handleRequest(request, response)
    const fresh = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, fresh)
    })
    await serve(fresh)
    await fresh.handleRequest(request, response)
  })
}

const second = async () => {
  const { McpServer, acceptedContent, createMcpHandler, inputRequired } = await import("@modelcontextprotocol/server")
  let handler
  const factory = () => {
    const server = new McpServer(...identity)
    return equip(server, {
      contextOf: ({ mcpReq: { notify, _meta: meta, signal, log } }) => ({
        notify,
        meta,
        signal,
        log: (data) => log("info", data)
      }),
      ask: ({ mcpReq }) => {
        const answer = acceptedContent(mcpReq.inputResponses, "name")
        return answer ? text(answer.name) : inputRequired({ inputRequests: { name: inputRequired.elicit(form) } })
      },
      announce: () => (handler ? handler.notify.toolsChanged() : server.sendToolListChanged())
    })
  }
  if (transport === "stdio") return (await import("@modelcontextprotocol/server/stdio")).serveStdio(factory)
  handler = createMcpHandler(factory)
  listen((await import("@modelcontextprotocol/node")).toNodeHandler(handler))
}

await (version === "1" ? first() : second())
