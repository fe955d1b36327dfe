// The floor: node:http and JSON, with no protocol and no checks.
import { createServer } from "node:http"

createServer((request, response) => {
  const chunks = []
  request.on("data", (chunk) => chunks.push(chunk))
  request.on("end", () => {
    const { id, params } = JSON.parse(Buffer.concat(chunks).toString())
    const result = { content: [{ type: "text", text: params?.arguments?.message }] }
    const body = JSON.stringify({ jsonrpc: "2.0", id, result })
    const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(body) }
    response.writeHead(200, { ...headers, "mcp-session-id": "none" }).end(body)
  })
}).listen(Number(process.argv[2]), "127.0.0.1")
