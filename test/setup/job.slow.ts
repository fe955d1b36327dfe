/** Puts Signalbox in front of what a project has, uses it as each agent would, and takes it away again. */
import { once } from "node:events"
import { readFileSync } from "node:fs"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { parse as parseJsonc } from "jsonc-parser"
import { parse as parseToml } from "smol-toml"
import { afterAll, beforeAll, expect, it } from "vitest"
import * as Support from "../support/index.js"

const { connect, example, listen, referenceServer, run, sandbox, textOf, until } = Support

const SECRET = "hunter2-in-the-file"
const shell = { OPENAI_API_KEY: "sk-from-the-shell", GREETING: "hello", DOCS_TOKEN: "t0ken", INHERITED: "yes" }
const box = sandbox({
  env: shell,
  config: { rules: [{ name: "no-sums", when: "server == 'every' && tool == 'get-sum'", action: "block" }] }
})
afterAll(box.close)

interface Entry {
  readonly command: string
  readonly args: Array<string>
  readonly env?: Record<string, string>
  readonly env_vars?: ReadonlyArray<keyof typeof shell>
}

const every = referenceServer("everything", "stdio")
const files = referenceServer("filesystem")
const words = (list: ReadonlyArray<string>) => list.map((word) => JSON.stringify(word)).join(", ")

const originals = (url: string): Record<string, string> => ({
  ".mcp.json": JSON.stringify(
    {
      mcpServers: {
        every: { ...every, env: { WORD: `\${GREETING}`, PASSWORD: SECRET } },
        dead: { command: process.execPath, args: ["-e", "console.error('no database'); process.exit(3)"] },
        docs: { type: "http", url, headers: { Authorization: `Bearer \${DOCS_TOKEN}` } },
        tracker: { type: "http", url: "https://tracker.invalid/mcp" }
      }
    },
    null,
    2
  ),
  ".vscode/mcp.json": `\ufeff{
\t// Ask before adding a server.
\t"servers": {
\t\t"files": {
\t\t\t"command": ${words([files.command])}, // pinned
\t\t\t"args": [
\t\t\t\t${words(files.args)},
\t\t\t\t// only this folder
\t\t\t\t"\${workspaceFolder}",
\t\t\t],
\t\t},
\t},
}
`.replaceAll("\n", "\r\n"),
  ".codex/config.toml": `model = "o3" # for now

[mcp_servers.every]
command = '${every.command}'
args = [${words(every.args)}] # the reference server
env_vars = ["GREETING"]

[mcp_servers.docs]
url = "${url}"
bearer_token_env_var = "DOCS_TOKEN"
env_http_headers = { X-Team = "NOT_SET" }
`
})

const read = (path: string) => readFileSync(join(box.cwd, path), "utf8")

const entriesOf = (path: string): Record<string, Entry> => {
  const value = path.endsWith(".toml") ? parseToml(read(path)) : parseJsonc(read(path).replace("\ufeff", ""))
  return value.mcpServers ?? value.servers ?? value.mcp_servers
}

/** As from the desktop: no SIGNALBOX_HOME and no Node on the PATH. Codex passes on only the variables it is told to. */
const launch = (path: string, name: string, options: Support.ClientOptions = {}) => {
  const { command, args, env = {}, env_vars = [] } = entriesOf(path)[name] as Entry
  const known: Record<string, string> = { ...shell, workspaceFolder: box.cwd }
  const expand = (text: string) => text.replace(/\$\{(?:env:)?(\w+)(?::-)?\}/g, (_, key) => known[key] ?? "")
  const passed = path.endsWith(".toml") ? Object.fromEntries(env_vars.map((key) => [key, shell[key]])) : shell
  const desktop = { HOME: box.env.HOME ?? "", PATH: "/nowhere", NODE_OPTIONS: `--require=${Support.loopbackPreload}` }
  const own = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, expand(value)]))
  return connect({ ...box, env: { ...desktop, ...passed, ...own } }, { command, args: args.map(expand) }, options)
}

const programs = [
  [".mcp.json", "every"],
  [".vscode/mcp.json", "files"],
  [".codex/config.toml", "every"]
] as const

const toolsOfPrograms = () =>
  Promise.all(
    programs.map(async ([path, name]) => {
      const client = await launch(path, name)
      return client.listTools().finally(client.close)
    })
  )

let before: Record<string, string>
let direct: unknown
const remote: Array<Support.Sent> = []
let outcome: Support.Ended

beforeAll(async () => {
  const { url } = await listen(box, example("conformance-server", "0"))
  const proxy = Support.recordingProxy(new URL(url).origin, remote).listen(0, "127.0.0.1")
  box.defer(() => proxy.close().closeAllConnections())
  await once(proxy, "listening")
  before = originals(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`)
  for (const [path, text] of Object.entries(before)) box.write(path, text)
  direct = await toolsOfPrograms()
  outcome = await run(box, ["init", "--wrap", "--yes"])
}, 120_000)

it("shows a diff without secrets, and keeps comments and references", () => {
  expect(outcome.code).toBe(0)
  expect(outcome.stdout).toMatch(/^\+.*"--server", "every"/m)
  expect(outcome.stdout).toContain("leave tracker alone: the client may sign in to it with OAuth")
  expect(outcome.stdout + outcome.stderr).not.toContain(SECRET)
  const all = Object.keys(before).map(read).join("\n")
  for (const kept of ["// Ask before", "// pinned", "// only this", "# for now", "# the reference", `\${GREETING}`]) {
    expect(all).toContain(kept)
  }
  for (const value of [shell.OPENAI_API_KEY, shell.DOCS_TOKEN]) expect(all).not.toContain(value)
  expect(read(".vscode/mcp.json")).toMatch(/^\ufeff([^\n]*\r\n)+$/)
})

it("serves the same tools through each wrapped entry", async () => {
  expect(direct).toEqual(programs.map(() => expect.arrayContaining([expect.anything()])))
  // A tool that requires a task is listed as an ordinary one, since the gateway runs the task.
  const expected = JSON.stringify(direct).replaceAll('"taskSupport":"required"', '"taskSupport":"forbidden"')
  expect(await toolsOfPrograms()).toEqual(JSON.parse(expected))
})

it("keeps the server's environment and questions, and applies the rules", async () => {
  const client = await launch(".mcp.json", "every", { elicit: () => ({ action: "accept", content: { name: "Ada" } }) })
  expect(JSON.parse(textOf(await client.callTool("get-env")))).toMatchObject({
    WORD: "hello",
    PASSWORD: SECRET,
    INHERITED: "yes"
  })
  await until(async () => (await client.listTools()).some(({ name }) => name === "trigger-elicitation-request"))
  expect(textOf(await client.callTool("trigger-elicitation-request"))).toContain("Ada")
  expect(textOf(await client.callTool("get-sum", { a: 1, b: 2 }))).toContain("no-sums")
})

it.each([".mcp.json", ".codex/config.toml"])("keeps a remote server's credentials in %s", async (path) => {
  const from = remote.length
  const client = await launch(path, "docs")
  expect((await client.listTools()).map(({ name }) => name)).toContain("test_simple_text")
  expect(new Set(remote.slice(from).map(({ headers }) => headers.authorization))).toEqual(new Set(["Bearer t0ken"]))
})

it.each(Object.keys(originals("")))("adds Signalbox to %s, with the provider's key", async (path) => {
  const tools = await (await launch(path, "signalbox")).listTools()
  expect(tools.map(({ name }) => name)).toContainEqual(expect.stringMatching(/^chat_with_gpt/))
})

it("shows a dead server's stderr, to its client and in doctor", async () => {
  await expect(launch(".mcp.json", "dead").then((client) => client.listTools())).rejects.toThrow("no database")
  const { code, stdout } = await run(box, ["doctor", "--wrapped"])
  expect(stdout).toMatch(/fault +server dead \(Claude Code\): .*code 3[\s\S]*no database/)
  expect(stdout.match(/^ok +server \w+ \(.*\): \d+ tools/gm)).toHaveLength(5)
  expect(code).toBe(1)
}, 120_000)

it("changes nothing when repeated, and restores the exact bytes", async () => {
  const wrapped = Object.keys(before).map(read)
  expect((await run(box, ["init", "--wrap", "--yes"])).stderr).toContain("Nothing was changed.")
  expect(Object.keys(before).map(read)).toEqual(wrapped)
  expect((await run(box, ["init", "--undo", "--yes"])).code).toBe(0)
  expect(Object.keys(before).map(read)).toEqual(Object.values(before))
  expect((await run(box, ["init", "--undo", "--yes"])).stderr).toContain("nothing to undo")
})
