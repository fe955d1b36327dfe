/** What Signalbox knows of each MCP client: where its config is, how that is written, and what it refuses. */
import { existsSync, readdirSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import type { Environment } from "../config/Variables.js"

export interface Machine {
  readonly platform: NodeJS.Platform
  readonly userHome: string
  readonly project: string
  readonly env: Environment
}

export const thisMachine = (): Machine => ({
  platform: process.platform,
  userHome: homedir(),
  project: process.cwd(),
  env: process.env
})

export interface Client {
  readonly id: string
  readonly name: string
  /** The key that holds the servers. */
  readonly key: string
  /** Relative to the project. */
  readonly projectFile?: string
  readonly userFiles: (machine: Machine) => ReadonlyArray<string>
  /** How `env` refers to a variable of the client's own, or "env_vars" where a list of names does. */
  readonly reference?: ((name: string) => string) | "env_vars"
  /** Its servers get only some of its environment, so a key must be passed on by name. */
  readonly withholdsEnvironment?: boolean
  /** Its entries name their transport. */
  readonly typed?: boolean
  /** A tool's name as the client counts it, and how long that may be. */
  readonly toolName?: { readonly of: (server: string, tool: string) => string; readonly max: number }
  readonly maxTools?: number
}

const xdgConfig = ({ env, userHome }: Machine): string => env.XDG_CONFIG_HOME || join(userHome, ".config")

const applicationData = (machine: Machine): string => {
  if (machine.platform === "darwin") return join(machine.userHome, "Library", "Application Support")
  if (machine.platform === "win32") return machine.env.APPDATA || join(machine.userHome, "AppData", "Roaming")
  return xdgConfig(machine)
}

const vsCodeFiles = (machine: Machine): ReadonlyArray<string> =>
  ["Code", "Code - Insiders"].flatMap((edition) => {
    const user = join(applicationData(machine), edition, "User")
    const profiles = join(user, "profiles")
    const ofProfiles = existsSync(profiles) ? readdirSync(profiles).map((id) => join(profiles, id, "mcp.json")) : []
    return [join(user, "mcp.json"), ...ofProfiles.filter(existsSync)]
  })

const editorReference = (name: string): string => `\${env:${name}}`

export const clients: ReadonlyArray<Client> = [
  {
    id: "claude-code",
    name: "Claude Code",
    key: "mcpServers",
    projectFile: ".mcp.json",
    userFiles: ({ env, userHome }) => [join(env.CLAUDE_CONFIG_DIR || userHome, ".claude.json")],
    // Without a default, a variable that is not set would arrive as the reference itself.
    reference: (name) => `\${${name}:-}`,
    typed: true,
    toolName: { of: (server, tool) => `mcp__${server}__${tool}`, max: 128 }
  },
  {
    id: "claude-desktop",
    name: "Claude Desktop",
    key: "mcpServers",
    userFiles: (machine) => [join(applicationData(machine), "Claude", "claude_desktop_config.json")],
    withholdsEnvironment: true,
    toolName: { of: (_, tool) => tool, max: 64 }
  },
  {
    id: "cursor",
    name: "Cursor",
    key: "mcpServers",
    projectFile: ".cursor/mcp.json",
    userFiles: ({ userHome }) => [join(userHome, ".cursor", "mcp.json")],
    reference: editorReference,
    toolName: { of: (server, tool) => server + tool, max: 59 },
    maxTools: 40
  },
  {
    id: "vscode",
    name: "VS Code",
    key: "servers",
    projectFile: ".vscode/mcp.json",
    userFiles: vsCodeFiles,
    reference: editorReference,
    typed: true,
    toolName: { of: (server, tool) => `mcp_${server}_${tool}`, max: 64 },
    maxTools: 128
  },
  {
    id: "codex",
    name: "Codex",
    key: "mcp_servers",
    projectFile: ".codex/config.toml",
    userFiles: ({ env, userHome }) => [join(env.CODEX_HOME || join(userHome, ".codex"), "config.toml")],
    reference: "env_vars",
    withholdsEnvironment: true,
    toolName: { of: (server, tool) => `mcp__${server}__${tool}`, max: 64 }
  },
  {
    id: "gemini",
    name: "Gemini CLI",
    key: "mcpServers",
    projectFile: ".gemini/settings.json",
    userFiles: ({ userHome }) => [join(userHome, ".gemini", "settings.json")],
    reference: (name) => `\${${name}}`,
    withholdsEnvironment: true,
    toolName: { of: (server, tool) => `mcp_${server}_${tool}`, max: 63 }
  },
  {
    id: "windsurf",
    name: "Windsurf",
    key: "mcpServers",
    userFiles: ({ userHome }) => [join(userHome, ".codeium", "windsurf", "mcp_config.json")],
    reference: editorReference,
    maxTools: 100
  },
  {
    id: "zed",
    name: "Zed",
    key: "context_servers",
    projectFile: ".zed/settings.json",
    userFiles: (machine) => {
      if (machine.platform === "win32") return [join(applicationData(machine), "Zed", "settings.json")]
      const config = machine.platform === "darwin" ? join(machine.userHome, ".config") : xdgConfig(machine)
      return [join(config, "zed", "settings.json")]
    }
  }
]
