// Clients that misbehave on request. Each has `send(call, request, manner)`, `leave()` and `vanish()`.
import { once } from "node:events"
import { Agent, request as httpRequest } from "node:http"
import { createInterface } from "node:readline"
import { setTimeout as sleep } from "node:timers/promises"
import { createParser } from "eventsource-parser"
import { WebSocket } from "ws"
import { baseHeaders, encode, greeting, modernHeaders, modernMeta } from "../support/clients.mjs"

const stallMillis = 150

const paramsOf = (call, { name, args, steps }, isModern) => ({
  name,
  arguments: args,
  _meta: isModern || steps ? { ...(isModern && modernMeta), progressToken: steps && call.id } : undefined
})

const greetingOf = (asks) => encode(0, "initialize", { ...greeting, capabilities: asks ? { elicitation: {} } : {} })
const initialized = encode(undefined, "notifications/initialized")
const cancellation = ({ id }) => encode(undefined, "notifications/cancelled", { requestId: id })
const acceptance = ({ id }) =>
  JSON.stringify({ jsonrpc: "2.0", id, result: { action: "accept", content: { name: "Ada" } } })

class Client {
  calls = new Map()
  isGone = false

  constructor(tally, isModern) {
    this.tally = tally
    this.isModern = isModern
  }

  hear(message) {
    if (this.isGone) return
    if (message.method === "elicitation/create") this.tell(acceptance(message))
    else this.tally.hear(this.calls, message)
  }

  send(call, request, manner) {
    this.calls.set(call.id, call)
    this.dispatch(call, encode(call.id, request.method, paramsOf(call, request, this.isModern)), manner, request)
  }

  /** The answer may still come, once. */
  cancel(call) {
    this.tell(cancellation(call))
    this.tally.end(call, "cancelled")
  }

  vanish() {
    this.isGone = true
    this.cut()
    for (const call of this.calls.values()) this.tally.end(call, "client vanished")
  }
}

class DuplexClient extends Client {
  /** `line` has `write`, `pause`, `resume`, `end` and `cut`. */
  constructor(tally, isModern, line) {
    super(tally, isModern)
    this.line = line
  }

  receive(text) {
    const message = JSON.parse(text)
    if (message.id === 0) this.greeted(message)
    else this.hear(message)
  }

  async greet(asks) {
    if (this.isModern) return this
    this.tell(greetingOf(asks))
    const { error } = await new Promise((resolve) => {
      this.greeted = resolve
    })
    if (error !== undefined) throw new Error(`initialize failed: ${error.message}`)
    this.tell(initialized)
    return this
  }

  tell(text) {
    this.line.write(text)
  }

  dispatch(call, text, manner) {
    this.tell(text)
    if (manner === "cancel") setTimeout(() => this.cancel(call), call.id % 8)
    if (manner !== "slow") return
    this.line.pause()
    setTimeout(() => this.line.resume(), stallMillis)
  }

  cut() {
    this.line.cut()
  }

  async leave() {
    this.isGone = true
    await this.line.end()
  }
}

export const overWebSocket = async (tally, port, { isModern, asks }) => {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/mcp`, "mcp")
  await once(socket, "open")
  const client = new DuplexClient(tally, isModern, {
    write: (text) => socket.send(text),
    pause: () => socket.pause(),
    resume: () => socket.resume(),
    end: () => socket.close(),
    cut: () => socket.terminate()
  })
  socket.on("message", (data) => client.receive(data.toString())).on("error", () => {})
  socket.on("close", (code) => client.isGone || tally.fault(`A WebSocket was closed with ${code}`))
  return client.greet(asks)
}

/** `server` is a process of the command, which ends with its client. */
export const overStdio = (tally, { child, stop }, { isModern }) => {
  const client = new DuplexClient(tally, isModern, {
    write: (text) => child.stdin.write(`${text}\n`),
    pause: () => child.stdout.pause(),
    resume: () => child.stdout.resume(),
    end: () => once(child.stdin.end() && child, "exit"),
    cut: () => {
      child.stdout.destroy()
      child.stdin.destroy()
    }
  })
  createInterface({ input: child.stdout }).on("line", (line) => client.isGone || client.receive(line))
  child.on("exit", (code) => (client.isGone && code === 0) || tally.fault(`A stdio server exited with ${code}`))
  return Object.assign(client, { stop }).greet(false)
}

class HttpClient extends Client {
  agent = new Agent({ keepAlive: true })
  session = {}

  constructor(tally, isModern, port) {
    super(tally, isModern)
    this.port = port
  }

  /** Resolves with the response when it is over, however it ended. `onEvent` may call `drop`. */
  exchange({ method = "POST", headers, body, isSlow, onStart, onMessage = (each) => this.hear(each), onEvent }) {
    return new Promise((resolve) => {
      const { agent, port } = this
      const all = { ...baseHeaders, ...this.session, ...headers }
      const outgoing = httpRequest({ agent, port, host: "127.0.0.1", path: "/mcp", method, headers: all })
      let isDropped = false
      const drop = () => {
        isDropped = true
        outgoing.destroy()
      }
      const take = (event) => {
        if (isDropped) return
        if (event.data !== "") onMessage(JSON.parse(event.data))
        onEvent?.(event, drop)
      }
      outgoing.on("error", (error) => resolve({ error })).end(body)
      outgoing.on("response", async (response) => {
        response.on("error", () => {}).on("close", () => resolve(response))
        if (isSlow) await sleep(stallMillis)
        response.setEncoding("utf8")
        if (response.headers["content-type"] === "text/event-stream") {
          response.on("data", createParser({ onEvent: take }).feed)
        } else {
          let data = ""
          response.on("data", (text) => (data += text)).on("end", () => take({ data }))
        }
      })
      onStart?.(drop)
    })
  }

  async greet(asks, listens) {
    const ignore = () => {}
    if (this.isModern) {
      const params = { notifications: { toolsListChanged: true }, _meta: modernMeta }
      const listen = { headers: modernHeaders("subscriptions/listen"), body: encode(0, "subscriptions/listen", params) }
      if (listens) this.exchange({ ...listen, onMessage: ignore })
      return this
    }
    const { headers, error } = await this.exchange({ body: greetingOf(asks), onMessage: ignore })
    if (headers?.["mcp-session-id"] === undefined) throw new Error(`No session was opened. ${error ?? ""}`)
    this.session = { "mcp-session-id": headers["mcp-session-id"], "mcp-protocol-version": greeting.protocolVersion }
    await this.tell(initialized)
    if (listens) this.exchange({ method: "GET", onMessage: ignore })
    return this
  }

  tell(body) {
    return this.isGone ? undefined : this.exchange({ body, onMessage: () => {} })
  }

  async dispatch(call, body, manner, { method, name }) {
    let lastEventId
    const cancel = (drop) => {
      if (!this.isModern) return this.cancel(call)
      this.tally.end(call, "cancelled")
      drop()
    }
    const dropAfterOne = ({ id }, drop) => {
      lastEventId = id
      if (id !== undefined && call.outcome === undefined) drop()
    }
    const over = await this.exchange({
      headers: this.isModern ? modernHeaders(method, name) : undefined,
      body,
      isSlow: manner === "slow",
      onStart: (drop) => manner === "cancel" && setTimeout(() => call.outcome ?? cancel(drop), call.id % 8),
      onEvent: manner === "resume" ? dropAfterOne : undefined
    })
    if (lastEventId !== undefined && call.outcome === undefined) await this.resume(call, lastEventId)
    if (call.outcome === undefined) this.tally.fail(call, `ended without an answer: ${over.error ?? over.statusCode}`)
  }

  resume(call, lastEventId) {
    this.tally.note("streams resumed")
    // A refusal of the GET names no request.
    const onMessage = (message) => this.hear(message.id === null ? { ...message, id: call.id } : message)
    return this.exchange({ method: "GET", headers: { "last-event-id": lastEventId }, onMessage })
  }

  cut() {
    this.agent.destroy()
  }

  async leave() {
    this.isGone = true
    if (!this.isModern) await this.exchange({ method: "DELETE", onMessage: () => {} })
    this.cut()
  }
}

export const overHttp = (tally, port, { isModern, asks, listens }) =>
  new HttpClient(tally, isModern, port).greet(asks, listens)
