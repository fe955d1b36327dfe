// Packing a real tree for a million-token window, to the default fill and to the brim, beside
// reading the same files in plain Node.
// Alone: node bench/packing.mjs [--large]. `--large` scales up to 50,000 files, where the default scales down to 500.
import { execFile } from "node:child_process"
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, relative } from "node:path"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { build } from "esbuild"
import { atMost, format } from "./support/report.mjs"

const root = fileURLToPath(new URL("..", import.meta.url))
const installed = join(root, "node_modules/.pnpm")
const FILES = 5_000
const BYTES = 80_000_000
const DEFAULT_FILL = 150_000
const FULL = 1_000_000
const NEW_PROCESSES = 3

/** No process is asked one twice, so nothing that it keeps of an answer can help with the next. */
const QUESTIONS = [
  "Is there a race between closing a stream and interrupting the fiber that reads its queue?",
  "Why does the schema decoder drop unknown keys of a nested struct?",
  "Where is the access token refreshed when a request to the API returns 401?",
  "How are source maps merged when a plugin transforms a module twice?",
  "A WebSocket upgrade hangs behind a proxy. Which timeout applies to the handshake?",
  "Can a prepared statement leak when a transaction is rolled back?",
  "How does the parser recover from an unterminated template literal?",
  "Which histogram buckets does the metrics exporter use by default?"
]

const sourcesUnder = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return sourcesUnder(path)
    return entry.isFile() && /\.([cm]?[jt]s|json|md|[ch])$/.test(path) ? [{ path, size: statSync(path).size }] : []
  })

/** Installed packages' own files, taken in order, skipping any that would pull the mean size further from its goal. */
const chooseFiles = () => {
  const chosen = []
  let bytes = 0
  const mean = BYTES / FILES
  for (const file of sourcesUnder(installed)) {
    const drift = bytes + file.size - mean * (chosen.length + 1)
    if (chosen.length === FILES || drift < 0 || drift > 1_000_000) continue
    chosen.push(file)
    bytes += file.size
  }
  if (chosen.length < FILES) throw new Error(`node_modules has only ${chosen.length} usable files. Run npm run setup.`)
  return chosen
}

const copy = (files, tree) => {
  for (const { path } of files) {
    const target = join(tree, relative(installed, path))
    mkdirSync(dirname(target), { recursive: true })
    copyFileSync(path, target)
  }
  return tree
}

const bundle = async () => {
  // Under node_modules, so that the native SQLite module is found.
  const outfile = join(root, "node_modules/.cache/signalbox/pack.mjs")
  const entryPoints = [join(root, "bench/packing/pack.ts")]
  // CommonJS dependencies require Node's own modules.
  const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' }
  const external = ["better-sqlite3"]
  await build({ entryPoints, outfile, banner, external, bundle: true, format: "esm", platform: "node" })
  return outfile
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Asks the questions in one new process. After each, it reads the tree plainly. */
const ask = async (program, tree, questions, fill) => {
  const calls = JSON.stringify(questions.map((question) => ({ question, fill })))
  const { stdout } = await promisify(execFile)(process.execPath, [program, tree, `${tree}.db`, calls])
  return JSON.parse(stdout)
}

/** Each call is held against the reading beside it, since the machine's speed drifts. */
const medians = (rounds) => ({
  ms: median(rounds.map(({ ms }) => ms)),
  cpuMs: median(rounds.map(({ cpuMs }) => cpuMs)),
  plainMs: median(rounds.map(({ plainMs }) => plainMs)),
  plainCpuMs: median(rounds.map(({ plainCpuMs }) => plainCpuMs)),
  ratio: median(rounds.map(({ ms, plainMs }) => ms / plainMs))
})

/** All questions in one process. Its first call indexes the tree, unless another process has. */
const measure = async (program, tree, fill) => {
  const { rounds, peakMegabytes } = await ask(program, tree, QUESTIONS, fill)
  const [first, ...rest] = rounds
  return { first, rest, later: medians(rest), peakMegabytes }
}

const measureNewProcesses = async (program, tree) => {
  const rounds = []
  for (const question of QUESTIONS.slice(1, 1 + NEW_PROCESSES)) {
    rounds.push(...(await ask(program, tree, [question], DEFAULT_FILL)).rounds)
  }
  return rounds
}

/** Each row is a figure, with `goal` and `met` where the project has set one. */
export const run = async ({ large = false } = {}) => {
  const scratch = mkdtempSync(join(tmpdir(), "signalbox-packing-"))
  try {
    const [program, files] = [await bundle(), chooseFiles()]
    const tree = copy(files, join(scratch, "whole"))
    const whole = await measure(program, tree, DEFAULT_FILL)
    const full = await measure(program, tree, FULL)
    const restarts = await measureNewProcesses(program, tree)
    const restarted = medians(restarts)
    const warm = [...whole.rest, full.first, ...full.rest, ...restarts]
    const indexedAgain = warm.reduce((sum, { indexed }) => sum + indexed, 0)
    const stallMs = Math.max(...[whole.first, ...warm].map(({ stallMs }) => stallMs))

    const other = join(scratch, "other")
    if (large) for (let part = 0; part < 10; part++) copy(files, join(other, String(part)))
    else
      copy(
        files.filter((_, index) => index % 10 === 0),
        other
      )
    const scaled = await measure(program, other, DEFAULT_FILL)
    const [small, big] = large ? [whole, scaled] : [scaled, whole]
    const growth = large ? "5,000 to 50,000 files" : "500 to 5,000 files"
    return {
      title: `Packing ${files.length} files, ${(files.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(0)} MB: ${whole.first.sent} sent, ${whole.first.searchable} searchable`,
      rows: [
        { name: "Reading them in plain Node", value: whole.later.plainMs, unit: "ms" },
        { name: "Packing, once indexed", value: whole.later.ms, unit: "ms" },
        atMost("Packing over reading", whole.later.ratio, "x", 2),
        { name: "Filling the whole window", value: full.later.ms, unit: "ms" },
        atMost("Filling the whole window, over reading", full.later.ratio, "x", 3),
        { name: "Packing in a new process, once indexed", value: restarted.ms, unit: "ms" },
        { name: "Packing in a new process, over reading", value: restarted.ratio, unit: "x" },
        { name: "The first call, which indexes", value: whole.first.ms, unit: "ms" },
        { name: "CPU time of reading", value: whole.later.plainCpuMs, unit: "ms" },
        { name: "CPU time of packing, once indexed", value: whole.later.cpuMs, unit: "ms" },
        { name: "CPU time of the first call", value: whole.first.cpuMs, unit: "ms" },
        atMost("Unchanged files indexed again", indexedAgain, "files", 0),
        atMost("Peak memory of the process", Math.max(whole.peakMegabytes, full.peakMegabytes), "MB", 300),
        { name: "Longest wait of the event loop", value: stallMs, unit: "ms" },
        atMost(`Packing time, ${growth}`, big.later.ms / small.later.ms, "x", 12),
        atMost(`Time with indexing, ${growth}`, big.first.ms / small.first.ms, "x", 12),
        ...(large ? [{ name: "Peak memory at 50,000 files", value: big.peakMegabytes, unit: "MB" }] : [])
      ]
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(format(await run({ large: process.argv.includes("--large") })))
}
