/** A valid message of each kind, with every optional field that Signalbox reads. The fuzz tests spoil them. */
import type { JsonObject } from "@signalbox/shared/Json"

const clientInfo = { name: "test", version: "1" }
const capabilities = { elicitation: { form: {} }, sampling: {}, roots: {}, extensions: { x: {} } }

export const modernMeta: JsonObject = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": capabilities,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/logLevel": "info",
  progressToken: 1
}

export const greeting: JsonObject = { protocolVersion: "2025-03-26", capabilities, clientInfo }

/** Parameters by method, for a server with a tool `echo`, a prompt `hello` and resources at `note://`. */
export const requests: Readonly<Record<string, JsonObject>> = {
  "tools/call": {
    name: "echo",
    arguments: { message: "hello" },
    task: { ttl: 1 },
    inputResponses: { who: { action: "accept", content: { name: "Ada" } } },
    requestState: undefined,
    _meta: { progressToken: 1, traceparent: "00" }
  },
  "tools/list": { cursor: undefined },
  "prompts/get": { name: "hello", arguments: { name: "Ada" } },
  "prompts/list": { cursor: undefined },
  "resources/read": { uri: "note://a" },
  "resources/list": { cursor: undefined },
  "resources/templates/list": { cursor: undefined },
  "resources/subscribe": { uri: "note://a" },
  "resources/unsubscribe": { uri: "note://a" },
  "completion/complete": {
    ref: { type: "ref/prompt", name: "hello", uri: "note://{name}" },
    argument: { name: "name", value: "A" },
    context: { arguments: { other: "x" } }
  },
  "logging/setLevel": { level: "info" },
  "tasks/get": { taskId: "t" },
  "server/discover": { _meta: {} }
}

export const notifications: Readonly<Record<string, JsonObject>> = {
  "notifications/cancelled": { requestId: 77, reason: "No" },
  "notifications/progress": { progressToken: 1, progress: 1, total: 2, message: "Half" },
  "notifications/message": { level: "info", logger: "db", data: "Hello" },
  "notifications/resources/updated": { uri: "note://a", _meta: { "io.modelcontextprotocol/subscriptionId": 1 } },
  "notifications/roots/list_changed": { _meta: {} }
}

export const form: JsonObject = {
  mode: "form",
  message: "Who?",
  requestedSchema: { type: "object", properties: { name: { type: "string", default: "Ada" } } }
}

const content = [
  { type: "text", text: "Hello" },
  { type: "resource_link", name: "a", uri: "note://a" },
  { type: "audio", mimeType: "audio/wav", data: "AA==" }
]
const inputSchema = { type: "object", properties: { message: { type: "string", "x-mcp-header": "Message" } } }
const tool = { name: "echo", description: "Echoes", inputSchema, outputSchema: { type: "array" }, annotations: {} }

/** Results, each with the method that it answers. */
export const results: ReadonlyArray<readonly [string, JsonObject]> = [
  ["tools/call", { resultType: "complete", content, structuredContent: { a: 1 }, isError: false, _meta: {} }],
  [
    "tools/call",
    {
      resultType: "input_required",
      inputRequests: { who: { method: "elicitation/create", params: form } },
      requestState: "s"
    }
  ],
  ["tools/call", { resultType: "task", taskId: "t", status: "working", ttlMs: 1 }],
  ["tools/list", { tools: [tool], nextCursor: undefined, ttlMs: 0, cacheScope: "public" }],
  ["prompts/get", { messages: [{ role: "user", content: content[1] }] }],
  ["prompts/list", { prompts: [{ name: "hello", arguments: [{ name: "name" }] }] }],
  ["resources/read", { contents: [{ uri: "note://a", text: "A" }] }],
  ["resources/list", { resources: [{ uri: "note://a", name: "a" }] }],
  ["resources/templates/list", { resourceTemplates: [{ uriTemplate: "note://{name}", name: "note" }] }],
  ["completion/complete", { completion: { values: ["Ada"], total: 1 } }]
]
