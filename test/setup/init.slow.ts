import * as Fs from "node:fs"
import { join } from "node:path"
import { parse } from "smol-toml"
import { afterEach, beforeEach, expect, it } from "vitest"
import { run, type Sandbox, sandbox, signalbox } from "../support/index.js"
import { onTerminal } from "./terminal.js"

const ORIGINAL = '{\n  // café\n  "mcpServers": {\n    "db": { "command": "db", "args": ["--ro"] }\n  }\n}\n'

let box: Sandbox
let file: string
beforeEach(() => {
  box = sandbox()
  file = box.write(".mcp.json", ORIGINAL)
})
afterEach(() => box.close())

const text = (path = file) => Fs.readFileSync(path, "utf8")
const init = (...args: ReadonlyArray<string>) => run(box, ["init", "--yes", ...args])
const inHome = (path: string) => join(box.env.HOME ?? "", path)

it("changes nothing without consent", async () => {
  expect(await run(box, ["init"])).toMatchObject({ code: 2, stderr: expect.stringContaining("Add --yes") })
  expect(await init("--dry-run")).toMatchObject({ code: 0, stdout: expect.stringContaining('+    "signalbox": {') })
  expect([text(), Fs.readdirSync(box.home)]).toEqual([ORIGINAL, []])
})

it.each([
  ["y\n", "yes\n", true],
  ["y\n", "\n", false],
  ["n\n", "\u0003", false]
])("asks on a terminal, where it is told %j and %j", async (wrap, apply, changed) => {
  const terminal = onTerminal(box, signalbox("init"))
  await terminal.answer("in front of db", wrap)
  await terminal.answer("Change 1 file? [y/N]", apply)
  await terminal.ended
  expect([text() !== ORIGINAL, text().includes('"--server", "db"')]).toEqual([changed, changed])
})

it("writes nothing over an edit made while it was asking", async () => {
  const terminal = onTerminal(box, signalbox("init", "--wrap"))
  await terminal.answer("[y/N]", "")
  Fs.appendFileSync(file, "// later\n")
  await terminal.answer("[y/N]", "y\n")
  expect(await terminal.ended).toMatchObject({ code: 1, stdout: expect.stringContaining("changed in the meantime") })
  expect([text(), Fs.readdirSync(join(box.home, "init"))]).toEqual([`${ORIGINAL}// later\n`, []])
})

it("keeps a link, a mode and an encoding, and keeps its copy private", async () => {
  const bytes = Buffer.from(`\ufeff${ORIGINAL}`, "utf16le")
  const target = box.write("dotfiles/mcp.json", bytes)
  Fs.chmodSync(target, 0o640)
  Fs.rmSync(file)
  Fs.symlinkSync("dotfiles/mcp.json", file)
  await init("--wrap")
  expect(Fs.readFileSync(target, "utf16le")).toMatch(/^\ufeff\{\n {2}\/\/ café\n[\s\S]*"signalbox"/)
  expect([Fs.lstatSync(file).isSymbolicLink(), Fs.statSync(target).mode & 0o777]).toEqual([true, 0o640])
  const copies = Fs.readdirSync(join(box.home, "init"))
  expect(copies.map((name) => Fs.statSync(join(box.home, "init", name)).mode & 0o777)).toEqual([0o600])
  await init("--undo")
  expect([Fs.readFileSync(file), Fs.readdirSync(join(box.cwd, "dotfiles"))]).toEqual([bytes, ["mcp.json"]])
})

it("has Codex pass its proxy on for a remote server that is wrapped", async () => {
  const toml = box.write(".codex/config.toml", '[mcp_servers.docs]\nurl = "http://127.0.0.1:1/mcp"\n')
  await run(box, ["init", "--yes", "--wrap", "--public", "docs"], { env: { https_proxy: "http://127.0.0.1:2" } })
  expect(parse(text(toml))).toMatchObject({ mcp_servers: { docs: { env_vars: ["https_proxy"] } } })
})

it("names the place of a mistake, and goes on with the other files", async () => {
  const json = box.write(".cursor/mcp.json", '{\n  "mcpServers": {}\n  "a": 1 }')
  const toml = box.write(".codex/config.toml", '[mcp_servers.a]\ncommand = "open\n')
  const locked = box.write(".vscode/mcp.json", "{}")
  Fs.chmodSync(locked, 0o444)
  const { code, stderr } = await init()
  for (const said of [`${json}:3:3: Not valid JSON`, `${toml}:2:`, `${locked}: it is read-only`]) {
    expect(stderr).toContain(said)
  }
  expect([code, text().includes('"signalbox"'), text(locked)]).toEqual([1, true, "{}"])
})

it("undoes several runs, and keeps what was edited between and after them", async () => {
  const edit = (from: string, to: string) => Fs.writeFileSync(file, text().replace(from, to))
  await init()
  edit("café", "tea")
  await init("--wrap")
  edit('"--ro"', '"--rw"')
  edit('"mcpServers": {', '"mcpServers": {\n    "new": { "command": "new" },')
  expect((await init("--undo")).code).toBe(0)
  expect(text()).toBe(
    '{\n  // tea\n  "mcpServers": {\n    "new": { "command": "new" },\n    "db": { "command": "db", "args": ["--rw"] }\n  }\n}\n'
  )
})

it("leaves its own entry once somebody has put something in it", async () => {
  await init()
  Fs.writeFileSync(file, text().replace('"type": "stdio",', '"env": { "XAI_API_KEY": "mine" },'))
  expect((await init("--undo")).stdout).toContain("leave signalbox alone: it has been edited")
  expect(text()).toContain('"mine"')
})

it("makes the file of a client that is named, and removes it again", async () => {
  await run(box, ["init", "--yes", "--client", "windsurf"], { env: { XAI_API_KEY: "xai-1" } })
  const made = JSON.parse(text(inHome(".codeium/windsurf/mcp_config.json")))
  expect([made.mcpServers.signalbox.env, text()]).toEqual([{ XAI_API_KEY: `\${env:XAI_API_KEY}` }, ORIGINAL])
  await init("--undo")
  expect(Fs.existsSync(inHome(".codeium"))).toBe(false)
})

it("mends paths that are gone, and passes on what the config needs", async () => {
  box.configure({ mcpServers: { a: { command: "a", env: { T: `\${A_TOKEN}`, U: `\${B:-b}` } } } })
  const old = { command: "/gone/node", args: ["/gone/signalbox.js", "serve"] }
  box.write(".mcp.json", JSON.stringify({ mcpServers: { mine: old } }))
  await init()
  expect(JSON.parse(text()).mcpServers).toEqual({
    mine: {
      command: expect.not.stringContaining("gone"),
      args: [signalbox().args.at(-1), "serve"],
      env: { A_TOKEN: `\${A_TOKEN:-}` }
    }
  })
})

it("wraps this project's private servers of Claude Code, and no other project's", async () => {
  const servers = { mcpServers: { db: { command: "db" } } }
  Fs.writeFileSync(inHome(".claude.json"), JSON.stringify({ projects: { [box.cwd]: servers, "/other": servers } }))
  await init("--wrap", "--scope", "user")
  const { projects } = JSON.parse(text(inHome(".claude.json")))
  expect(projects[box.cwd].mcpServers.db.args.slice(-2)).toEqual(["--", "db"])
  expect([projects["/other"], text()]).toEqual([servers, ORIGINAL])
})

it("refuses an unknown client, and a record from a newer version", async () => {
  expect(await init("--client", "cursr")).toMatchObject({ code: 2, stderr: expect.stringContaining("'cursor'?") })
  await init()
  const record = join(box.home, "init", Fs.readdirSync(join(box.home, "init"))[0] ?? "")
  Fs.writeFileSync(record, text(record).replace('"version":1', '"version":2'))
  expect(await init("--undo")).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Signalbox") })
})

it("puts a value back in the quotes that it had, in a file edited since", async () => {
  const original = "[mcp_servers.db]\ncommand = 'node'\nargs = ['db.js']\n"
  const path = box.write(".codex/config.toml", original)
  await init("--wrap")
  Fs.writeFileSync(path, `model = "o3"\n${text(path)}`)
  await init("--undo")
  expect(text(path)).toBe(`model = "o3"\n${original}`)
})

it("refuses a --public that names no server", async () => {
  expect(await init("--public", "bd")).toMatchObject({ code: 2, stderr: expect.stringContaining("Did you mean 'db'?") })
  expect(text()).toBe(ORIGINAL)
})
