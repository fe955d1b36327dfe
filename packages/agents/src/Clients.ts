/** What Signalbox knows of each MCP client: where its config is, how that is written, and what it refuses. */
import { existsSync, readdirSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import type { Environment } from "@signalbox/runtime/config/Variables"
import { mainCheckout } from "@signalbox/runtime/Repository"
import type { JsonObject } from "@signalbox/shared/Json"
import type { Path } from "./internal/edit/Syntax.js"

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
  /** Where else a file may hold servers that apply here. */
  readonly otherKeys?: (machine: Machine) => ReadonlyArray<Path>
  /** Relative to the working directory, or to a folder above it in the same git checkout. A new one is the first. */
  readonly projectFiles?: ReadonlyArray<string>
  /** It reads the project files of every folder above, in a checkout or not. */
  readonly readsAllParents?: boolean
  readonly userFiles: (machine: Machine) => ReadonlyArray<string>
  /** How `env` refers to a variable of the client's own, or "env_vars" where a list of names does. */
  readonly reference?: ((name: string) => string) | "env_vars"
  /** Its servers get only some of its environment, so a key must be passed on by name. */
  readonly withholdsEnvironment?: boolean
  /** What an entry for a program starts from. A list in `command` takes the whole command line. */
  readonly blank?: JsonObject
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

/** Installed as an MSIX package, it reads the file in the package's folder, or the usual one if that is not there. */
const claudeDesktopFiles = (machine: Machine): ReadonlyArray<string> => {
  const packages = join(machine.env.LOCALAPPDATA || join(machine.userHome, "AppData", "Local"), "Packages")
  const names = machine.platform === "win32" && existsSync(packages) ? readdirSync(packages) : []
  const packaged = names
    .filter((name) => /^(Anthropic\w*\.)?Claude\w*_/.test(name))
    .map((name) => join(packages, name, "LocalCache", "Roaming"))
  return [...packaged, applicationData(machine)].map((data) => join(data, "Claude", "claude_desktop_config.json"))
}

/** Claude Code keeps a project's private servers in the user's file, under the top of its main checkout. */
const claudeCodeKeys = ({ project }: Machine): ReadonlyArray<Path> => {
  const folders = [mainCheckout(project), project].flatMap((folder) => [folder, folder.replaceAll("\\", "/")])
  return [...new Set(folders)].map((folder) => ["projects", folder, "mcpServers"])
}

export const codexHome = ({ env, userHome }: Machine): string => env.CODEX_HOME || join(userHome, ".codex")

/** It holds both the servers and the hooks. */
export const geminiSettings = ({ env, userHome }: Machine): string =>
  join(env.GEMINI_CLI_HOME || userHome, ".gemini", "settings.json")

const OPENCODE_NAMES = ["opencode.json", "opencode.jsonc"]

/** opencode uses the XDG folder on every system. */
export const opencodeFolder = (machine: Machine): string => join(xdgConfig(machine), "opencode")

/** opencode merges all of these that exist. */
const opencodeFiles = (machine: Machine): ReadonlyArray<string> => {
  const { env, project, userHome } = machine
  const own = opencodeFolder(machine)
  const folders = [own, join(userHome, ".opencode"), ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])]
  const files = [
    ...folders.flatMap((folder) => OPENCODE_NAMES.map((name) => resolve(project, folder, name))),
    join(own, "config.json"),
    ...(env.OPENCODE_CONFIG ? [resolve(project, env.OPENCODE_CONFIG)] : [])
  ]
  return files.some(existsSync) ? files.filter(existsSync) : files.slice(0, 1)
}

const editorReference = (name: string): string => `\${env:${name}}`

export const clients: ReadonlyArray<Client> = [
  {
    id: "claude-code",
    name: "Claude Code",
    key: "mcpServers",
    otherKeys: claudeCodeKeys,
    projectFiles: [".mcp.json"],
    readsAllParents: true,
    userFiles: ({ env, userHome }) => [join(env.CLAUDE_CONFIG_DIR || userHome, ".claude.json")],
    // Without a default, a variable that is not set would arrive as the reference itself.
    reference: (name) => `\${${name}:-}`,
    blank: { type: "stdio" },
    toolName: { of: (server, tool) => `mcp__${server}__${tool}`, max: 128 }
  },
  {
    id: "claude-desktop",
    name: "Claude Desktop",
    key: "mcpServers",
    userFiles: claudeDesktopFiles,
    withholdsEnvironment: true,
    toolName: { of: (_, tool) => tool, max: 64 }
  },
  {
    id: "cursor",
    name: "Cursor",
    key: "mcpServers",
    projectFiles: [".cursor/mcp.json"],
    userFiles: ({ userHome }) => [join(userHome, ".cursor", "mcp.json")],
    reference: editorReference,
    toolName: { of: (server, tool) => server + tool, max: 59 },
    maxTools: 40
  },
  {
    id: "vscode",
    name: "VS Code",
    key: "servers",
    projectFiles: [".vscode/mcp.json"],
    userFiles: vsCodeFiles,
    reference: editorReference,
    blank: { type: "stdio" },
    toolName: { of: (server, tool) => `mcp_${server}_${tool}`, max: 64 },
    maxTools: 128
  },
  {
    id: "codex",
    name: "Codex",
    key: "mcp_servers",
    projectFiles: [".codex/config.toml"],
    userFiles: (machine) => [join(codexHome(machine), "config.toml")],
    reference: "env_vars",
    withholdsEnvironment: true,
    toolName: { of: (server, tool) => `mcp__${server}__${tool}`, max: 64 }
  },
  {
    id: "gemini",
    name: "Gemini CLI",
    key: "mcpServers",
    projectFiles: [".gemini/settings.json"],
    userFiles: (machine) => [geminiSettings(machine)],
    reference: (name) => `\${${name}}`,
    withholdsEnvironment: true,
    toolName: { of: (server, tool) => `mcp_${server}_${tool}`, max: 63 }
  },
  {
    id: "opencode",
    name: "opencode",
    key: "mcp",
    otherKeys: () => [["mcp", "servers"]],
    projectFiles: [...OPENCODE_NAMES, ...OPENCODE_NAMES.map((name) => `.opencode/${name}`)],
    userFiles: opencodeFiles,
    reference: (name) => `{env:${name}}`,
    blank: { type: "local", command: [] },
    toolName: { of: (server, tool) => `${server}_${tool}`, max: 64 }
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
    projectFiles: [".zed/settings.json"],
    userFiles: (machine) => {
      if (machine.platform === "win32") return [join(applicationData(machine), "Zed", "settings.json")]
      const config = machine.platform === "darwin" ? join(machine.userHome, ".config") : xdgConfig(machine)
      return [join(config, "zed", "settings.json")]
    }
  }
]
