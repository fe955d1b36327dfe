import { text } from "node:stream/consumers"
import { httpCaller } from "../support/clients.mjs"
import { compare } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { costRow } from "../support/report.mjs"

const title = "A team's gateway on PostgreSQL, with sign-in and history"

export const team = () =>
  Lab.use(async (lab) => {
    const store = process.env.SIGNALBOX_BENCH_POSTGRES
    if (store === undefined) return { title: `${title}: set SIGNALBOX_BENCH_POSTGRES to a scratch database`, rows: [] }
    const config = { store, auth: { tokens: true } }
    const creating = lab.start([programs.command, "tokens", "create", `bench-${Date.now()}`], { config, probe: false })
    const headers = { authorization: `Bearer ${(await text(creating.child.stdout)).trim()}` }
    const serve = (port) => [programs.command, "serve", "--port", port, "--", process.execPath, programs.sdk1]
    const instances = async (count) => {
      const servers = []
      while (servers.length < count) servers.push(await lab.listen(serve, { config }))
      const read = async () => {
        const readings = await Promise.all(servers.map((server) => server.read()))
        return { cpuMicros: readings.reduce((sum, { cpuMicros }) => sum + cpuMicros, 0) }
      }
      return { server: { read }, call: await httpCaller(lab, servers, { headers }) }
    }
    const { one, two } = await compare({ one: await instances(1), two: await instances(2) }, { warmUp: 12_000 })
    return { title, rows: [costRow("One instance", one), costRow("Two instances, taking turns in one session", two)] }
  })
