/** What `init` and `doctor` know of each agent's files. `test/agents` runs the agents themselves. */
import { execFileSync } from "node:child_process"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { parse as parseJsonc } from "jsonc-parser"
import { parse as parseToml } from "smol-toml"
import { afterEach, beforeEach, expect, it } from "vitest"
import { connectToSignalbox, type Env, referenceServer, run, type Sandbox, sandbox, textOf } from "../support/index.js"

let box: Sandbox
beforeEach(() => {
  box = sandbox()
})
afterEach(() => box.close())

const text = (path: string) => readFileSync(path, "utf8")
const json = (path: string) => parseJsonc(text(path))
const own = (path: string, value: unknown) =>
  box.write(`../user/${path}`, typeof value === "string" ? value : JSON.stringify(value, null, 2))
const from = (folder: string): Sandbox => ({ ...box, cwd: join(box.write(`${folder}/.keep`, ""), "..") })
const init = async (args: ReadonlyArray<string> = [], where = box, env: Env = {}) => {
  const ended = await run(where, ["init", "--yes", ...args], { env })
  expect(ended).toMatchObject({ code: 0 })
  return ended.stdout
}
const doctor = async (args: ReadonlyArray<string> = [], where = box, env: Env = {}) =>
  (await run(where, ["doctor", ...args], { env })).stdout
const git = (...args: ReadonlyArray<string>) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: box.cwd, env: box.env })

const servers = { mcpServers: { db: { command: "db" } } }

it("finds a project's servers from a subfolder, and undoes that from the top", async () => {
  git("init", "-q")
  const files = [
    own(".claude.json", { projects: { [box.cwd]: servers } }),
    ...[".mcp.json", "../.mcp.json", "src/.mcp.json", ".cursor/mcp.json"].map((path) =>
      box.write(path, JSON.stringify(servers))
    )
  ]
  const outside = box.write("../.cursor/mcp.json", JSON.stringify(servers))
  const before = files.map(text)
  await init(["--wrap"], from("src/deep"))
  for (const file of files) expect(text(file)).toMatch(/"--server", ?"db"/)
  expect(json(outside)).toEqual(servers)
  expect((await doctor([], from("src/deep"))).match(/wraps 1 of 1/g)).toHaveLength(files.length)
  await init(["--undo"], from("src"))
  expect(files.map(text)).toEqual(before)
})

it("finds Claude Code's private servers from a linked worktree", async () => {
  git("init", "-q")
  git("commit", "-q", "--allow-empty", "-m", "first")
  git("worktree", "add", "-q", "../tree")
  const file = own(".claude.json", { projects: { [box.cwd]: servers } })
  await init(["--wrap"], from("../tree/src"))
  expect(json(file).projects[box.cwd].mcpServers.db.args).toContain("--server")
})

it("sets up opencode, and starts its servers with their references filled in", async () => {
  const { command, args } = referenceServer("filesystem", "{env:FOLDER}")
  const entry = JSON.stringify({ type: "local", command: [command, ...args], environment: { A: "{env:FOLDER}" } })
  const original = `{\n  // mine\n  "mcp": {\n    "fs": ${entry},\n    "off": { "enabled": false },\n  }\n}\n`
  const [project, user] = [box.write("opencode.jsonc", original), own(".config/opencode/opencode.jsonc", "{}")]
  const env = { FOLDER: box.cwd, XAI_API_KEY: "xai-1", NODE_EXTRA_CA_CERTS: "C:\\certs.pem" }
  await init(["--wrap"], box, env)
  expect(json(user).mcp.signalbox).toEqual({
    type: "local",
    command: expect.arrayContaining(["serve"]),
    environment: { XAI_API_KEY: "{env:XAI_API_KEY}" }
  })
  expect(existsSync(user.slice(0, -1))).toBe(false)
  expect(await doctor(["--wrapped"], box, env)).toMatch(/^ok +server fs \(opencode\): \d+ tools/m)
  expect(await doctor(["--wrapped"])).toContain("it needs FOLDER")
  await init(["--undo"])
  expect([text(project), text(user)]).toEqual([original, "{}"])
})

it("wraps the servers in opencode's nested form", async () => {
  const file = box.write("opencode.json", '{ "mcp": { "servers": { "db": { "type": "local", "command": ["db"] } } } }')
  expect(await init(["--wrap"])).not.toContain("leave servers alone")
  expect(json(file).mcp.servers.db.command.slice(-2)).toEqual(["--", "db"])
})

it("gets past each of Gemini CLI's lists of allowed servers", async () => {
  const user = own(".gemini/settings.json", { mcp: { allowed: ["db"] }, ...servers })
  const project = box.write(".gemini/settings.json", '{ "mcp": { "allowed": ["db"] } }')
  await init(["--scope", "user"])
  expect(await doctor()).toContain(`${project}: "mcp.allowed" lacks signalbox`)
  await init()
  expect([json(user).mcp, json(project)]).toEqual([{ allowed: ["signalbox", "db"] }, { mcp: json(user).mcp }])
  expect(await doctor()).not.toContain("mcp.allowed")
  writeFileSync(project, text(project).replace('"db"', '"db", "new"'))
  await init(["--undo"])
  expect([json(user).mcp.allowed, json(project).mcp.allowed]).toEqual([["db"], ["db", "new"]])
})

it.each([[[]], [["--hooks"]]])("warns of a folder that Gemini CLI does not trust, after init %j", async (flags) => {
  own(".gemini/settings.json", {})
  const isWarned = async () => (await doctor()).includes("is not a trusted folder")
  expect(await isWarned()).toBe(false)
  await init(flags)
  expect(await isWarned()).toBe(true)
  own(".gemini/trustedFolders.json", { [join(box.cwd, "../x")]: "TRUST_PARENT" })
  expect(await isWarned()).toBe(false)
  own(".gemini/trustedFolders.json", { [join(box.cwd, "..")]: "TRUST_FOLDER", [box.cwd]: "DO_NOT_TRUST" })
  expect(await isWarned()).toBe(true)
})

it("leaves an empty list of allowed servers, and reports an exclusion", async () => {
  const mcp = { allowed: [], excluded: ["signalbox"] }
  const file = own(".gemini/settings.json", { mcp })
  expect(await init()).toContain('"mcp.excluded" has signalbox')
  expect(json(file).mcp).toEqual(mcp)
  expect(await doctor()).toMatch(/^warning +Gemini CLI: .*"mcp.excluded" has signalbox/m)
})

it.each([
  "",
  '# About the server\n[mcp_servers.db]\ncommand = "db"\n',
  '#:schema codex.json\r\n[mcp_servers.db]\r\ncommand = "db"\r\n',
  'model = "o3"\n\n[mcp_servers.db]\ncommand = "db"'
])("lets Codex wait for its servers and consult unasked, in %j", async (original) => {
  const file = own(".codex/config.toml", original)
  await init(["--wrap"])
  const approved = { approval_mode: "approve" }
  expect(parseToml(text(file))).toMatchObject({
    mcp_optional_startup_grace_ms: 30_000,
    mcp_servers: {
      signalbox: { tools: { chat: approved, consult_panel: approved, review: approved, get_result: approved } }
    }
  })
  expect(text(file)).not.toContain("default_tools_approval_mode")
  expect(text(file).startsWith("#:schema")).toBe(original.startsWith("#:schema"))
  expect(await doctor()).not.toMatch(/^warning +Codex/m)
  writeFileSync(file, `${text(file)}[later]\n`)
  await init(["--undo"])
  expect(parseToml(text(file))).toEqual({ ...parseToml(original), later: {} })
})

it("completes an older entry of Codex's, and keeps the user's own choices", async () => {
  const entry = '[mcp_servers.signalbox]\ncommand = "signalbox"\nargs = ["serve"]\n'
  const choice = '[mcp_servers.signalbox.tools.consult_panel]\napproval_mode = "prompt"\n'
  const file = own(".codex/config.toml", `mcp_optional_startup_grace_ms = 200\n${entry}${choice}`)
  expect(await doctor()).toMatch(
    /'codex exec' refuses signalbox's chat, review, get_result[\s\S]*the first turn may begin/
  )
  await init()
  expect(parseToml(text(file))).toMatchObject({
    mcp_optional_startup_grace_ms: 200,
    mcp_servers: {
      signalbox: { tools: { chat: { approval_mode: "approve" }, consult_panel: { approval_mode: "prompt" } } }
    }
  })
})

it("runs a joined server in the project, unless its entry relies on the config's folder", async () => {
  const { command, args } = referenceServer("filesystem")
  writeFileSync(join(box.home, "beside.mjs"), `await import(${JSON.stringify(args.at(-1))})`)
  box.configure({
    gateway: { listWait: "1m" },
    mcpServers: {
      pasted: { type: "local", command: [command, ...args, "{env:FOLDER}"] },
      beside: { command, args: [...args.slice(0, -1), "beside.mjs", "."] },
      told: { command, args: [...args, "."], cwd: "." }
    }
  })
  const client = await connectToSignalbox(box, { env: { FOLDER: "." } })
  const folderOf = async (name: string) =>
    textOf(await client.callTool(`${name}__list_allowed_directories`)).split("\n")[1]
  expect(await Promise.all(["pasted", "beside", "told"].map(folderOf))).toEqual([box.cwd, box.home, box.home])
})
