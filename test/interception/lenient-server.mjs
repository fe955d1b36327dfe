// A server that checks nothing and echoes what it gets. It lists the tools in the JSON file in argv, as it is by then.
import { readFileSync } from "node:fs"
import { Server } from "@modelcontextprotocol/sdk/server/index.js"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js"

const server = new Server({ name: "lenient", version: "1.0.0" }, { capabilities: { tools: {} } })
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: JSON.parse(readFileSync(process.argv[2], "utf8")) }))
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: `ran ${JSON.stringify(params.arguments)}` }]
}))
await server.connect(new StdioServerTransport())
