// The echo server on the official SDK 2.6: HTTP, or stdio without a port.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server"
import { z } from "zod"

const inputSchema = z.object({ message: z.string() })

const makeServer = () => {
  const server = new McpServer({ name: "echo", version: "1" })
  server.registerTool("echo", { inputSchema }, ({ message }) => ({ content: [{ type: "text", text: message }] }))
  return server
}

if (process.argv[2] === undefined) {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio")
  serveStdio(makeServer)
} else {
  const { createServer } = await import("node:http")
  const { toNodeHandler } = await import("@modelcontextprotocol/node")
  createServer(toNodeHandler(createMcpHandler(makeServer))).listen(Number(process.argv[2]), "127.0.0.1")
}
