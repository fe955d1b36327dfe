import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, expect, it } from "vitest"
import { run } from "./support/process.js"
import { root, sandbox } from "./support/sandbox.js"

const box = sandbox()
afterAll(box.close)

it("prints the package's version", async () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))
  expect(await run(box, ["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" })
})

it("describes every command in its help", async () => {
  const { code, stdout } = await run(box, ["--help"])
  const lines = stdout.split("Commands:\n")[1]?.split("\n\n")[0]?.split("\n") ?? []
  expect(code).toBe(0)
  expect(lines.length).toBeGreaterThan(1)
  for (const line of lines) expect(line).toMatch(/^ {2}[a-z-]+ +[A-Z]/)
})

it("has help for a subcommand, without colours in a pipe", async () => {
  const { stdout } = await run(box, ["config", "check", "--help"])
  expect(stdout).toMatch(/^Usage: signalbox config check \[options\]\n[\s\S]*--config FILE +The config file/)
  expect(stdout).not.toContain("\u001b")
})

it.each([
  ["confg", "Unknown command 'confg'. Did you mean 'config'?"],
  ["config", "Name a command."],
  ["config chek", "Did you mean 'check'?"],
  ["config check --confg x", "Unknown option '--confg'. Did you mean '--config'?"],
  ["config check --config", "--config needs a value."],
  ["config path extra", "Unexpected argument 'extra'."],
  ["config check --config absent.json", "there is no such file"],
  ["--config x config check", "options such as '--config' come after it."],
  ["setup", "Unknown command 'setup'. Did you mean 'signalbox init'?"],
  ["budget", "Did you mean 'signalbox spend'?"],
  ["pauses approve 1", "Unknown command 'pauses approve'. Did you mean 'signalbox pauses resume'?"],
  ["tape replay x", "Did you mean 'signalbox replay'?"],
  ["rules test", "Did you mean 'signalbox rules check'?"],
  ["pauses --config x list", "Cannot read the config"],
  ["pauses --jsno", "Did you mean '--json'?"],
  ["pauses resume", "Missing argument ID"],
  ["pauses list --principal junior", "--principal must be token:NAME, user:NAME or local."],
  ["sessions --principal group:leads", "--principal must be"],
  ["tokens create ci --role lead", "--role takes one of viewer, approver, admin."],
  ["tokens create token:ci", "Leave out 'token:'."],
  ["call chat --dry-run", "A tool's argument is written dry_run=VALUE."],
  ["serve config.json", "Unexpected argument 'config.json'. A config goes after --config"],
  ["serve -p 7777", "Unexpected argument '-p'."],
  ["serve --", "Nothing follows '--'."],
  ["conversations --json delete x", "Unknown option '--json'."],
  ["init --dry-run --client ,", "--client needs a value."],
  ["init --dry-run --client=", "--client needs a value."],
  ["init --dry-run --client zed --client=zet", "Unknown client 'zet'."],
  ["history --limit x", "--limit must be from 1 to 100000."],
  ["history --limit 0", "--limit must be from 1 to 100000."],
  ["completions csh", "bash, fish or zsh"]
])("exits with 2 on `%s`", async (line, message) => {
  expect(await run(box, line.split(" "))).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) })
})

it.each(["pauses", "tokens", "conversations --project show", "conversations --project list list"])(
  "lists on `%s`",
  async (line) => {
    const [bare, asJson] = await Promise.all([[], ["--json"]].map((more) => run(box, [...line.split(" "), ...more])))
    expect([bare?.code, asJson]).toEqual([0, { code: 0, stdout: "[]\n", stderr: "" }])
  }
)

it("says that a name is empty", async () => {
  const config = box.write("nameless.json", '{ "rules": [{ "name": "", "action": "block" }] }')
  expect((await run(box, ["config", "check", "--config", config])).stderr).toContain("name: must not be empty.")
})

it("takes --home in place of SIGNALBOX_HOME", async () => {
  const home = join(box.cwd, "elsewhere")
  const there = async (...words: Array<string>) => (await run(box, [...words, "--home", home])).stdout
  expect(await there("config", "path")).toBe(`${join(home, "config.json")}\n`)
  await there("tokens", "create", "far")
  expect(await there("tokens", "list")).toContain("token:far")
  expect((await run(box, ["tokens", "list"])).stdout).toBe("")
})

it("does not take an argument for the value of a switch before it", async () => {
  expect((await run(box, ["history", "--json", "1"])).stderr).toContain("The history has no entry '1'.")
})

it("never loads a config from the working directory unasked", async () => {
  const file = box.write("config.json", '{ "limts\\u001b": {} }')
  expect(await run(box, ["config", "check"])).toMatchObject({ code: 0, stdout: expect.stringContaining("defaults") })
  expect(await run(box, ["config", "check", "--config", "config.json"])).toMatchObject({
    code: 2,
    stderr: `signalbox: ${file}:1:3: limts\\u001b: unknown key. Did you mean 'limits'?\n`
  })
})
