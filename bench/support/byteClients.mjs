// Clients that give each reply as the chunks in which it came. Reading a large one would hold up the other calls here.
import { Agent, request } from "node:http"
import { baseHeaders, encode, httpPoster, openSession, shakeHands } from "./clients.mjs"

/** Shakes hands on stdio, and returns a function that calls a tool. */
export const stdioBytes = async ({ child }) => {
  const waiting = new Map()
  let chunks = []
  child.stdout.on("data", (chunk) => {
    let rest = chunk
    for (let end = rest.indexOf(0x0a); end !== -1; end = rest.indexOf(0x0a)) {
      chunks.push(rest.subarray(0, end))
      const id = Number(/^\{"jsonrpc":"2.0","id":(\d+)/.exec(Buffer.concat(chunks, 40))?.[1])
      waiting.get(id)?.(chunks)
      waiting.delete(id)
      chunks = []
      rest = rest.subarray(end + 1)
    }
    chunks.push(rest)
  })
  const send = await shakeHands(child, waiting)
  return (name, args) => send("tools/call", { name, arguments: args })
}

/** The same over HTTP, in one session. */
export const httpBytes = async (lab, { port }) => {
  const headers = { ...baseHeaders, ...(await openSession(httpPoster(lab, port))) }
  const agent = new Agent({ keepAlive: true, timeout: 3000 })
  lab.defer(() => agent.destroy())
  let requests = 0
  return (name, args) =>
    new Promise((resolve, reject) => {
      const options = { agent, port, headers, host: "127.0.0.1", path: "/mcp", method: "POST" }
      const outgoing = request(options, (response) => response.toArray().then(resolve, reject))
      outgoing.on("error", reject).end(encode(++requests, "tools/call", { name, arguments: args }))
    })
}

/** The JSON of a reply's result, whether it came alone or as the last event of a stream. */
export const resultIn = (chunks) => {
  const reply = Buffer.concat(chunks).toString().trimEnd()
  const start = reply.indexOf(',"result":')
  if (start === -1) throw new Error(`A reply has no result: ${reply.slice(0, 500)}`)
  return reply.slice(start + ',"result":'.length, -1)
}
