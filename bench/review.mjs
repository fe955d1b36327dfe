// How much of a real commit, and of the code that calls what it changed, is in the first prompt of `review`?
// node bench/review.mjs [--count 20] [--skip 0] [--windows 32000,200000] [--prompts FOLDER] [NAME=]GIT_DIR...
// Git says what changed and who calls it, so that a mistake in Signalbox's own reading shows. See docs/reference/review.md.
import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { extname, join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { ask, clone, connect, root, startProvider } from "./retrieval/rig.mjs"
import { format } from "./support/report.mjs"

/** The line that begins a function or a method, by the file's extension. */
const HEADERS = {
  ".py": /^ {0,4}(?:async )?def (\w+)\(/,
  ".go": /^func (?:\(.*?\) )?(\w+)[([]/,
  ".ts":
    /^(?:export )?(?:(?:async )?function\*? (\w+)|const (\w+) = (?:async )?[(<])|^ {2}(?:(?:async|static|private) )*(?!if|for|while|switch|catch|constructor)(\w+)[(<].*\{$/
}
const IS_TEST = /test|spec\b|bench|example/i

const gitIn =
  (gitDir) =>
  (...args) => {
    const { status, stdout, stderr } = spawnSync("git", ["-C", gitDir, "-c", "core.quotePath=false", ...args], {
      encoding: "utf8",
      maxBuffer: 1e9
    })
    if (status > 1) throw new Error(stderr)
    return stdout
  }

const nameAt = (file, line) => HEADERS[extname(file)]?.exec(line)?.slice(1).find(Boolean)

/** Each added line, and each removed one with the number of the line before it. */
const changedLines = (git, commit) => {
  const lines = []
  for (const section of git("show", "--format=", "--unified=0", "--find-renames", commit).split(/^diff --git .*\n/m)) {
    const [head, ...hunks] = section.split(/^@@ -\S+ \+/m)
    const file = (/^\+\+\+ b\/([^\t\n]+)/m.exec(head) ?? /^--- a\/([^\t\n]+)/m.exec(head))?.[1]
    for (const hunk of hunks) {
      let number = Number.parseInt(hunk, 10)
      for (const line of hunk.split(/\r?\n/).slice(1)) {
        if (/^[+-]/.test(line)) lines.push({ file, isAdded: line[0] === "+", number, text: line.slice(1) })
        if (line[0] === "+") number++
      }
    }
  }
  return lines.filter(({ text }) => text.trim() !== "")
}

const indentOf = (line) => line.search(/\S/)

/** The function whose header is the nearest line above with less indentation. */
const enclosing = (file, lines, number) => {
  let indent = Number.POSITIVE_INFINITY
  for (const line of lines.slice(0, number).toReversed()) {
    if (indentOf(line) < 0 || indentOf(line) >= indent || /^\s*\)/.test(line)) continue
    if (nameAt(file, line)) return nameAt(file, line)
    indent = indentOf(line)
  }
  return undefined
}

/** The lines that call a changed function. Only of names that are defined once is it certain which those are. */
const callsOf = (git, commit, changed) => {
  const calls = new Map()
  for (const file of new Set(changed.map((line) => line.file))) {
    if (!(extname(file) in HEADERS) || IS_TEST.test(file) || git("ls-tree", commit, "--", file) === "") continue
    const lines = git("show", `${commit}:${file}`).split(/\r?\n/)
    const names = new Set(changed.flatMap((line) => (line.file === file && enclosing(file, lines, line.number)) || []))
    for (const name of [...names].filter((one) => !one.startsWith("__"))) {
      const found = git("grep", "-n", "-z", "-w", name, commit, "--", `*${extname(file)}`).matchAll(
        /^\w+:(.*)\0(\d+)\0(.*)/gm
      )
      const uses = Array.from(found, ([, path, number, text]) => ({ file: path, number: Number(number), text }))
      if (uses.filter((use) => nameAt(use.file, use.text) === name).length !== 1) continue
      const isCall = ({ text }) =>
        new RegExp(`\\b${name}\\(`).test(text) && !/^\s*(?:\/\/|\*|#)/.test(text) && nameAt(file, text) !== name
      for (const call of uses.filter(isCall)) calls.set(`${call.file}:${call.number}`, { ...call, name })
    }
  }
  return [...calls.values()]
}

/** Whether a frame of the file has the line's text under its true number. A removed line has none. */
const isShown = (prompt, { file, isAdded = true, number, text }) => {
  const frames = prompt
    .split(` path=${JSON.stringify(file)}`)
    .slice(1)
    .map((rest) => `${rest.split(/\n<\/?(?:file|change)-/)[0]}\n`)
  // Two correct diffs can disagree on which of two equal lines went.
  const forms = isAdded
    ? ["", "+", " "].map((mark) => `\n${number}|${mark}${text}\n`)
    : [`\n|-${text}\n`, `| ${text}\n`]
  return frames.some((frame) => forms.some((form) => frame.includes(form)))
}

/** The newest commits that change a source file. */
const commitsOf = (git, count, skip) => {
  const log = git(
    "log",
    "--no-merges",
    "--min-parents=1",
    `--skip=${skip}`,
    "--max-count=1000",
    "--no-renames",
    "--name-only",
    "--format=%x01%H"
  )
  const records = log.split("\x01").map((record) => record.split("\n"))
  const isSource = (file) => extname(file) in HEADERS && !IS_TEST.test(file)
  return records
    .filter(([, ...files]) => files.some(isSource))
    .slice(0, count)
    .map(([id]) => id)
}

/** Nothing is checked out, so all that the prompt holds was read from the reviewed commit. */
const measure = async (repo, gitDir, provider, { count, prompts, skip, windows }) => {
  const scratch = mkdtempSync(join(tmpdir(), "signalbox-review-"))
  const [tree, home] = ["tree", "home"].map((name) => join(scratch, name))
  for (const folder of [tree, home]) mkdirSync(folder)
  clone(gitDir, tree)
  const git = gitIn(gitDir)
  const client = await connect(tree, home, provider, windows)
  try {
    const results = []
    for (const commit of commitsOf(git, Number(count), skip)) {
      const changed = changedLines(git, commit)
      const calls = callsOf(git, commit, changed)
      for (const window of windows) {
        const { receipt, usage } = await ask(client, "review", { models: [`w${window}`], diff: commit })
        const id = `${repo}-${commit.slice(0, 10)}-${window}`
        if (prompts) writeFileSync(join(prompts, `${id}.txt`), provider.prompt)
        const check = (lines) => lines.map((line) => ({ ...line, shown: isShown(provider.prompt, line) }))
        const result = {
          repo,
          window,
          fits: !receipt.change.leftOut,
          tokens: usage.inputTokens,
          changed: check(changed),
          calls: check(calls)
        }
        for (const kind of ["changed", "calls"]) {
          const missed = result[kind].filter(({ shown }) => !shown)
          if (missed.length > 0)
            console.error(
              `${id}: ${missed.length} of ${result[kind].length} ${kind} missed, first ${missed[0].file}:${missed[0].number} ${missed[0].name ?? ""}`
            )
        }
        results.push(result)
      }
    }
    return results
  } finally {
    await client.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}

const shareRow = (name, lines) => {
  const shown = lines.filter((line) => line.shown).length
  return { name, value: (100 * shown) / Math.max(1, lines.length), unit: "%", details: `${shown} of ${lines.length}` }
}

const rowsOf = (results) => {
  const calls = results.flatMap((result) => result.calls)
  const fitting = results.filter(({ fits }) => fits)
  return [
    shareRow(
      "Changed lines",
      results.flatMap(({ changed }) => changed)
    ),
    shareRow(
      `Changed lines of the ${fitting.length} commits that fit`,
      fitting.flatMap(({ changed }) => changed)
    ),
    shareRow(
      "Calls from code",
      calls.filter(({ file }) => !IS_TEST.test(file))
    ),
    shareRow(
      "Calls from tests and examples",
      calls.filter(({ file }) => IS_TEST.test(file))
    ),
    {
      name: "Median prompt",
      value: results.map(({ tokens }) => tokens).sort((a, b) => a - b)[results.length >> 1],
      unit: "tokens"
    }
  ]
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "20" },
    skip: { type: "string", default: "0" },
    windows: { type: "string", default: "32000,200000" },
    prompts: { type: "string" }
  }
})
const windows = values.windows.split(",").map(Number)
const provider = await startProvider()
for (const repository of positionals.length > 0 ? positionals : [`signalbox=${root}`]) {
  const [name, folder = name] = repository.split("=")
  const results = await measure(name.replace(/\W+/g, "-"), resolve(folder), provider, { ...values, windows })
  if (results.length === 0) throw new Error(`No commit of ${name} changes Python, Go or TypeScript.`)
  for (const window of windows) {
    const own = results.filter((result) => result.window === window)
    console.log(format({ title: `${name}: ${own.length} commits in a window of ${window} tokens`, rows: rowsOf(own) }))
  }
}
