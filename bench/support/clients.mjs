// Lean clients, so that the load generator is not what gets measured. Every reply is checked.
import { Agent, request } from "node:http"
import { createInterface } from "node:readline"
import { leanPoster } from "./leanHttp.mjs"

export const clientInfo = { name: "bench", version: "1" }
export const greeting = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }
export const modernMeta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {}
}

export const encode = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params })

export const baseHeaders = { "content-type": "application/json", accept: "application/json, text/event-stream" }

export const modernHeaders = (method, name) => ({
  "mcp-protocol-version": "2026-07-28",
  "mcp-method": method,
  ...(name && { "mcp-name": name })
})

/** The messages of a reply, whether it is JSON or an event stream. */
export const messagesIn = (body) =>
  body.startsWith("{")
    ? [JSON.parse(body)]
    : [...body.matchAll(/^data: (\{.*)\n/gm)].map(([, json]) => JSON.parse(json))

const check = (reply, id, message) => {
  if (reply?.id !== id || reply.result?.content?.[0]?.text !== message) {
    throw new Error(`Wrong reply to call ${id}: ${JSON.stringify(reply)?.slice(0, 500)}`)
  }
}

export const httpPoster = (lab, port) => {
  const agent = new Agent({ keepAlive: true })
  lab.defer(() => agent.destroy())
  return (headers, body) =>
    new Promise((resolve, reject) => {
      const options = { agent, port, host: "127.0.0.1", path: "/mcp", method: "POST" }
      const outgoing = request({ ...options, headers: { ...baseHeaders, ...headers } }, (response) => {
        const chunks = []
        response.on("data", (chunk) => chunks.push(chunk)).on("error", reject)
        response.on("end", () =>
          resolve({ status: response.statusCode, headers: response.headers, body: Buffer.concat(chunks).toString() })
        )
      })
      outgoing.on("error", reject).end(body)
    })
}

/** Shakes hands, and returns the headers of the session. */
export const openSession = async (post) => {
  const { headers, body } = await post({}, encode(0, "initialize", greeting))
  if (headers["mcp-session-id"] === undefined) throw new Error(`No session was opened: ${body}`)
  const session = { "mcp-session-id": headers["mcp-session-id"], "mcp-protocol-version": greeting.protocolVersion }
  await post(session, encode(undefined, "notifications/initialized"))
  return session
}

/** Returns a function that makes one call. With no sessions it speaks revision 2026-07-28. Several servers take turns. */
export const httpCaller = async (lab, servers, { sessions = 1, tool = "echo", message = "hello", headers } = {}) => {
  const posters = [servers].flat().map(({ port }) => leanPoster(lab, port, { ...baseHeaders, ...headers }))
  let posts = 0
  const post = (...request) => posters[posts++ % posters.length](...request)
  const all = sessions === 0 ? [modernHeaders("tools/call", tool)] : []
  while (all.length < sessions) all.push(await openSession(post))
  let calls = 0
  return async () => {
    const id = ++calls
    const params = {
      name: tool,
      arguments: { message: `${id} ${message}` },
      _meta: sessions === 0 ? modernMeta : undefined
    }
    const { body } = await post(all[id % all.length], encode(id, "tools/call", params))
    check(messagesIn(body).at(-1), id, params.arguments.message)
  }
}

/** Returns a function that sends one request. Whoever reads the replies gives each to its entry in `waiting`. */
export const shakeHands = async (child, waiting) => {
  let requests = 0
  const send = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++requests, resolve)
      child.stdin.write(`${encode(requests, method, params)}\n`)
    })
  await send("initialize", greeting)
  child.stdin.write(`${encode(undefined, "notifications/initialized")}\n`)
  return send
}

/** Shakes hands on stdio, and returns a function that sends one request. */
export const stdioRequester = ({ child }) => {
  const waiting = new Map()
  createInterface({ input: child.stdout }).on("line", (line) => {
    const reply = JSON.parse(line)
    waiting.get(reply.id)?.(reply)
    waiting.delete(reply.id)
  })
  return shakeHands(child, waiting)
}

/** With `lists`, it asks for the tools first, as an agent does. */
export const stdioCaller = async (server, { lists = false } = {}) => {
  const send = await stdioRequester(server)
  if (lists && !((await send("tools/list")).result?.tools.length > 0)) throw new Error("No tools were listed")
  let calls = 0
  return async () => {
    const message = `${++calls} hello`
    const reply = await send("tools/call", { name: "echo", arguments: { message } })
    check(reply, reply.id, message)
  }
}
