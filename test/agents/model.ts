/** A scripted model on loopback, which speaks the API of each agent and keeps what the agent showed it. */
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"

export interface ToolCall {
  readonly name: string
  /** Source code, for Codex's one tool. */
  readonly input: object | string
}

/** Yields the model's calls one by one, and is given what the agent sends back for each, as JSON. */
export type Script = Generator<ToolCall, void, string>

export interface Model {
  readonly url: string
  /** The tools that were offered in each turn, as the API has them. */
  readonly offered: ReadonlyArray<ReadonlyArray<Item>>
  close(): void
}

type Item = Readonly<Record<string, unknown>>
type Body = Readonly<Record<string, ReadonlyArray<Item> | undefined>>

export interface Api {
  readonly path: RegExp
  readonly tools: (body: Body) => ReadonlyArray<Item>
  readonly history: (body: Body) => ReadonlyArray<Item> | undefined
  /** The events of a streamed reply that makes the call, or that ends the run. */
  readonly reply: (id: string, call: ToolCall | undefined) => ReadonlyArray<Item | "[DONE]">
}

const LAST_WORDS = "Finished."

export const anthropic: Api = {
  path: /\/messages(\?|$)/,
  tools: (body) => body.tools ?? [],
  history: (body) => body.messages,
  reply: (id, call) => {
    const usage = { input_tokens: 10, output_tokens: 10 }
    const block = call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" }
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: LAST_WORDS }
    return [
      { type: "message_start", message: { id: `m${id}`, type: "message", role: "assistant", content: [], usage } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" }
    ]
  }
}

const codexItem = (call_id: string, { input, name }: ToolCall): Item =>
  typeof input === "string"
    ? { type: "custom_tool_call", call_id, namespace: "functions", name, input }
    : { type: "function_call", call_id, name, arguments: JSON.stringify(input) }

export const responses: Api = {
  path: /\/responses$/,
  tools: (body) => [body, ...(body.input ?? [])].flatMap(({ tools }) => (tools ?? []) as ReadonlyArray<Item>),
  history: (body) => body.input,
  reply: (id, call) => {
    const item = call
      ? codexItem(id, call)
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: LAST_WORDS }] }
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } }
    ]
  }
}

const gemini: Api = {
  path: /:streamGenerateContent/,
  tools: (body) => (body.tools ?? []).flatMap((group) => (group.functionDeclarations ?? []) as ReadonlyArray<Item>),
  history: (body) => body.contents,
  reply: (id, call) => {
    const part = call ? { functionCall: { id, name: call.name, args: call.input } } : { text: LAST_WORDS }
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]
  }
}

const chatCompletions: Api = {
  path: /\/chat\/completions$/,
  tools: (body) => (body.tools ?? []).map((tool) => tool.function as Item),
  history: (body) => body.messages,
  reply: (id, call) => {
    const used = call && { name: call.name, arguments: JSON.stringify(call.input) }
    const delta = used ? { tool_calls: [{ index: 0, id, type: "function", function: used }] } : { content: LAST_WORDS }
    const choice = { index: 0, delta: { role: "assistant", ...delta }, finish_reason: used ? "tool_calls" : "stop" }
    return [{ id, choices: [choice] }, "[DONE]"]
  }
}

const isModels = ({ role, type }: Item): boolean =>
  role === "assistant" || role === "model" || type === "custom_tool_call"

/** What follows the model's last message, without the agent's own reminders and its marks for the provider's cache. */
const newsIn = (history: ReadonlyArray<Item>): string =>
  JSON.stringify(
    history.slice(history.findLastIndex(isModels) + 1).filter(({ role }) => role !== "system"),
    (key, value) => (key === "cache_control" ? undefined : value)
  )

export const framed = (event: Item | "[DONE]"): string => {
  if (event === "[DONE]") return "data: [DONE]\n\n"
  return `${event.type === undefined ? "" : `event: ${event.type}\n`}data: ${JSON.stringify(event)}\n\n`
}

export const playModel = async (script: Script): Promise<Model> => {
  const offered: Array<ReadonlyArray<Item>> = []
  let turns = 0
  const server = createServer(async (request, response) => {
    const api = [anthropic, responses, gemini, chatCompletions].find(({ path }) => path.test(request.url ?? ""))
    if (api === undefined || request.method !== "POST") return response.writeHead(404).end("{}")
    const body = (await json(request)) as Body
    const history = api.history(body) ?? []
    // A request without tools is a side errand, such as naming the session.
    const isTurn = api.tools(body).length > 0
    if (isTurn) offered.push(api.tools(body))
    const call = isTurn ? script.next(newsIn(history)).value : undefined
    const events = api.reply(`call_${++turns}`, call || undefined)
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(framed).join(""))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    offered,
    close: () => server.close().closeAllConnections()
  }
}
