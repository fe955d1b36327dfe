/** Where each agent keeps its hooks, and what ours looks like there. */
import { existsSync } from "node:fs"
import { dirname, isAbsolute, join } from "node:path"
import { upToCheckout } from "@signalbox/runtime/Repository"
import { asText, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { shellWord } from "@signalbox/shared/Quoting"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { type Client, clients, codexHome, geminiSettings, type Machine, opencodeFolder } from "../../Clients.js"
import * as HookClient from "../../HookClient.js"
import * as ClientFile from "../ClientFile.js"
import { discover, type Scope } from "../discover.js"
import { type Edit, listAt, valueAt } from "../edit/Syntax.js"
import { type Installation, isOurScript } from "../entries.js"
import { type FileError, refuse } from "../files.js"
import type { Plan } from "../plan.js"
import { dialects } from "./dialects.js"
import * as Plugin from "./plugin.js"
import { parseShell } from "./shell.js"

/** Long enough for a person to decide a pause while the agent waits. */
const TIMEOUT_SECONDS = 300

interface Place {
  userFile(machine: Machine): string
  readonly projectFile: string
  /** The unit of a hook's `timeout`. None for an agent that takes a plugin. */
  readonly ticksPerSecond?: number
}

const places: Readonly<Record<HookClient.AgentId, Place>> = {
  "claude-code": {
    userFile: ({ env, userHome }) => join(env.CLAUDE_CONFIG_DIR || join(userHome, ".claude"), "settings.json"),
    projectFile: ".claude/settings.local.json",
    ticksPerSecond: 1
  },
  codex: {
    userFile: (machine) => join(codexHome(machine), "hooks.json"),
    projectFile: ".codex/hooks.json",
    ticksPerSecond: 1
  },
  gemini: {
    userFile: geminiSettings,
    projectFile: ".gemini/settings.json",
    ticksPerSecond: 1000
  },
  opencode: {
    userFile: (machine) => join(opencodeFolder(machine), "plugins", "signalbox.js"),
    projectFile: ".opencode/plugins/signalbox.js"
  }
}

export interface Agent extends Place {
  readonly id: HookClient.AgentId
  readonly client: Client
}

export const agents: ReadonlyArray<Agent> = HookClient.agentIds.flatMap((id) =>
  clients.filter((client) => client.id === id).map((client) => ({ id, client, ...places[id] }))
)

export const isInstalled = ({ client, userFile }: Agent, machine: Machine): boolean =>
  existsSync(dirname(userFile(machine))) || discover(machine).some((found) => found.client === client)

/** Our hook, for one event. */
export interface Hook {
  readonly event: string
  /** Its place among the event's groups, and in its group. */
  readonly at: readonly [group: number, handler: number]
  readonly matcher: unknown
  readonly handler: JsonObject
  /** Node, the script, `hook` and its arguments. */
  readonly words: ReadonlyArray<string>
}

const isOurs = (words: ReadonlyArray<string>): boolean =>
  words.some((word, index) => isOurScript(word) && words[index + 1] === "hook")

const hooksIn = ({ id, ticksPerSecond }: Agent, { text, value }: ClientFile.ClientFile): ReadonlyArray<Hook> =>
  dialects[id].events.flatMap((event): ReadonlyArray<Hook> => {
    if (ticksPerSecond === undefined) {
      const words = Plugin.commandIn(text)
      return words === undefined ? [] : [{ event, at: [0, 0], matcher: undefined, handler: {}, words }]
    }
    return listAt(value, "hooks", event).flatMap((group, outer) =>
      listAt(group, "hooks").flatMap((each, inner): ReadonlyArray<Hook> => {
        const handler = objectOrEmpty(each)
        const words = parseShell(asText(handler.command)).commands.find(isOurs)
        return words ? [{ event, at: [outer, inner], matcher: valueAt(group, ["matcher"]), handler, words }] : []
      })
    )
  })

export const missingPaths = ({ words }: Hook): ReadonlyArray<string> =>
  words.slice(0, words.indexOf("hook")).filter((word) => isAbsolute(word) && !existsSync(word))

export interface HookFile {
  readonly agent: Agent
  readonly scope: Scope
  /** As the agent names it, without following links. */
  readonly path: string
  readonly file: ClientFile.ClientFile
  readonly hooks: ReadonlyArray<Hook>
}

/** The file that has our hook, or else the one in `scope` that would get it. In two, it would judge each call twice. */
export const open = Effect.fnUntraced(function* (
  agent: Agent,
  machine: Machine,
  scope: Scope = "user"
): Effect.fn.Return<HookFile, FileError> {
  const read = (where: Scope, path: string) =>
    Effect.map(
      ClientFile.open(agent.client, path, agent.ticksPerSecond === undefined ? "text" : "jsonc"),
      (file): HookFile => ({ agent, scope: where, path, file, hooks: hooksIn(agent, file) })
    )
  const own = read("user", agent.userFile(machine))
  const inFolder = (folder: string) => read("project", join(folder, agent.projectFile))
  const readable = yield* Effect.allSuccesses([own, ...upToCheckout(machine.project).map(inFolder)])
  return readable.find(({ hooks }) => hooks.length > 0) ?? (yield* scope === "user" ? own : inFolder(machine.project))
})

/** The agent would run the tool if Node or the script were gone, or the hook were killed. Exit code 2 refuses it. */
const commandOf = (words: ReadonlyArray<string>, { id }: Agent, { platform }: Machine): string => {
  if (platform !== "win32") return `${words.map(shellWord).join(" ")} || exit 2`
  const line = words.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word.replaceAll("\\", "/")}"`)).join(" ")
  return id === "gemini" ? `& ${line}` : line
}

export const plan = Effect.fnUntraced(function* (
  { agent, file: before, hooks }: HookFile,
  { node, script, home }: Installation,
  machine: Machine
): Effect.fn.Return<Plan, FileError> {
  const { id, ticksPerSecond } = agent
  const fresh = [node, script, "hook", id, "--home", home, "--timeout", `${TIMEOUT_SECONDS}`]
  const mended = (hook: Hook) =>
    missingPaths(hook).length === 0 ? hook.words : [node, script, ...hook.words.slice(hook.words.indexOf("hook"))]
  const remark = hooks.length === 0 ? "add the hook" : "update the hook"

  if (ticksPerSecond === undefined) {
    if (before.bytes !== undefined && hooks[0] === undefined) {
      return yield* refuse(before.path, "it is another plugin than Signalbox's. Rename it first.")
    }
    const after = yield* ClientFile.withText(before, Plugin.source(hooks[0] ? mended(hooks[0]) : fresh))
    return { before, after, edits: [], remarks: after.text === before.text ? [] : [remark] }
  }

  const all = valueAt(before.value, ["hooks"]) ?? {}
  const { events } = dialects[id]
  if (!isObject(all) || events.some((event) => !Array.isArray(all[event] ?? []))) {
    return yield* refuse(before.path, `${agent.client.name} expects an object with a list for each event in "hooks".`)
  }
  const edits = events.flatMap((event): ReadonlyArray<Edit> => {
    const path = ["hooks", event]
    const groups = listAt(before.value, ...path)
    const hook = hooks.find((each) => each.event === event)
    if (hook === undefined) {
      const timeout = TIMEOUT_SECONDS * ticksPerSecond
      const handler = { type: "command", command: commandOf(fresh, agent, machine), timeout }
      // Last, because Codex ties its trust in the other hooks to their places.
      return [{ path, value: [...groups, { hooks: [handler] }] }]
    }
    if (missingPaths(hook).length === 0) return []
    const [outer, inner] = hook.at
    const handler = { ...hook.handler, command: commandOf(mended(hook), agent, machine) }
    const group = {
      ...objectOrEmpty(groups[outer]),
      hooks: Arr.replace(listAt(groups[outer], "hooks"), inner, handler)
    }
    return [{ path, value: Arr.replace(groups, outer, group) }]
  })
  return { before, after: yield* ClientFile.edit(before, edits), edits, remarks: edits.length === 0 ? [] : [remark] }
})
