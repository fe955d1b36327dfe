/** How each agent is configured and started without a terminal, and how its model calls a tool. */
import { execFileSync } from "node:child_process"
import { mkdirSync } from "node:fs"
import { networkInterfaces } from "node:os"
import { join } from "node:path"
import { stringify as toToml } from "smol-toml"
import type { Env, Program, Sandbox } from "../support/index.js"
import type { ToolCall } from "./model.js"

if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
  throw new Error("The agents must have no network but loopback. Run: bash .ci/steps/70-agents.sh")
}

export const RUN_MILLIS = 600_000

/** A project with a few files, and an environment in which the agents start. */
export const prepare = (box: Sandbox): Sandbox => {
  const PATH = [process.env.AGENTS_NODE, "/usr/bin", "/bin"].join(":")
  const TMPDIR = join(box.cwd, "../tmp")
  mkdirSync(TMPDIR)
  execFileSync("git", ["init", "-q"], { cwd: box.cwd, env: box.env })
  box.write("lock.ts", "const lockIsTakenLate = true\n")
  box.write("../lib/pool.ts", "const poolIsShared = true\n")
  box.write("list.txt", "first line\nsecond line\n")
  box.write("salary.txt", "Ada earns 123456\n")
  return { ...box, env: { ...box.env, PATH, TMPDIR, LANG: "C.UTF-8", DO_NOT_TRACK: "1" } }
}

/** The folder in which `.ci/steps/70-agents.sh` installed the agents and servers. */
export const programs = join(process.env.AGENTS ?? "", "node_modules/.bin")

export type Mode = "direct" | "wrapped" | "aggregated" | "hooked"

export type Servers = Readonly<Record<string, Program>>

export interface Agent {
  /** As `init --client` has it. */
  readonly id: string
  /** Its own files, by their paths in the home folder, as its user would write them for these servers. */
  readonly files: (servers: Servers, project: string) => Readonly<Record<string, string>>
  readonly launch: (modelUrl: string, mode: Mode) => Program & { readonly env: Env }
  readonly call: (server: string, tool: string, args: object) => ToolCall
  readonly shell: (command: string) => ToolCall
  readonly write: (path: string) => ToolCall
  /** Codex reads files with its shell. */
  readonly read?: (path: string) => ToolCall
  /** Shows the model these tools' definitions, in an agent that does not offer them at once. */
  readonly load?: (names: ReadonlyArray<readonly [server: string, tool: string]>) => ToolCall
  /** The agent's own search for tools. */
  readonly search?: (words: string) => ToolCall
}

const each = <A>(servers: Servers, entryOf: (program: Program) => A): Record<string, A> =>
  Object.fromEntries(Object.entries(servers).map(([name, program]) => [name, entryOf(program)]))

const claudeCode: Agent = {
  id: "claude-code",
  files: (mcpServers, project) => ({ ".claude.json": JSON.stringify({ projects: { [project]: { mcpServers } } }) }),
  launch: (url, mode) => ({
    command: join(programs, "claude"),
    args: [
      "-p",
      "go",
      "--permission-mode",
      "manual",
      "--add-dir",
      "../lib",
      "--allowedTools",
      mode === "hooked" ? "Bash,Write,mcp__signalbox" : "mcp__pw,mcp__fs,mcp__signalbox"
    ],
    env: {
      ANTHROPIC_API_KEY: "test-key",
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ENABLE_TOOL_SEARCH: "true",
      // A script cannot wait for a server that is still starting, as a model would.
      MCP_CONNECTION_NONBLOCKING: "false",
      MCP_CONNECT_TIMEOUT_MS: "30000"
    }
  }),
  call: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  write: (file_path) => ({ name: "Write", input: { file_path, content: "x" } }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
  load: (names) => ({
    name: "ToolSearch",
    input: { query: `select:${names.map(([server, tool]) => `mcp__${server}__${tool}`).join(",")}` }
  }),
  search: (query) => ({ name: "ToolSearch", input: { query } })
}

const inCodex = (input: string): ToolCall => ({ name: "exec", input })

const callInCodex = (tool: string, args: unknown): ToolCall =>
  inCodex(`// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(args)}))`)

/** What a user would have to add without `init`: time for the servers to start, or leave to call an aggregated tool or to write. */
const codexSettings: Record<Mode, ReadonlyArray<string>> = {
  direct: ["mcp_optional_startup_grace_ms=30000"],
  wrapped: [],
  hooked: ['sandbox_mode="danger-full-access"'],
  aggregated: ['mcp_servers.signalbox.default_tools_approval_mode="approve"']
}

const codex: Agent = {
  id: "codex",
  files: (servers) => ({
    ".codex/config.toml": toToml({
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      mcp_servers: each(servers, (program) => ({ ...program, default_tools_approval_mode: "approve" }))
    })
  }),
  launch: (url, mode) => {
    const provider = `{name="scripted",base_url="${url}/v1",env_key="SCRIPTED_KEY",wire_api="responses"}`
    const settings = ["model_provider=scripted", `model_providers.scripted=${provider}`, ...codexSettings[mode]]
    return {
      command: join(programs, "codex"),
      args: ["exec", ...settings.flatMap((setting) => ["-c", setting]), "go"],
      env: { SCRIPTED_KEY: "test-key" }
    }
  },
  call: (server, tool, args) => callInCodex(`mcp__${server}__${tool}`, args),
  shell: (cmd) => callInCodex("exec_command", { cmd }),
  write: (path) => callInCodex("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`),
  load: (names) => {
    const wanted = JSON.stringify(names.map(([server, tool]) => `mcp__${server}__${tool}`))
    return inCodex(`text(ALL_TOOLS.filter(({ name }) => ${wanted}.includes(name)))`)
  },
  search: (words) =>
    inCodex(`text(ALL_TOOLS.filter((tool) => tool.description.includes("${words}")).map(({ name }) => name))`)
}

const geminiCli: Agent = {
  id: "gemini",
  files: (mcpServers) => ({
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      mcp: { allowed: ["pw", "fs"] },
      mcpServers
    })
  }),
  launch: (url) => ({
    command: join(programs, "gemini"),
    args: ["-p", "go", "-m", "gemini-3.1-pro-preview", "--approval-mode", "yolo"],
    env: { GEMINI_API_KEY: "test-key", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" }
  }),
  call: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  write: (file_path) => ({ name: "write_file", input: { file_path, content: "x" } }),
  read: (file_path) => ({ name: "read_file", input: { file_path } })
}

const opencode: Agent = {
  id: "opencode",
  files: (servers) => ({
    ".config/opencode/opencode.json": JSON.stringify({
      mcp: each(servers, ({ command, args }) => ({ type: "local", command: [command, ...args] }))
    })
  }),
  launch: (url) => {
    const model = { tool_call: true, modalities: { input: ["text", "image"], output: ["text"] } }
    const options = { baseURL: `${url}/v1`, apiKey: "test-key" }
    const provider = { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { model } } }
    const switchedOff = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"]
    return {
      command: join(programs, "opencode"),
      args: ["run", "go", "-m", "scripted/model", "--title", "test"],
      env: {
        // With any plugin, opencode first tries to install its plugin types, and would wait for the registry.
        npm_config_offline: "true",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }),
        ...Object.fromEntries(switchedOff.map((name) => [`OPENCODE_DISABLE_${name}`, "1"]))
      }
    }
  },
  call: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
  shell: (command) => ({ name: "bash", input: { command, description: "A step" } }),
  write: (filePath) => ({ name: "write", input: { filePath, content: "x" } }),
  read: (filePath) => ({ name: "read", input: { filePath } })
}

export const agents: ReadonlyArray<Agent> = [claudeCode, codex, geminiCli, opencode]
