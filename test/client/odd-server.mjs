// A server with a handshake and one bad habit: odd-server.mjs HABIT [PID_FILE]
import { spawn } from "node:child_process"
import { writeFileSync, writeSync } from "node:fs"
import { createInterface } from "node:readline"

const [habit, pidFile] = process.argv.slice(2)

const answer = (id, result) => {
  const bytes = Buffer.from(`\r\n${JSON.stringify({ jsonrpc: "2.0", id, result })}\r\n`)
  if (habit === "dribbles") for (const byte of bytes) writeSync(1, Buffer.of(byte))
  else process.stdout.write(bytes)
}

if (habit === "lingers") {
  const stubborn = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"
  const grandchild = spawn(process.execPath, ["-e", stubborn], { stdio: ["ignore", "inherit", "inherit"] })
  process.on("SIGTERM", () => {})
  writeFileSync(pidFile, `${process.pid} ${grandchild.pid}`)
}

let inputs = 0
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  inputs++
  if (habit === "chatters") console.log(`got ${line}`)
  if (method === "server/discover" && habit === "exits on the probe") process.exit(1)
  if (method === "initialize") answer(id, { protocolVersion: "2024-11-05", capabilities: { tools: {} } })
  if (method === "tools/list") answer(id, { tools: [] })
  if (params?.name === "die") process.stderr.write("\x1b[31mOut of cheese\x1b[0m", () => process.exit(3))
  else if (params?.name === "echo") answer(id, { content: [{ type: "text", text: params.arguments.message }] })
  else if (params?.name === "state") answer(id, { structuredContent: { inputs, env: process.env } })
}
