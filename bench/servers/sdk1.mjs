// The echo server on the official SDK 1.32: HTTP with sessions and JSON replies, or stdio without a port.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"
import { z } from "zod"

const makeServer = () => {
  const server = new McpServer({ name: "echo", version: "1" })
  server.registerTool("echo", { inputSchema: { message: z.string() } }, ({ message }) => ({
    content: [{ type: "text", text: message }]
  }))
  return server
}

if (process.argv[2] === undefined) {
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js")
  await makeServer().connect(new StdioServerTransport())
} else {
  const { createServer } = await import("node:http")
  const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js")
  const sessions = new Map()
  const open = async () => {
    const transport = new StreamableHTTPServerTransport({
      enableJsonResponse: true,
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => sessions.set(id, transport)
    })
    await makeServer().connect(transport)
    return transport
  }
  createServer((request, response) => {
    const chunks = []
    request.on("data", (chunk) => chunks.push(chunk))
    // Handing over a parsed body is the SDK's quicker way.
    request.on("end", async () => {
      const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await open())
      await transport.handleRequest(request, response, JSON.parse(Buffer.concat(chunks).toString()))
    })
  }).listen(Number(process.argv[2]), "127.0.0.1")
}
