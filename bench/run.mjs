// npm run bench [-- NAME... --chart FILE]: runs the benchmarks, each beside its peer. A missed goal exits with 1.
import { writeFileSync } from "node:fs"
import { cpus } from "node:os"
import { parseArgs } from "node:util"
import { bundlePrograms } from "../scripts/bundle.mjs"
import * as packing from "./packing.mjs"
import { effect4 } from "./suites/effect4.mjs"
import { memory, startup } from "./suites/footprint.mjs"
import { gateway } from "./suites/gateway.mjs"
import { hook } from "./suites/hook.mjs"
import { redaction, search, waits } from "./suites/large.mjs"
import { overhead } from "./suites/overhead.mjs"
import { scaling } from "./suites/scaling.mjs"
import { handshake, modern, stdio } from "./suites/servers.mjs"
import { team } from "./suites/team.mjs"
import { wrapperIdle, wrapperMemory, wrapperStart } from "./suites/wrapper.mjs"
import { chartOf } from "./support/chart.mjs"
import { format } from "./support/report.mjs"

const suites = {
  handshake,
  modern,
  stdio,
  effect4,
  gateway,
  overhead,
  memory,
  startup,
  hook,
  "wrapper-start": wrapperStart,
  "wrapper-memory": wrapperMemory,
  "wrapper-idle": wrapperIdle,
  scaling,
  waits,
  redaction,
  search,
  packing: packing.run,
  team
}

const { positionals: asked, values } = parseArgs({ allowPositionals: true, options: { chart: { type: "string" } } })
const unknown = asked.find((name) => !Object.hasOwn(suites, name))
if (unknown !== undefined) {
  console.error(`There is no benchmark '${unknown}'. There are: ${Object.keys(suites).join(", ")}.`)
  process.exit(2)
}

await bundlePrograms(["bench/servers/layered.ts"], "bench/dist")
console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}. Times in µs are server CPU for each call.\n`
)
const results = []
for (const name of asked.length === 0 ? Object.keys(suites) : asked) {
  results.push(await suites[name]())
  console.log(`${format(results.at(-1))}\n`)
}
if (values.chart !== undefined) writeFileSync(values.chart, chartOf(results))
if (results.some(({ rows }) => rows.some(({ met }) => met === false))) process.exitCode = 1
