// A gateway's floor: node:http, a pipe and JSON, for one client, with no checks, rules or history.
import { spawn } from "node:child_process"
import { createServer } from "node:http"
import { createInterface } from "node:readline"

const [port, , command, ...args] = process.argv.slice(2)
const { stdin, stdout } = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] })
const waiting = new Map()

createInterface({ input: stdout }).on("line", (line) => {
  const { id } = JSON.parse(line)
  const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(line) }
  waiting
    .get(id)
    ?.writeHead(200, { ...headers, "mcp-session-id": "none" })
    .end(line)
  waiting.delete(id)
})

createServer((request, response) => {
  const chunks = []
  request.on("data", (chunk) => chunks.push(chunk))
  request.on("end", () => {
    const text = Buffer.concat(chunks).toString()
    const { id } = JSON.parse(text)
    if (id === undefined) response.writeHead(202, { "content-length": 0 }).end()
    else waiting.set(id, response)
    stdin.cork()
    stdin.write(`${text}\n`)
    setImmediate(() => stdin.uncork())
  })
}).listen(Number(port), "127.0.0.1")
