/** Runs each `signalbox` command line of the README and the guides, in a project that has what the pages assume. */
import { execFileSync } from "node:child_process"
import { chmodSync, readdirSync, readFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { pathToFileURL } from "node:url"
import { marked } from "marked"
import { expect, it, onTestFinished } from "vitest"
import { mockProviders, node, root, run, type Sandbox, sandbox, signalbox, start } from "./support/index.js"

/** The library's guide needs an installed package, and `.ci/steps/90-packaging.sh` runs its examples. */
const guides = readdirSync(join(root, "docs/guides")).filter((name) => name !== "build.md")
const pages = ["README.md", ...guides.map((name) => `docs/guides/${name}`)]

/** `test/client/login.slow.ts` has the issuer that this needs. */
const NOT_RUN = /^signalbox login /
const RUNS_UNTIL_STOPPED = /^signalbox (serve|console|history --follow)/
const PLACEHOLDER = /\b(ID|[0-9a-f]{12})\b/

const commandsOf = (page: string): ReadonlyArray<string> =>
  marked
    .lexer(readFileSync(join(root, page), "utf8"))
    .flatMap((token) => (token.type === "code" && /^(sh|console)$/.test(token.lang) ? token.text.split("\n") : []))
    .map((line) => line.replace(/^\$ /, ""))
    .filter((line) => /(^|\| )signalbox /.test(line) && !NOT_RUN.test(line))

/** A branch with a commit, a staged edit, a database server whose writes are paused, two providers and an agent. */
const project = async (): Promise<Sandbox> => {
  const providers = await mockProviders([{ match: {}, response: { content: "No findings." } }])
  const box = sandbox({ env: { ...providers.envOf.openai, ...providers.envOf.google, PGPASSWORD: "not-a-password" } })
  box.defer(providers.close)
  onTestFinished(box.close)

  const upstream = pathToFileURL(join(root, "test/interception/upstream.mjs"))
  const server = `process.argv[2] = "../ran.jsonl"; import("${upstream}")`
  box.write("server.js", server)
  box.configure({
    mcpServers: { db: node(box.write("db.js", server)) },
    rules: [{ name: "writes", when: "server == 'db' && !readOnly", action: "pause", detachAfter: "1ms" }],
    notify: { command: "true" }
  })
  box.write("faults.json", '{ "rules": [] }')
  box.write("docs/payments.md", "Money is in cents.\n")
  box.write("../user/.claude.json", "{}")

  const git = (...args: ReadonlyArray<string>) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd: box.cwd,
      env: box.env
    })
  git("init", "-q", "-b", "main")
  for (const step of ["first", "second", "third", "staged"]) {
    box.write("src/lock.ts", `export const lock = "${step}"\n`)
    git("add", "-A")
    if (step !== "staged") git("commit", "-qm", step)
    if (step === "first") git("checkout", "-qb", "work")
  }
  git("update-ref", "refs/remotes/origin/main", "main")

  const { command, args } = signalbox()
  const programs = { signalbox: `exec '${[command, ...args].join("' '")}' "$@"`, npm: "echo 1 test failed" }
  for (const [name, script] of Object.entries(programs)) {
    chmodSync(box.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755)
  }
  await run(box, ["call", "db__query", "sql=select 1"])
  return { ...box, env: { ...box.env, PATH: `${join(box.cwd, "../bin")}${delimiter}${box.env.PATH}` } }
}

/** What a reader would put in place of `ID`. */
const idFor = async (box: Sandbox, line: string): Promise<string> => {
  const ids = async (command: string): Promise<ReadonlyArray<string>> =>
    JSON.parse((await run(box, [command, "--json"])).stdout).map(({ id }: { id: string }) => id)
  if (line.startsWith("signalbox history")) return (await ids("history"))[0] ?? ""
  if (line.startsWith("signalbox pauses")) {
    await run(box, ["call", "db__write", `sql=${line}`])
    return (await ids("pauses"))[0] ?? ""
  }
  const isOfPanel = line.includes("ID/")
  return (await ids("conversations")).find((id) => id.includes("/") === isOfPanel)?.split("/")[0] ?? ""
}

it.each(pages)("runs the commands of %s", { timeout: 600_000 }, async (page) => {
  const box = await project()
  const lines = commandsOf(page)
  expect(lines.length).toBeGreaterThan(3)
  for (const line of lines) {
    const filled = PLACEHOLDER.test(line) ? line.replace(PLACEHOLDER, await idFor(box, line)) : line
    // There is no terminal to answer on, and the port may be taken.
    const typed = filled.replace("signalbox init", "$& --yes").replace("--port 7777", "--port 0")
    const staysUp = RUNS_UNTIL_STOPPED.test(line)
    const shell = start(box, { command: "sh", args: ["-c", staysUp ? `exec ${typed}` : typed] })
    shell.child.stdin.end()
    if (staysUp) await shell.logged(/listening on|console is at|Following/)
    const { code, stdout, stderr } = await (staysUp ? shell.stop() : shell.ended)
    expect.soft(code, `${typed}\n${stdout}${stderr}`).toBe(0)
  }
})
