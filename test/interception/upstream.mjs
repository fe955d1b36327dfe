// A stand-in for a production system, on the official SDK. It appends each call that it runs to the file in argv.
import { appendFileSync } from "node:fs"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import { z } from "zod"

const server = new McpServer({ name: "production", version: "1.0.0" })

const tool = (name, inputSchema, { readOnlyHint = false, before } = {}) =>
  server.registerTool(name, { inputSchema, annotations: { readOnlyHint } }, async (args) => {
    const ran = { tool: name, ...args, ...(await before?.()) }
    appendFileSync(process.argv[2], `${JSON.stringify(ran)}\n`)
    return { content: [{ type: "text", text: `ran ${JSON.stringify(args)}` }] }
  })

const confirm = () =>
  server.server.elicitInput({ message: "Sure?", requestedSchema: { type: "object", properties: {} } })

tool("query", { sql: z.string(), limit: z.number().optional() }, { readOnlyHint: true })
tool("write", { sql: z.string() })
tool("migrate", { sql: z.string() }, { before: async () => ({ answer: (await confirm()).action }) })
tool("send_email", { to: z.string() })

await server.connect(new StdioServerTransport())
