import type { JsonObject } from "@signalbox/shared/Json"
import type { Entry } from "../../src/TapeRecorder.js"

export const said = (text: string) => ({ content: [{ type: "text", text }] })

export const entry = (fields: Partial<Entry>): Entry => ({
  id: crypto.randomUUID(),
  parent: undefined,
  kind: "call",
  frame: 1,
  at: 0,
  durationMs: 1,
  direction: "client-to-server",
  principal: "local",
  session: undefined,
  transport: "memory",
  client: undefined,
  origin: "client",
  method: "tools/call",
  server: undefined,
  tool: undefined,
  readOnly: false,
  params: {},
  modifiedParams: undefined,
  originalAnswer: undefined,
  outcome: "ok",
  decisions: [],
  ...fields
})

export const call = (tool: string, args: JsonObject, result: JsonObject, more: Partial<Entry> = {}): Entry =>
  entry({ tool, params: { name: tool, arguments: args }, result, ...more })
