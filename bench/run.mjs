// npm run bench [-- NAME...]: runs the benchmarks, each beside its peer. It exits with 1 if a goal is missed.
import { cpus } from "node:os"
import * as packing from "./packing.mjs"
import { memory, startup } from "./suites/footprint.mjs"
import { gateway } from "./suites/gateway.mjs"
import { handshake, modern, stdio } from "./suites/servers.mjs"
import { format } from "./support/report.mjs"

const suites = { handshake, modern, stdio, gateway, memory, startup, packing: packing.run }

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !Object.hasOwn(suites, name))
if (unknown !== undefined) {
  console.error(`There is no benchmark '${unknown}'. There are: ${Object.keys(suites).join(", ")}.`)
  process.exit(2)
}

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}. Times in µs are server CPU for each call.\n`
)
for (const name of asked.length === 0 ? Object.keys(suites) : asked) {
  const result = await suites[name]()
  console.log(`${format(result)}\n`)
  if (result.rows.some(({ met }) => met === false)) process.exitCode = 1
}
