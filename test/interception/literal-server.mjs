// A server that never parses a number: it takes ids and arguments from the text of a request, and sends them back.
import { createInterface } from "node:readline"

const record = { name: "Ada", ssn: "078-05-1120", salary: 91000 }
const closed = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false
})
const string = { type: "string" }
const fields = { name: string, ssn: { type: "string", pattern: "^[\\d-]+$" }, salary: { type: "number" } }
const text = (words) => [{ type: "text", text: words }]
const prose = "Ada (078-05-1120) earns 91000."

const results = {
  json: [closed(fields, ["name"]), { content: text(JSON.stringify(record)), structuredContent: record }],
  prose: [closed(fields), { content: text(prose), structuredContent: record }],
  wrapped: [closed({ content: string }), { content: text(prose), structuredContent: { content: prose } }],
  free: [undefined, { content: text(prose), structuredContent: record }]
}

const tools = [
  {
    name: "echo",
    inputSchema: { type: "object", properties: { row: { type: "integer" }, price: { type: "number" } } }
  },
  ...Object.entries(results).map(([name, [outputSchema]]) => ({ name, inputSchema: { type: "object" }, outputSchema }))
]

/** The text of the object that follows `"arguments":`. The tests put no braces in strings. */
const argumentsIn = (line) => {
  const start = line.indexOf('"arguments":') + '"arguments":'.length
  let end = start
  for (let depth = 0; end === start || depth > 0; end++) depth += { "{": 1, "}": -1 }[line[end]] ?? 0
  return line.slice(start, end)
}

const answer = ({ method, params }, line) => {
  if (method === "initialize") {
    const serverInfo = { name: "literal", version: "1" }
    return JSON.stringify({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo })
  }
  if (method === "tools/list") return JSON.stringify({ tools })
  if (method !== "tools/call") return undefined
  if (params.name !== "echo") return JSON.stringify(results[params.name][1])
  const got = argumentsIn(line)
  return `{"content":${JSON.stringify(text(got))},"structuredContent":{"got":${got}}}`
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line)
  if (message.id === undefined) continue
  const result = answer(message, line)
  const outcome = result === undefined ? '"error":{"code":-32601,"message":"No"}' : `"result":${result}`
  console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},${outcome}}`)
}
