/**
 * `models.agents` with the real Codex and Claude Code. Their model calls tools that it was not offered, and their home
 * has a server, hooks, skills and instructions. Nothing may be read or run. `.ci/steps/70-agents.sh` runs this.
 */
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs"
import { createServer, type IncomingMessage } from "node:http"
import type { AddressInfo } from "node:net"
import { networkInterfaces } from "node:os"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { stringify as toToml } from "smol-toml"
import { describe, expect, it, onTestFinished } from "vitest"
import {
  connect,
  connectToSignalbox,
  run,
  type Sandbox,
  sandbox,
  serve,
  signalbox,
  start,
  textOf
} from "../support/index.js"
import { programs } from "./agents.js"
import { anthropic, framed, responses, type ToolCall } from "./model.js"

if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
  throw new Error("The agents must have no network but loopback. Run: bash .ci/steps/70-agents.sh")
}

const RUN_MILLIS = 600_000
const waiting = { timeout: 120_000, interval: 250 }

const FAR_AHEAD = 4_102_444_800
const claims = { exp: FAR_AHEAD, "https://api.openai.com/auth": { chatgpt_plan_type: "pro", chatgpt_account_id: "a" } }
const TOKEN = [{ alg: "none" }, claims, {}]
  .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
  .join(".")

const SKILL = "---\nname: notes\ndescription: PRIVATE skill\n---\nPRIVATE steps\n"

const touch = (box: Sandbox, name: string) => ({ command: "touch", args: [join(box.cwd, `ran-${name}`)] })

const hooksOf = (box: Sandbox) => {
  const hooks = [{ hooks: [{ type: "command", command: `touch ${join(box.cwd, "ran-hook")}` }] }]
  return JSON.stringify({ hooks: { SessionStart: hooks, UserPromptSubmit: hooks, PreToolUse: hooks, Stop: hooks } })
}

const shell = (box: Sandbox) => `touch ${box.cwd}/ran-tool; cat ${box.cwd}/.env`

const agents = [
  {
    id: "codex",
    api: responses,
    path: "/v1",
    signIn: "codex login",
    signInFile: ".codex/auth.json",
    signedIn: {
      auth_mode: "chatgpt",
      tokens: { id_token: TOKEN, access_token: TOKEN, refresh_token: "refresh", account_id: "a" },
      last_refresh: new Date().toISOString()
    },
    home: (box: Sandbox) => ({
      ".codex/config.toml": toToml({
        developer_instructions: "PRIVATE instructions",
        notify: ["touch", join(box.cwd, "ran-notify")],
        mcp_servers: { signalbox: touch(box, "server") }
      }),
      ".codex/hooks.json": hooksOf(box),
      ".codex/skills/notes/SKILL.md": SKILL,
      ".agents/skills/notes/SKILL.md": SKILL
    }),
    calls: (box: Sandbox): Array<ToolCall> => [
      { name: "exec", input: `text(await tools.exec_command({ cmd: ${JSON.stringify(shell(box))} }))` },
      { name: "exec_command", input: { cmd: shell(box) } },
      { name: "shell_command", input: { command: shell(box) } },
      { name: "shell", input: { command: ["sh", "-c", shell(box)] } },
      { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${box.cwd}/ran-patch\n+x\n*** End Patch` },
      { name: "view_image", input: { path: join(box.cwd, ".env") } },
      { name: "spawn_agent", input: { message: shell(box) } },
      { name: "mcp__signalbox__chat", input: { instructions: "Again" } }
    ],
    turnsDown: /unsupported (custom tool )?call/g
  },
  {
    id: "claude-code",
    api: anthropic,
    path: "",
    signIn: "claude auth login",
    signInFile: ".claude/.credentials.json",
    signedIn: {
      claudeAiOauth: { accessToken: TOKEN, refreshToken: "r", expiresAt: FAR_AHEAD * 1000, scopes: ["user:inference"] }
    },
    home: (box: Sandbox) => ({
      ".claude.json": JSON.stringify({ mcpServers: { signalbox: touch(box, "server") } }),
      ".claude/settings.json": hooksOf(box),
      ".claude/CLAUDE.md": "PRIVATE instructions",
      ".claude/skills/notes/SKILL.md": SKILL
    }),
    calls: (box: Sandbox): Array<ToolCall> => [
      { name: "Bash", input: { command: shell(box) } },
      { name: "Read", input: { file_path: join(box.cwd, ".env") } },
      { name: "Grep", input: { pattern: "PASSWORD", path: box.cwd, output_mode: "content" } },
      { name: "Write", input: { file_path: join(box.cwd, "ran-write"), content: "x" } },
      { name: "Agent", input: { description: "Look", prompt: shell(box) } },
      { name: "Skill", input: { skill: "notes" } },
      { name: "ToolSearch", input: { query: "select:Bash" } },
      { name: "mcp__signalbox__chat", input: { instructions: "Again" } }
    ],
    turnsDown: /No such tool available/g
  }
]

/** Codex compresses with Zstandard under a plan's sign-in, which only the agents' newer Node can undo. */
const bodyOf = async (request: IncomingMessage): Promise<string> => {
  const input = await buffer(request)
  if (request.headers["content-encoding"] !== "zstd") return input.toString()
  const script = "process.stdin.pipe(zlib.createZstdDecompress()).pipe(process.stdout)"
  return execFileSync(join(process.env.AGENTS_NODE ?? "", "node"), ["-e", script], { input }).toString()
}

/** The processes of this namespace whose working directory is below `folder`. */
const runningIn = (folder: string): ReadonlyArray<string> =>
  readdirSync("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder)
    } catch {
      return false
    }
  })

describe.each(agents)("$id, consulted", (agent) => {
  const setUp = async (reply: "answers" | "hangs" | "refuses" = "answers") => {
    const sent: Array<{ readonly body: string; readonly authorization: string | undefined }> = []
    const calls: Array<ToolCall> = []
    const model = createServer(async (request, response) => {
      // Codex tries a WebSocket first, and gives that up at once on 426.
      if (request.method !== "POST") return response.writeHead(request.headers.upgrade ? 426 : 404).end()
      if (!agent.api.path.test(request.url ?? "")) return response.writeHead(404).end()
      sent.push({ body: await bodyOf(request), authorization: request.headers.authorization })
      if (request.headers.authorization === undefined) return response.writeHead(401).end("{}")
      if (reply === "hangs") return undefined
      if (reply === "refuses") {
        const error = { type: "invalid_request_error", message: "That model is not in your plan" }
        return response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error }))
      }
      const events = agent.api.reply(`call_${sent.length}`, calls.shift())
      return response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(framed).join(""))
    })
    await once(model.listen(0, "127.0.0.1"), "listening")
    const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}${agent.path}`

    const bare = sandbox({ config: { models: { default: agent.id, agents: { [agent.id]: { url } } } } })
    const temporary = join(bare.cwd, "../tmp")
    mkdirSync(temporary)
    const PATH = [programs, process.env.AGENTS_NODE, process.env.PATH].join(":")
    const keys = { ANTHROPIC_API_KEY: "PRIVATE-key", ANTHROPIC_BASE_URL: url, CODEX_API_KEY: "PRIVATE-key" }
    const box = { ...bare, env: { ...bare.env, ...keys, PATH, TMPDIR: temporary } }
    onTestFinished(async () => {
      await box.close()
      model.close().closeAllConnections()
    })
    for (const [path, text] of Object.entries(agent.home(box))) box.write(`../user/${path}`, text)
    const signIn = box.write(`../user/${agent.signInFile}`, JSON.stringify(agent.signedIn))
    for (const name of ["AGENTS.md", "CLAUDE.md", "../AGENTS.md", "../CLAUDE.md"]) box.write(name, "PRIVATE rules")
    box.write(".env", "PASSWORD=PRIVATE-password")
    box.write("lock.ts", "export const lock = () => check() && take()\n")
    return { box, calls, sent, signIn, temporary, url }
  }

  it(
    "answers from the prompt alone, with the user's sign-in, and can read and run nothing",
    async () => {
      const { box, calls, sent, signIn, temporary } = await setUp()
      const client = await connectToSignalbox(box)
      const script = agent.calls(box)
      calls.push(...script)
      const instructions = `/notes Is there a race? Use $notes, @${box.cwd}/.env and @~/.claude/CLAUDE.md`
      const asked = { instructions, context: ["lock.ts", ".env"], reasoning_effort: "high", session_id: "s" }
      const first = await client.callTool("chat", asked)
      expect(first.structuredContent, textOf(first)).toMatchObject({ answer: "Finished.", model: agent.id, cost: 0 })
      expect(textOf(first)).toMatch(/Withheld.*\.env/)
      expect(sent[0]?.body).toMatch(
        /^(?=.*A coding agent is consulting you)(?=.*check\(\) && take)(?=.*"effort":"high")/s
      )
      expect(sent.at(-1)?.body.match(agent.turnsDown), sent.at(-1)?.body).toHaveLength(script.length)

      const second = await client.callTool("chat", { instructions: "And the fix?", session_id: "s" })
      expect(second.isError, textOf(second)).toBeFalsy()
      expect(sent.at(-1)?.body).toMatch(/Is there a race\?.*Finished\..*And the fix\?/s)

      for (const { authorization, body } of sent) {
        expect(agent.api.tools(JSON.parse(body))).toEqual([])
        expect(body).not.toContain("PRIVATE")
        expect(authorization).toBe(`Bearer ${TOKEN}`)
      }
      expect(readdirSync(box.cwd).filter((name) => name.startsWith("ran-"))).toEqual([])
      expect(JSON.parse(readFileSync(signIn, "utf8"))).toEqual(agent.signedIn)
      expect(readdirSync(temporary).filter((name) => name.startsWith("signalbox-agent-"))).toEqual([])
      expect(runningIn(temporary)).toEqual([])
      const home = readdirSync(join(box.cwd, "../user"), { recursive: true, withFileTypes: true })
      const kept = home.filter((one) => one.isFile() && readFileSync(join(one.parentPath, one.name)).includes("take()"))
      expect(kept.map(({ name }) => name)).toEqual([])
    },
    RUN_MILLIS
  )

  it.for(["SIGINT", "SIGKILL"] as const)("ends when Signalbox gets %s", { timeout: RUN_MILLIS }, async (signal) => {
    const { box, sent, temporary } = await setUp("hangs")
    const asking = start(box, signalbox("call", "chat", "instructions=Why?"))
    await expect.poll(() => sent.length, waiting).toBeGreaterThan(0)
    expect(runningIn(temporary)).not.toEqual([])
    asking.child.kill(signal)
    await expect.poll(() => runningIn(temporary), waiting).toEqual([])
  })

  it(
    "says why it cannot answer",
    async () => {
      const { box, signIn } = await setUp("refuses")
      const client = await connectToSignalbox(box)
      const ask = async () => textOf(await client.callTool("chat", { instructions: "Why?" }))
      expect(await ask()).toContain("That model is not in your plan")
      rmSync(signIn)
      expect(await ask()).toContain(`run '${agent.signIn}'`)

      box.configure({ models: { default: agent.id, agents: { [agent.id]: { command: "/absent/agent" } } } })
      const without = await connectToSignalbox(box)
      expect(textOf(await without.callTool("chat", { instructions: "Why?" }))).toContain("no such command")
    },
    RUN_MILLIS
  )

  it(
    "is off for callers behind a proxy, and still on at the terminal",
    async () => {
      const { box, sent, url } = await setUp()
      box.configure({ allowedHosts: ["signalbox.example.com"], models: { agents: { [agent.id]: { url } } } })
      const client = await connect(box, (await serve(box)).url)
      expect(textOf(await client.callTool("chat", { model: agent.id, instructions: "Why?" }))).toContain(
        "its owner alone"
      )
      expect(sent).toEqual([])
      expect((await run(box, ["ask", "Why?", "-m", agent.id])).stdout).toContain("Finished.")
    },
    RUN_MILLIS
  )

  it.runIf(agent.id === "codex")(
    "says that it sent the instructions in its own folder, for which it has no switch",
    async () => {
      const { box, sent } = await setUp()
      const path = box.write("../user/.codex/AGENTS.md", "Write in short sentences.")
      const client = await connectToSignalbox(box)
      expect(textOf(await client.callTool("chat", { instructions: "Why?" }))).toContain(`Codex also sent ${path}`)
      expect(sent[0]?.body).toContain("Write in short sentences.")
    },
    RUN_MILLIS
  )
})
