import { readFileSync } from "node:fs"
import { join } from "node:path"
import { httpCaller } from "../support/clients.mjs"
import { compare } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"

const plan = { warmUp: 4000, calls: 800, rounds: 11, concurrency: 8 }

export const overhead = () =>
  Lab.use(async (lab) => {
    const tape = join(lab.home(), "bench.jsonl")
    const contender = async (env) => {
      const server = await lab.listen((port) => [programs.layered, port], { env: { DELAY: "5", ...env } })
      return { server, call: await httpCaller(lab, server) }
    }
    const recording = await contender({ TAPE: tape })
    const { plain, watched } = await compare({ plain: await contender({}), watched: recording }, plan)
    await recording.server.stop()
    const recorded = readFileSync(tape, "utf8").split('"tools/call"').length - 1
    if (recorded !== plan.warmUp + plan.calls * plan.rounds) throw new Error(`The tape has ${recorded} calls`)
    const rows = [
      { name: "With none", value: plain.p95, unit: "ms" },
      { name: "With three interceptors and recording", value: watched.p95, unit: "ms" },
      atMost("The second is longer by", 100 * (watched.p95 / plain.p95 - 1), "%", 5)
    ]
    return { title: "The p95 of a 5 ms tool", rows }
  })
