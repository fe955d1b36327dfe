/** Each real agent uses its own tools under one set of rules, with the hook as `init --hooks` leaves it. */
import { execFileSync } from "node:child_process"
import { appendFileSync, existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Finding } from "@signalbox/agents/Doctor"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { run, type Sandbox, sandbox, start, until } from "../support/index.js"
import { type Agent, agents, prepare, programs, RUN_MILLIS } from "./agents.js"
import { playModel, type Script } from "./model.js"

const inShell = (condition: string) => `server == 'builtin' && tool == 'shell' && ${condition}`

const rules = [
  { name: "hold", when: inShell("'count' in args.redirects"), action: "pause" },
  { name: "edit", when: inShell("args.command == 'touch a'"), action: "modify", args: { command: "touch b" } },
  { name: "frozen", when: "tool == 'write' && args.paths.exists(p, p.endsWith('/frozen.txt'))", action: "block" },
  { name: "pay", phase: "response", when: "server == 'builtin'", action: "redact", patterns: ["123456"] }
]

type Shown = Record<string, string>

function* job(agent: Agent, project: string, shown: Shown): Script {
  shown.push = yield agent.shell("cd . && sh -c 'git push --force origin HEAD:main'")
  shown.paused = yield agent.shell("echo ran >> count")
  shown.edited = yield agent.shell("touch a")
  if (shown.edited.includes("send it again")) yield agent.shell("touch b")
  shown.output = yield agent.shell("cat salary.txt")
  shown.failed = yield agent.shell("ls absent.txt")
  shown.written = yield agent.write(join(project, "frozen.txt"))
  if (agent.read) {
    shown.read = yield agent.read(join(project, "salary.txt"))
    yield agent.read(join(project, "absent.txt"))
  }
  if (agent.load) yield agent.load([["signalbox", "list_conversations"]])
  yield agent.call("signalbox", "list_conversations", {})
}

/** Does what a person does under /hooks, with the keys and digests that Codex itself gives. */
const trustInCodex = async (box: Sandbox) => {
  const server = start(box, { command: join(programs, "codex"), args: ["app-server"] })
  const ask = async (id: number, method: string, params: object) => {
    server.child.stdin.write(`${JSON.stringify({ id, method, params })}\n`)
    const answer = new RegExp(`^\\{"id":${id},.*\\n`, "m")
    return JSON.parse(await until(() => answer.exec(server.stdout())?.[0], method)).result
  }
  await ask(1, "initialize", { clientInfo: { name: "test", version: "1" } })
  const { data } = await ask(2, "hooks/list", {})
  await server.stop()
  for (const { key, currentHash } of data[0].hooks) {
    const state = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`
    appendFileSync(join(box.cwd, "../user/.codex/config.toml"), state)
  }
}

describe.each(agents)("the hook in $id", (agent) => {
  let box: Sandbox
  let untrusted: ReadonlyArray<Finding> = []
  let history: ReadonlyArray<{ server?: string; tool?: string; outcome: string; client?: string }>
  let countWhilePaused: boolean
  const shown: Shown = {}

  const git = (...args: ReadonlyArray<string>) => execFileSync("git", args, { cwd: box.cwd, env: box.env }).toString()
  const listed = async (...words: ReadonlyArray<string>) => JSON.parse((await run(box, [...words, "--json"])).stdout)
  const checkHooks = async (): Promise<ReadonlyArray<Finding>> =>
    (await listed("doctor")).findings.filter(({ check }: Finding) => check.startsWith("hooks"))

  beforeAll(async () => {
    box = prepare(sandbox({ config: { rules } }))
    git("init", "-q", "--bare", "../remote")
    git("remote", "add", "origin", "../remote")
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "first")
    for (const [path, text] of Object.entries(agent.files({}, box.cwd))) box.write(`../user/${path}`, text)
    for (const flags of [[], ["--hooks", "--starter-rules"]]) {
      expect(await run(box, ["init", "--yes", "--client", agent.id, ...flags])).toMatchObject({ code: 0 })
    }
    if (agent.id === "codex") {
      untrusted = await checkHooks()
      await trustInCodex(box)
    }

    const model = await playModel(job(agent, box.cwd, shown))
    box.defer(model.close)
    const { env, ...program } = agent.launch(model.url, "hooked")
    const running = start(box, program, env)
    running.child.stdin.end()
    const hasPaused = () => shown.push !== undefined || running.child.exitCode !== null
    while (!hasPaused()) await until(hasPaused).catch(() => {})
    const pause = await until(async () => (await listed("pauses", "list"))[0], `a pause after ${shown.push}`)
    countWhilePaused = existsSync(join(box.cwd, "count"))
    expect(await run(box, ["pauses", "resume", pause.id])).toMatchObject({ code: 0 })
    const { code, stdout, stderr } = await running.ended
    expect(code, stdout + stderr).toBe(0)
    history = (await listed("history", "--where", "method == 'tools/call'")).toReversed()
  }, RUN_MILLIS)
  afterAll(() => box.close())

  it("stops a force push, and tells the model why", () => {
    expect(shown.push).toContain("Blocked by rule 'force-push'")
    expect(git("ls-remote", "origin")).toBe("")
  })

  it("runs a paused command once, after another process has approved it", () => {
    expect(countWhilePaused).toBe(false)
    expect(readFileSync(join(box.cwd, "count"), "utf8")).toBe("ran\n")
  })

  it("runs an edited command in place of the original", () => {
    expect(["a", "b"].filter((name) => existsSync(join(box.cwd, name)))).toEqual(["b"])
    // The scripted model is not shown Claude Code's system messages, where its notices go.
    if (agent.id !== "claude-code") expect(shown.edited).toContain("Rule 'edit' edited this call")
  })

  it("stops a write by its path", () => {
    expect(shown.written).toContain("Blocked by rule 'frozen'")
    expect(existsSync(join(box.cwd, "frozen.txt"))).toBe(false)
  })

  it("keeps from the model what a rule removed from a result", () => {
    for (const text of agent.read ? [shown.output, shown.read] : [shown.output]) {
      expect(text).toContain("Ada earns [redacted]")
      expect(text).not.toContain("123456")
    }
  })

  it("has each call in the history once, with its result", async () => {
    const own = history.filter(({ server, tool }) => server === "builtin" && tool !== "ToolSearch")
    const tools = ["shell", "shell", "shell", "shell", "shell", "write", ...(agent.read ? ["read", "read"] : [])]
    expect(own.map(({ tool }) => tool)).toEqual(tools)
    expect(history.filter(({ server }) => server !== "builtin")).toMatchObject([{ tool: "list_conversations" }])
    const failures = await listed(
      "history",
      "--where",
      "server == 'builtin' && text.matches('(?i)no (such )?file|not (found|exist)')"
    )
    expect(failures).toHaveLength(agent.read ? 2 : 1)
  })

  it("satisfies doctor, in Codex only once the hook is trusted", async () => {
    expect(untrusted).toMatchObject(agent.id === "codex" ? [{ message: expect.stringContaining("not trust") }] : [])
    expect(await checkHooks()).toMatchObject([{ status: "ok" }])
  })
})
