import { httpCaller } from "../support/clients.mjs"
import { compare, drive } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"
import { gatewayWith, rules } from "./gateway.mjs"

const lean = { history: false }

const withTools = async (lab, count) => {
  const upstream = { command: process.execPath, args: [programs.layered], env: { TOOLS: String(count) } }
  const config = { ...lean, mcpServers: { many: upstream } }
  const server = await lab.listen((port) => [programs.command, "serve", "--port", port], { config })
  return { server, call: await httpCaller(lab, server, { tool: "many__echo" }) }
}

const withHistory = async (lab, calls) => {
  const contender = await gatewayWith(lab, {})
  await drive(contender.call, calls, 16)
  return contender
}

const withMessage = (lab, bytes) => gatewayWith(lab, lean, { message: "some text ".repeat(bytes / 10) })

/** For each: how to start a gateway at a given size, the smaller size, the goal, and how to measure. */
const growths = {
  "tools, 200 to 2,000": [withTools, 200, 1.2],
  "sessions, 500 to 5,000": [(lab, sessions) => gatewayWith(lab, lean, { sessions }), 500, 1.2],
  "history, 8,000 to 80,000 calls": [withHistory, 8000, 1.2, { warmUp: 0, calls: 2000 }],
  "rules, 20 to 200": [(lab, count) => gatewayWith(lab, { ...lean, rules: rules(count) }), 20, 12],
  "message size, 50 to 500 KB": [withMessage, 50_000, 12, { warmUp: 300, calls: 150, concurrency: 4 }]
}

export const scaling = async () => {
  const rows = []
  for (const [name, [start, size, goal, options]] of Object.entries(growths)) {
    const { small, large } = await Lab.use(async (lab) =>
      compare({ large: await start(lab, 10 * size), small: await start(lab, size) }, options)
    )
    rows.push(atMost(`Ten times the ${name}`, large.cpu / small.cpu, "x", goal))
  }
  return { title: "Growth of the gateway's CPU time for each call", rows }
}
