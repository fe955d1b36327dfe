// Does the first prompt show a model the lines that a real commit changed? Runs the built command on whole trees.
// node bench/retrieval.mjs [--count 30] [--skip 0] [--cases FILE] [--windows 64000,200000] [NAME=]GIT_DIR...
// Cases come from each repository's history, or from FILE, whose `repo` fields are the NAMEs. See docs/context.md.
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { json } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { parseArgs } from "node:util"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { countTokens } from "gpt-tokenizer/encoding/o200k_base"
import { casesOf } from "./retrieval/cases.mjs"
import { format } from "./support/report.mjs"

const root = fileURLToPath(new URL("..", import.meta.url))
const command = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.signalbox)
const AROUND = 3
const ENOUGH = 0.9

/** A provider on loopback that keeps the latest prompt. It reports no usage, so the answer has Signalbox's estimate. */
const startProvider = async () => {
  const provider = { prompt: "" }
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.end(JSON.stringify({ data: [] }))
    const { messages } = await json(request)
    if (messages === undefined) return response.writeHead(404).end()
    const parts = messages.flatMap(({ content }) => content)
    provider.prompt = parts.map((part) => part.text ?? part).join("\n")
    const chunk = { choices: [{ index: 0, delta: { content: "Noted." }, finish_reason: "stop" }] }
    response.writeHead(200, { "content-type": "text/event-stream" })
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
  })
  await once(server.listen(0, "127.0.0.1").unref(), "listening")
  return Object.assign(provider, { url: `http://127.0.0.1:${server.address().port}/v1` })
}

const connect = async (tree, home, provider, windows) => {
  const model = (contextWindow) => ({ provider: "local", contextWindow, maxOutputTokens: 4000, supportsTools: true })
  const custom = Object.fromEntries(windows.map((window) => [`w${window}`, model(window)]))
  const config = { history: false, models: { endpoints: { local: { url: provider.url } }, custom } }
  writeFileSync(join(home, "config.json"), JSON.stringify(config))
  const env = { PATH: process.env.PATH, HOME: home, SIGNALBOX_HOME: home }
  const client = new Client({ name: "retrieval", version: "1" })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [command, "serve"], cwd: tree, env })
  )
  return client
}

const ask = async (client, model, instructions) => {
  const call = (name, args) => client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 })
  let result = await call("chat", { model, instructions, context: ["."] })
  while (!result.isError && result.structuredContent.usage === undefined) {
    result = await call("get_result", { job_id: result.structuredContent.job_id })
  }
  if (result.isError) throw new Error(result.content[0].text)
  return result.structuredContent
}

/** A clone that can be put at any commit. No ref leads to a later one, which would hold the answer. */
const clone = (gitDir, tree) => {
  const git = (...args) => execFileSync("git", args, { cwd: tree, encoding: "utf8", maxBuffer: 1e8, stdio: "pipe" })
  git("init")
  const objects = git("-C", gitDir, "rev-parse", "--path-format=absolute", "--git-path", "objects")
  writeFileSync(join(tree, ".git/objects/info/alternates"), objects)
  return (commit) => {
    git("update-ref", "HEAD", commit)
    // A partial clone lacks some files.
    const absent = git("ls-tree", "-r", "-l", "-z", commit).matchAll(/ +BAD\t([^\0]+)/g)
    git("sparse-checkout", "set", "--no-cone", "/*", ...[...absent].map(([, name]) => `!/${name}`))
    git("reset", "--hard")
  }
}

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
        const { usage } = await ask(client, `w${window}`, one.question)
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
