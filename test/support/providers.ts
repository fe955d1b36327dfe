/** aimock on loopback, standing in for every provider. */
import { once } from "node:events"
import { createServer, type IncomingHttpHeaders, request } from "node:http"
import type { AddressInfo } from "node:net"
import { buffer } from "node:stream/consumers"
import { type FixtureFileEntry, LLMock } from "@copilotkit/aimock"
import type { Env } from "./sandbox.js"

export interface Sent {
  readonly method: string
  readonly path: string
  readonly headers: IncomingHttpHeaders
  /** The JSON as it was sent. aimock's own journal holds a translation of it. */
  readonly body: unknown
  /** Whether the caller hung up before the reply was complete. */
  aborted: boolean
}

export interface Providers {
  readonly mock: LLMock
  readonly url: string
  readonly requests: ReadonlyArray<Sent>
  /** A key and a base URL for each provider. */
  readonly envOf: Readonly<Record<"openai" | "google" | "xai" | "anthropic", Env>>
  /** Those of all providers. */
  readonly env: Env
  close(): Promise<void>
}

const parse = (bytes: Buffer): unknown => {
  try {
    return JSON.parse(bytes.toString())
  } catch {
    return bytes.toString()
  }
}

export const recordingProxy = (target: string, requests: Array<Sent>) =>
  createServer(async (incoming, reply) => {
    const { method = "GET", url: path = "/", headers } = incoming
    const bytes = await buffer(incoming).catch(() => Buffer.alloc(0))
    const sent: Sent = { method, path, headers, body: parse(bytes), aborted: false }
    requests.push(sent)
    const outgoing = request(`${target}${path}`, { method, headers }, (response) => {
      reply.writeHead(response.statusCode ?? 502, response.headers)
      response.on("error", () => reply.destroy()).pipe(reply)
    })
    reply.on("close", () => {
      sent.aborted = !reply.writableFinished
      outgoing.destroy()
    })
    outgoing.on("error", () => reply.destroy()).end(bytes)
  })

export const mockProviders = async (fixtures: Array<FixtureFileEntry> = []): Promise<Providers> => {
  const mock = new LLMock({ host: "127.0.0.1", port: 0, strict: true }).addFixturesFromJSON(fixtures)
  const requests: Array<Sent> = []
  const proxy = recordingProxy(await mock.start(), requests).listen(0, "127.0.0.1")
  await once(proxy, "listening")
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`
  const envOf = {
    openai: { OPENAI_API_KEY: "test-openai-key", OPENAI_BASE_URL: `${url}/v1` },
    google: { GEMINI_API_KEY: "test-gemini-key", GOOGLE_GEMINI_BASE_URL: url },
    xai: { XAI_API_KEY: "test-xai-key", XAI_BASE_URL: `${url}/v1` },
    anthropic: { ANTHROPIC_API_KEY: "test-anthropic-key", ANTHROPIC_BASE_URL: url }
  }
  const close = () => {
    proxy.close().closeAllConnections()
    return mock.stop()
  }
  return { mock, url, requests, envOf, env: Object.assign({}, ...Object.values(envOf)), close }
}
