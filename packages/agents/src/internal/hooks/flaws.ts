/** What would keep a hook that is in an agent's settings from judging every call. */
import { hash } from "node:crypto"
import { join } from "node:path"
import { upToCheckout } from "@signalbox/runtime/Repository"
import { objectOrEmpty, printSorted } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { codexHome, type Machine } from "../../Clients.js"
import * as HookClient from "../../HookClient.js"
import * as ClientFile from "../ClientFile.js"
import { listAt, valueAt } from "../edit/Syntax.js"
import { dialects } from "./dialects.js"
import { type Agent, type Hook, type HookFile, missingPaths } from "./settings.js"

export const TRUST_IN_CODEX = "Start Codex, enter /hooks, and trust Signalbox's hooks."

export type Flaw = readonly [problem: string, fix: string]

/** Codex keeps, by a hook's place, a digest of what the user has reviewed. */
const isTrusted = (config: unknown, { path, file }: HookFile, { event, at, matcher, handler }: Hook): boolean => {
  const name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase()
  const identity = { event_name: name, matcher, hooks: [{ async: false, timeout: 600, ...handler }] }
  const digest = `sha256:${hash("sha256", printSorted(identity))}`
  return [path, file.path].some((source) => {
    const state = objectOrEmpty(valueAt(config, ["hooks", "state", [source, name, ...at].join(":")]))
    return state.trusted_hash === digest && state.enabled !== false
  })
}

/** The agent's files in which a setting can switch every hook off. */
const settingsOf = ({ id, userFile }: Agent, machine: Machine): ReadonlyArray<string> => {
  const inProject = (...names: ReadonlyArray<string>) =>
    upToCheckout(machine.project).flatMap((folder) => names.map((name) => join(folder, name)))
  if (id === "codex") return [join(codexHome(machine), "config.toml"), ...inProject(".codex/config.toml")]
  if (id === "gemini") return [userFile(machine), ...inProject(".gemini/settings.json")]
  if (id === "opencode") return []
  return [userFile(machine), ...inProject(".claude/settings.json", ".claude/settings.local.json")]
}

const OFF_SWITCHES = { disableAllHooks: true, "hooksConfig.enabled": false, "features.hooks": false }

const switchedOff = Effect.fnUntraced(function* (found: HookFile, machine: Machine) {
  const { agent, hooks } = found
  const paths = new Set(settingsOf(agent, machine))
  const files = yield* Effect.allSuccesses([...paths].map((path) => ClientFile.open(agent.client, path)))
  const flaws: Array<Flaw> = []
  for (const { path, value } of files) {
    for (const [key, off] of Object.entries(OFF_SWITCHES)) {
      if (valueAt(value, key.split(".")) === off)
        flaws.push([`${key} is ${off}, so no hook runs`, `Remove it from ${path}.`])
    }
    const disabled = listAt(value, "hooksConfig", "disabled")
    if (hooks.some(({ handler }) => disabled.includes(handler.name ?? handler.command))) {
      flaws.push(["the hook is in hooksConfig.disabled", `Take it out of that list in ${path}.`])
    }
  }
  if (agent.id === "codex" && !hooks.every((hook) => isTrusted(files[0]?.value, found, hook))) {
    flaws.push(["Codex does not trust the hook, and skips it without a word", TRUST_IN_CODEX])
  }
  return flaws
})

export const flawsOf = Effect.fnUntraced(function* (found: HookFile, machine: Machine) {
  const { agent, hooks } = found
  const again = "Run 'signalbox init --hooks' again."
  const flaws = yield* switchedOff(found, machine)
  const absent = dialects[agent.id].events.filter((event) => !hooks.some((hook) => hook.event === event))
  if (absent.length > 0) flaws.push([`the hook is missing for ${absent.join(", ")}`, again])
  const gone = [...new Set(hooks.flatMap(missingPaths))]
  if (gone.length > 0)
    flaws.push([`the hook starts ${gone.join(", ")}, which is gone, so every call is refused`, again])
  const isHasty = ({ handler, words }: Hook) => {
    const assumed = HookClient.parse(words.slice(words.indexOf("hook") + 1))?.timeout ?? 0
    const standard = agent.id === "gemini" ? 60_000 : 600
    return agent.ticksPerSecond !== undefined && Number(handler.timeout ?? standard) < assumed * agent.ticksPerSecond
  }
  if (hooks.some(isHasty)) {
    flaws.push(["the hook's timeout is shorter than its --timeout, so a paused call would run", "Make the two agree."])
  }
  return flaws
})
