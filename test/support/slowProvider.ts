/** OpenAI's Responses API on loopback. It holds each answer until the test releases it. */
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text as bodyOf } from "node:stream/consumers"
import { until } from "./process.js"

export interface Run {
  readonly body: string
  /** Whether the caller hung up, or cancelled a background response. */
  stopped: boolean
  release(text: string): void
}

const completed = (id: string, text: string) => ({
  id,
  status: "completed",
  output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }],
  usage: { input_tokens: 100, output_tokens: 1000 }
})

export const slowProvider = async () => {
  const runs: Array<Run> = []
  const answers = new Map<string, object>()
  const server = createServer(async (request, reply) => {
    const body = await bodyOf(request)
    const json = (value: object) =>
      reply.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value))
    const [, known, cancel] = /resp_(\d+)(\/cancel)?$/.exec(request.url ?? "") ?? []
    const id = `resp_${known ?? runs.length}`
    if (cancel) Object.assign(runs[Number(known)] ?? {}, { stopped: true })
    if (known === undefined && JSON.parse(body).background !== true) {
      const event = (text: string) => JSON.stringify({ type: "response.completed", response: completed(id, text) })
      const run: Run = { body, stopped: false, release: (text) => reply.end(`data: ${event(text)}\n\n`) }
      runs.push(run)
      reply.on("close", () => Object.assign(run, { stopped: !reply.writableFinished }))
      return reply.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders()
    }
    if (known === undefined)
      runs.push({ body, stopped: false, release: (text) => answers.set(id, completed(id, text)) })
    json(answers.get(id) ?? { id, status: "in_progress" })
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  const asked = (question: string) => runs.filter(({ body }) => body.includes(question))
  return {
    env: {
      OPENAI_API_KEY: "test-openai-key",
      OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
    },
    /** The requests that held these words. */
    asked,
    first: (question: string) => until(() => asked(question)[0], `a request with '${question}'`),
    close: () => server.close().closeAllConnections()
  }
}
