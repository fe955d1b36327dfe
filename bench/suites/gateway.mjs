import { httpCaller } from "../support/clients.mjs"
import { compare } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atLeast, costRow } from "../support/report.mjs"

const upstream = ["--", process.execPath, programs.sdk1]

/** Rules that every call is tested against, and passes. */
export const rules = (count) =>
  Array.from({ length: count }, (_, n) => ({
    name: `rule-${n}`,
    when: n % 2 === 0 ? `tool == 'other_${n}'` : `tool == 'echo' && args.message.matches('(?i)drop table ${n}')`,
    action: "block",
    reason: "Never reached"
  }))

export const gatewayWith = async (lab, config, calling) => {
  const server = await lab.listen((port) => [programs.command, "serve", "--port", port, ...upstream], { config })
  return { server, call: await httpCaller(lab, server, calling) }
}

export const gateway = () =>
  Lab.use(async (lab) => {
    const server = await lab.listen((port) => [programs.proxy, "--host", "127.0.0.1", "--port", port, ...upstream])
    const relay = await lab.listen((port) => [programs.relay, port, ...upstream])
    const { lean, full, proxy, bare } = await compare({
      lean: await gatewayWith(lab, { history: false }),
      full: await gatewayWith(lab, { rules: rules(10) }),
      proxy: { server, call: await httpCaller(lab, server) },
      bare: { server: relay, call: await httpCaller(lab, relay) }
    })
    const rows = [
      costRow("Signalbox, history off", lean),
      costRow("Signalbox, defaults and ten rules", full),
      costRow("mcp-proxy", proxy),
      costRow("Bare relay", bare),
      atLeast("mcp-proxy over Signalbox, history off", proxy.cpu / lean.cpu, "x", 2.5),
      atLeast("mcp-proxy over Signalbox, defaults and ten rules", proxy.cpu / full.cpu, "x", 4)
    ]
    return { title: "A gateway before a stdio server, HTTP in", rows }
  })
