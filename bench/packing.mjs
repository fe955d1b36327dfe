// Packing a real tree for a million-token window, beside reading the same files in plain Node.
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
const ROUNDS = 7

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

const measure = async (program, tree) => {
  const { stdout } = await promisify(execFile)(process.execPath, [program, tree, `${tree}.db`, String(ROUNDS)])
  const { first, later, indexedAgain, peakMegabytes } = JSON.parse(stdout)
  const packMs = median(later.map(({ ms }) => ms))
  return {
    ...first.value,
    plainMs: median(later.map(({ plainMs }) => plainMs)),
    packMs,
    plainCpuMs: median(later.map(({ plainCpuMs }) => plainCpuMs)),
    packCpuMs: median(later.map(({ cpuMs }) => cpuMs)),
    firstCpuMs: first.cpuMs,
    firstMs: first.ms,
    indexMs: first.ms - packMs,
    stallMs: Math.max(first.stallMs, ...later.map(({ stallMs }) => stallMs)),
    indexedAgain,
    peakMegabytes
  }
}

/** Each row is a figure, with `goal` and `met` where the project has set one. */
export const run = async ({ large = false } = {}) => {
  const scratch = mkdtempSync(join(tmpdir(), "signalbox-packing-"))
  try {
    const [program, files] = [await bundle(), chooseFiles()]
    const whole = await measure(program, copy(files, join(scratch, "whole")))
    const other = join(scratch, "other")
    if (large) for (let part = 0; part < 10; part++) copy(files, join(other, String(part)))
    else
      copy(
        files.filter((_, index) => index % 10 === 0),
        other
      )
    const scaled = await measure(program, other)
    const [small, big] = large ? [whole, scaled] : [scaled, whole]
    const growth = large ? "5,000 to 50,000 files" : "500 to 5,000 files"
    return {
      title: `Packing ${files.length} files, ${(files.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(0)} MB: ${whole.sent} sent, ${whole.searchable} searchable`,
      rows: [
        { name: "Reading them in plain Node", value: whole.plainMs, unit: "ms" },
        { name: "Packing, once indexed", value: whole.packMs, unit: "ms" },
        atMost("Packing over reading", whole.packMs / whole.plainMs, "x", 2),
        { name: "Indexing, the first time", value: whole.indexMs, unit: "ms" },
        { name: "CPU time of reading", value: whole.plainCpuMs, unit: "ms" },
        { name: "CPU time of packing, once indexed", value: whole.packCpuMs, unit: "ms" },
        { name: "CPU time of the first call", value: whole.firstCpuMs, unit: "ms" },
        atMost("Unchanged files indexed again", whole.indexedAgain, "files", 0),
        atMost("Peak memory of the process", whole.peakMegabytes, "MB", 300),
        { name: "Longest wait of the event loop", value: whole.stallMs, unit: "ms" },
        atMost(`Packing time, ${growth}`, big.packMs / small.packMs, "x", 12),
        atMost(`Time with indexing, ${growth}`, big.firstMs / small.firstMs, "x", 12),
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
