/** A server that is played by the test, message by message. */
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Client from "../../src/Client.js"
import type { Channel, ClientTransport, Outgoing, Receiver } from "../../src/ClientTransport.js"

export interface Sent {
  readonly id: number
  readonly method: string
  readonly params: JsonObject & { readonly _meta?: JsonObject }
  readonly result?: JsonObject
  readonly error?: JsonObject
  readonly headers?: Outgoing["headers"]
}

export type Respond = (message: Sent, server: Scripted) => void

export const capabilities = { logging: {}, tools: {}, resources: { subscribe: true } }

export const greeting = { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "old", version: "1" } }

export const legacy: Record<string, Respond> = {
  "server/discover": ({ id }, server) => server.fail(id, -32601),
  initialize: ({ id }, server) => server.answer(id, greeting),
  "logging/setLevel": ({ id }, server) => server.answer(id, {}),
  "resources/subscribe": ({ id }, server) => server.answer(id, {}),
  "resources/unsubscribe": ({ id }, server) => server.answer(id, {})
}

export const modern: Record<string, Respond> = {
  "server/discover": ({ id }, server) => server.answer(id, { supportedVersions: ["2026-07-28"], capabilities })
}

export class Scripted implements ClientTransport {
  readonly label = "db"
  readonly sent: Array<Sent> = []
  opened = 0
  receiver!: Receiver

  constructor(
    public script: Record<string, Respond>,
    private readonly channel: Partial<Channel> = {}
  ) {}

  open(receiver: Receiver): Effect.Effect<Channel> {
    const send = ({ text, headers }: Outgoing) => {
      const message: Sent = { params: {}, headers, ...JSON.parse(text) }
      this.sent.push(message)
      queueMicrotask(() => this.script[message.method]?.(message, this))
    }
    return Effect.sync(() => {
      this.opened++
      this.receiver = receiver
      return { transport: "stdio", send, ...this.channel }
    })
  }

  say(message: JsonObject, during?: number): void {
    this.receiver.message(JSON.stringify({ jsonrpc: "2.0", ...message }), during)
  }
  answer(id: number, result: JsonObject): void {
    this.say({ id, result })
  }
  fail(id: number, code: number, data?: unknown): void {
    this.say({ id, error: { code, message: "No", data } })
  }
  all(method: string): ReadonlyArray<Sent> {
    return this.sent.filter((message) => message.method === method)
  }
  /** Waits for the nth message with this method. */
  got(method: string, nth = 1): Effect.Effect<Sent> {
    return until(() => this.all(method)[nth - 1])
  }
}

export const until = <A>(probe: () => A | undefined | false): Effect.Effect<A> =>
  Effect.gen(function* () {
    for (let turn = 0; turn < 2000; turn++) {
      const found = probe()
      if (found) return found
      yield* Effect.promise(() => new Promise(setImmediate))
    }
    return yield* Effect.dieMessage(`Gave up waiting for ${probe}`)
  })

export const connected = (script: Record<string, Respond>, options?: Client.Options, channel?: Partial<Channel>) => {
  const server = new Scripted(script, channel)
  return Effect.map(Client.connect(server, options), (client) => ({ server, client }))
}

export const collect = <A>() => {
  const items: Array<A> = []
  return { items, take: (item: A) => Effect.sync(() => void items.push(item)) }
}

export const call = { method: "tools/call", params: { name: "work" } }
