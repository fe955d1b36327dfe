// Does the first prompt show a model the lines that a real commit changed? Runs the built command on whole trees.
// node bench/retrieval.mjs [--count 30] [--skip 0] [--cases FILE] [--windows 64000,200000] [NAME=]GIT_DIR...
// Cases come from each repository's history, or from FILE, whose `repo` fields are the NAMEs. See docs/reference/context.md.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { countTokens } from "gpt-tokenizer/encoding/o200k_base"
import { casesOf } from "./retrieval/cases.mjs"
import { ask, clone, connect, root, startProvider } from "./retrieval/rig.mjs"
import { format } from "./support/report.mjs"

const AROUND = 3
const ENOUGH = 0.9

/** Whether the file's own frame has the changed lines and their neighbours, each under its true number. */
const isShown = (prompt, tree, { file, lines }) => {
  const text = readFileSync(join(tree, file), "utf8").split(/\r?\n/)
  const frame = prompt.split(` path=${JSON.stringify(file)}>`)[1]?.split("\n</file-")[0] ?? ""
  const shown = new Set(frame.split("\n"))
  const wanted = text.flatMap((line, index) =>
    line.trim() !== "" && lines.some((changed) => Math.abs(changed - 1 - index) <= AROUND) ? `${index + 1}|${line}` : []
  )
  return frame !== "" && wanted.filter((line) => shown.has(line)).length >= ENOUGH * wanted.length
}

const measure = async (gitDir, cases, windows, provider) => {
  const scratch = mkdtempSync(join(tmpdir(), "signalbox-retrieval-"))
  const [tree, home] = ["tree", "home"].map((name) => join(scratch, name))
  for (const folder of [tree, home]) mkdirSync(folder)
  const checkOut = clone(gitDir, tree)
  const client = await connect(tree, home, provider, windows)
  try {
    const results = []
    for (const one of cases) {
      checkOut(one.commit)
      for (const window of windows) {
        const { usage } = await ask(client, "chat", { model: `w${window}`, instructions: one.question, context: ["."] })
        const shown = isShown(provider.prompt, tree, one)
        if (!shown) console.error(`missed at ${window}: ${one.id} ${one.file}`)
        const counted = window === windows[0] && countTokens(provider.prompt, { disallowedSpecial: new Set() })
        results.push({ ...one, window, shown, overCount: counted ? usage.inputTokens / counted : undefined })
      }
    }
    return results
  } finally {
    await client.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}

const shareRow = (name, results) => {
  const shown = results.filter(({ shown }) => shown).length
  return { name, value: (100 * shown) / results.length, unit: "%", details: `${shown} of ${results.length}` }
}

const rowsBy = (field, results) =>
  [...new Set(results.flatMap((result) => result[field] ?? []))].map((value) =>
    shareRow(
      value,
      results.filter((result) => result[field] === value)
    )
  )

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string" },
    count: { type: "string", default: "30" },
    skip: { type: "string", default: "0" },
    windows: { type: "string", default: "64000,200000" }
  }
})
const windows = values.windows.split(",").map(Number)
const given =
  values.cases &&
  readFileSync(values.cases, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
const provider = await startProvider()
const results = []
for (const repository of positionals.length > 0 ? positionals : [root]) {
  const [name, folder = name] = repository.split("=")
  const gitDir = resolve(folder)
  const cases =
    given?.filter(({ repo }) => repo === name) ?? casesOf(name, gitDir, Number(values.count), Number(values.skip))
  results.push(...(await measure(gitDir, cases, windows, provider)))
}
if (results.length === 0) throw new Error("No case was found. With --cases, give each repository as NAME=GIT_DIR.")

for (const window of windows) {
  const own = results.filter((result) => result.window === window)
  const rows = [shareRow("All", own), ...rowsBy("kind", own), ...rowsBy("repo", own)]
  console.log(format({ title: `Changed lines shown in a window of ${window} tokens`, rows }))
}
const ratios = results.flatMap(({ overCount }) => overCount ?? [])
const rows = [
  { name: "Lowest", value: Math.min(...ratios), unit: "x" },
  { name: "Highest", value: Math.max(...ratios), unit: "x" }
]
console.log(format({ title: "The estimate of a prompt's tokens, over the count of o200k", rows }))
