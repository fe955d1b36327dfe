import { once } from "node:events"
import { createServer } from "node:http"
import { text as readText } from "node:stream/consumers"

export const model = "mock/tiny"

/** Speaks OpenAI's chat completions, and answers with the last token in the request: to a review, as a finding. */
export const startProvider = async (lab) => {
  const server = createServer(async (request, response) => {
    const body = await readText(request).catch(() => "")
    if (request.method === "GET") {
      const models = JSON.stringify({ data: [{ id: "tiny" }] })
      return response.writeHead(request.url === "/v1/models" ? 200 : 404).end(models)
    }
    const finding = body.includes("<change-") ? "## [high] a.ts:2 " : ""
    const content = `${finding}answer to ${body.match(/token\d+x/g)?.at(-1)}`
    const chunk = JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason: "stop" }] })
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${chunk}\n\ndata: [DONE]\n\n`)
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  lab.defer(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/v1`
}
