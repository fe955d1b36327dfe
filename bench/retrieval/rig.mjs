// The built command in a clone of a repository, with a provider that keeps what it is sent.
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"

export const root = fileURLToPath(new URL("../..", import.meta.url))
const command = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.signalbox)

/** A provider on loopback that keeps the latest prompt. It reports no usage, so the answer has Signalbox's estimate. */
export const startProvider = async () => {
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

export const connect = async (tree, home, provider, windows) => {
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

export const ask = async (client, tool, args) => {
  const call = (name, given) => client.callTool({ name, arguments: given }, undefined, { timeout: 600_000 })
  let result = await call(tool, args)
  while (!result.isError && result.structuredContent.usage === undefined) {
    result = await call("get_result", { job_id: result.structuredContent.job_id })
  }
  if (result.isError) throw new Error(result.content[0].text)
  return result.structuredContent
}

/** A clone that can be put at any commit. No ref leads to a later one, which would hold the answer. */
export const clone = (gitDir, tree) => {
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
