// A server with next to no cost of its own, on stdio or on --port.
// `echo` answers with its message, and `read` with the result in a file.
// `offer` adds the tools that it is given to the list. With --quiet, the server announces no such change.
import { readFileSync } from "node:fs"
import { createServer } from "node:http"
import { createInterface } from "node:readline"
import { text as readText } from "node:stream/consumers"
import { parseArgs } from "node:util"

const { values } = parseArgs({ options: { quiet: { type: "boolean" }, port: { type: "string" } } })
const listChanged = !values.quiet
const ownTools = ["echo", "read", "offer"].map((name) => ({ name, inputSchema: { type: "object" } }))
let list = JSON.stringify({ tools: ownTools })
let last = { file: undefined, bytes: undefined }

const tools = {
  echo: ({ message }) => JSON.stringify({ content: [{ type: "text", text: message }] }),
  read: ({ file }) => {
    if (file !== last.file) last = { file, bytes: readFileSync(file) }
    return last.bytes
  },
  offer: ({ offered }) => {
    list = JSON.stringify({ tools: [...ownTools, ...offered] })
    if (listChanged) process.stdout.write('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n')
    return '{"content":[]}'
  }
}

const serverInfo = { name: "large", version: "1" }
const methods = {
  initialize: () =>
    JSON.stringify({ protocolVersion: "2025-11-25", capabilities: { tools: { listChanged } }, serverInfo }),
  "tools/list": () => list,
  "tools/call": (params) => tools[params.name](params.arguments)
}

/** The parts of the answer to a message. A notification has none. */
const answerTo = (text) => {
  const { id, method, params } = JSON.parse(text)
  if (id === undefined) return []
  const result = methods[method]?.(params)
  const answer = result === undefined ? ['"error":{"code":-32601,"message":"No such method"}'] : ['"result":', result]
  return [`{"jsonrpc":"2.0","id":${JSON.stringify(id)},`, ...answer, "}\n"]
}

const writeAll = (output, parts) => {
  output.cork()
  for (const part of parts) output.write(part)
  output.uncork()
}

if (values.port === undefined) {
  createInterface({ input: process.stdin }).on("line", (line) => writeAll(process.stdout, answerTo(line)))
} else {
  createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end()
    const parts = answerTo(await readText(request))
    writeAll(response.writeHead(parts.length === 0 ? 202 : 200, { "content-type": "application/json" }), parts)
    response.end()
  }).listen(Number(values.port), "127.0.0.1")
}
