// npm run soak [-- NAME... --short --seed N --calls N]: see docs/reliability.md. It exits with 1 if a check fails.
import { parseArgs } from "node:util"
import { kills, writers } from "./soak/durability.mjs"
import { faults } from "./soak/faults.mjs"
import { outages } from "./soak/outages.mjs"
import { seeded } from "./soak/random.mjs"
import { traffic } from "./soak/traffic.mjs"
import { format } from "./support/report.mjs"

const suites = { traffic, writers, kills, faults, outages }
const full = { calls: 400_000, rounds: 20, heapGrowth: 2, turnsEach: 250, killCount: 200, faultRounds: 5 }
const short = { calls: 16_000, rounds: 8, heapGrowth: 4, turnsEach: 10, killCount: 8, faultRounds: 1 }

const refuse = (message) => {
  console.error(
    `${message}\nUsage: npm run soak -- [${Object.keys(suites).join("] [")}] [--short] [--seed N] [--calls N]`
  )
  process.exit(2)
}

const parse = () => {
  const options = { short: { type: "boolean" }, seed: { type: "string", default: "1" }, calls: { type: "string" } }
  try {
    return parseArgs({ options, allowPositionals: true })
  } catch (error) {
    return refuse(error.message)
  }
}

const { values, positionals } = parse()
const size = values.short ? short : full
const [seed, calls] = [Number(values.seed), Number(values.calls ?? size.calls)]
const unknown = positionals.find((name) => !Object.hasOwn(suites, name))
if (unknown !== undefined) refuse(`There is no soak '${unknown}'.`)
if (!Number.isInteger(seed) || !Number.isInteger(calls) || calls < 1) refuse("--seed and --calls take whole numbers.")

const log = (sample) =>
  console.error(
    Object.entries(sample)
      .map(([name, value]) => `${name} ${Number(value.toFixed(1))}`)
      .join(", ")
  )

console.log(`Node ${process.version}, seed ${seed}.\n`)
for (const name of positionals.length === 0 ? Object.keys(suites) : positionals) {
  const began = performance.now()
  const result = await suites[name]({ ...size, calls, random: seeded(seed), log })
  const title = `${result.title}, in ${Math.round((performance.now() - began) / 1000)} s`
  console.log([format({ ...result, title }), ...result.faults.map((fault) => `  ! ${fault}`), ""].join("\n"))
  if (result.rows.some(({ met }) => met === false)) process.exitCode = 1
}
