// A server on the official SDK. Its `build` reports progress, and ends when the file that it is told of exists.
import { existsSync } from "node:fs"
import { setTimeout } from "node:timers/promises"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import { z } from "zod"

const server = new McpServer({ name: "slow", version: "1.0.0" })

server.registerTool("build", { inputSchema: { until: z.string() } }, async ({ until }, { _meta, sendNotification }) => {
  const params = { progressToken: _meta?.progressToken, progress: 3, total: 10, message: "Linking" }
  if (params.progressToken !== undefined) await sendNotification({ method: "notifications/progress", params })
  while (!existsSync(until)) await setTimeout(50)
  return { content: [{ type: "text", text: "Built it" }] }
})

process.stdin.on("end", () => process.exit())
await server.connect(new StdioServerTransport())
