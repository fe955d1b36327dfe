/** What the tests of a shared server have in common. Everything is on loopback. */
import { once } from "node:events"
import { createServer, type IncomingHttpHeaders, type RequestListener, request } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import { toNodeHandler } from "@modelcontextprotocol/node"
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server"
import { WebSocket } from "ws"
import { type Env, run, type Sandbox, until } from "../support/index.js"

export const bearer = (token: string): Env => ({ authorization: `Bearer ${token}` })

export const createToken = async (box: Sandbox, ...args: ReadonlyArray<string>): Promise<string> => {
  const { code, stdout, stderr } = await run(box, ["tokens", "create", ...args])
  if (code !== 0) throw new Error(stderr)
  return stdout.trim()
}

export const listenOn = async (box: Sandbox, handle?: RequestListener) => {
  const listener = createServer(handle).listen(0, "127.0.0.1")
  await once(listener, "listening")
  const close = () => void listener.close().closeAllConnections()
  box.defer(close)
  const { port } = listener.address() as AddressInfo
  return { listener, port, origin: `http://127.0.0.1:${port}`, close }
}

export interface Answer {
  readonly status: number
  readonly headers: IncomingHttpHeaders
  /** What has arrived so far. */
  body(): string
  isOpen(): boolean
  readonly ended: Promise<string>
}

export interface Sending {
  readonly method?: string
  readonly headers?: Env
  readonly body?: object
}

/** Returns when the headers arrive. Unlike `fetch`, it can set Host. */
export const open = (url: string | URL, { method, headers, body }: Sending = {}): Promise<Answer> =>
  new Promise((resolve, reject) => {
    const usual = { accept: "application/json, text/event-stream", ...(body && { "content-type": "application/json" }) }
    const options = { method: method ?? (body ? "POST" : "GET"), headers: { ...usual, ...headers }, agent: false }
    request(url, options, (response) => {
      let [received, isOpen] = ["", true]
      response.setEncoding("utf8").on("error", () => {})
      response.on("data", (chunk) => {
        received += chunk
      })
      const ended = new Promise<string>((done) =>
        response.on("close", () => {
          isOpen = false
          done(received)
        })
      )
      const status = response.statusCode ?? 0
      resolve({ status, headers: response.headers, body: () => received, isOpen: () => isOpen, ended })
    })
      .on("error", reject)
      .end(body && JSON.stringify(body))
  })

export const send = async (url: string | URL, sending?: Sending) => {
  const { status, headers, ended } = await open(url, sending)
  return { status, headers, body: await ended }
}

export const rpc = (method: string, params: object = {}, id: number | null = 1) => ({
  jsonrpc: "2.0",
  ...(id !== null && { id }),
  method,
  params
})

/** A request of revision 2026-07-28. */
export const modern = (headers: Env, method: string, params: Record<string, unknown> = {}, tasks = false): Sending => {
  const name = params.name ?? params.taskId
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {
      elicitation: { form: {} },
      extensions: tasks ? { "io.modelcontextprotocol/tasks": {} } : {}
    }
  }
  const mirrored = { "mcp-protocol-version": "2026-07-28", "mcp-method": method }
  return {
    headers: { ...headers, ...mirrored, ...(typeof name === "string" && { "mcp-name": name }) },
    body: rpc(method, { ...params, _meta })
  }
}

/** The last message of a response, whether that is JSON or an event stream. */
export const messageOf = (body: string) => JSON.parse([...body.matchAll(/^data: (\{.*)$/gm)].at(-1)?.[1] ?? body)

export const initialize = rpc("initialize", {
  protocolVersion: "2025-11-25",
  capabilities: { elicitation: {} },
  clientInfo: { name: "tests", version: "1" }
})

/** Opens a session, and returns its header. */
export const openSession = async (url: string, headers: Env): Promise<Env> => {
  const id = (await send(url, { headers, body: initialize })).headers["mcp-session-id"]
  const session = { "mcp-session-id": String(id) }
  await send(url, { headers: { ...headers, ...session }, body: rpc("notifications/initialized", {}, null) })
  return session
}

/** The open socket, or the status that refused it. */
export const upgrade = (url: string, headers: Env): Promise<WebSocket | number | undefined> =>
  new Promise((resolve) => {
    const socket = new WebSocket(url.replace("http", "ws"), "mcp", { headers })
    socket.on("error", () => {}).on("open", () => resolve(socket))
    socket.on("unexpected-response", (_, response) => resolve(response.resume().statusCode))
  })

export const closed = (socket: Awaited<ReturnType<typeof upgrade>>) =>
  until(() => socket instanceof WebSocket && socket.readyState === WebSocket.CLOSED, "the WebSocket to close")

export interface Received {
  readonly headers: IncomingHttpHeaders
  readonly body: { readonly method?: string; readonly params?: { readonly _meta?: Record<string, unknown> } }
}

/** An upstream on the official SDK that keeps what it is sent. Its tool `wait` answers on `release`. */
export const witness = async (box: Sandbox) => {
  const received: Array<Received> = []
  const waiting: Array<() => void> = []
  const said = (words: string, isError = false) => ({ content: [{ type: "text" as const, text: words }], isError })
  const mcp = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer({ name: "witness", version: "1" })
      server.registerTool("hello", {}, () => said("Hello"))
      server.registerTool("fail", {}, () => said("A private reason", true))
      server.registerTool("wait", {}, () => new Promise((done) => waiting.push(() => done(said("Waited")))))
      return server
    })
  )
  const { origin } = await listenOn(box, async (incoming, response) => {
    const body = JSON.parse((await text(incoming)) || "{}")
    received.push({ headers: incoming.headers, body })
    await mcp(incoming, response, body)
  })
  const release = () => {
    for (const answer of waiting.splice(0)) answer()
  }
  return { url: `${origin}/mcp`, received, waiting, release }
}
