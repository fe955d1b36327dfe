/** The checks of the agents' hooks, and of the rules that reach their own tools. */
import { Settings } from "@signalbox/runtime/Settings"
import * as Effect from "effect/Effect"
import type { Machine } from "../../Clients.js"
import { flawsOf } from "../hooks/flaws.js"
import { describeReach, NARROW, reachOf } from "../hooks/rules.js"
import * as HookSettings from "../hooks/settings.js"
import * as Journal from "../Journal.js"
import { type Finding, fault, ok, warning } from "./Finding.js"

const ADD = "Run 'signalbox init --hooks'."

/** Says nothing to somebody who has never had a hook, and whose rules do not ask for one. */
export const checkHooks = Effect.fnUntraced(function* (machine: Machine) {
  const { home, current } = yield* Settings
  const installed = HookSettings.agents.filter((agent) => HookSettings.isInstalled(agent, machine))
  const [broken, files] = yield* Effect.partition(installed, (agent) => HookSettings.open(agent, machine))
  // Rules that do not compile have a finding of their own.
  const reaches = yield* Effect.orElseSucceed(reachOf((yield* current).rules ?? []), () => [])
  const journals = yield* Effect.allSuccesses(Journal.files(home).map(Journal.load))
  const wasAdded = journals.some((journal) => journal.project === undefined && Journal.hookRuns(journal).length > 0)
  const hasHooks = files.some(({ hooks }) => hooks.length > 0)
  if (!hasHooks && !wasAdded && !reaches.some(({ isMeant }) => isMeant)) return []

  const findings: Array<Finding> = broken.map(({ message }) => fault("hooks", message, "Correct the file."))
  if (installed.length === 0) findings.push(warning("hooks", "Rules name 'builtin', but no agent has the hook.", ADD))
  for (const found of files) {
    const check = `hooks (${found.agent.client.name})`
    if (found.hooks.length === 0) {
      findings.push(warning(check, `${found.path}: the hook is missing, so no rule sees its own tools.`, ADD))
      continue
    }
    const flaws = yield* flawsOf(found, machine)
    if (flaws.length === 0) findings.push(ok(check, found.path))
    for (const [problem, fix] of flaws) findings.push(fault(check, `${found.path}: ${problem}.`, fix))
  }
  const failing = reaches.filter(({ fails }) => hasHooks && fails.length > 0)
  return [...findings, ...failing.map((reach) => fault("hooks", `Rule ${describeReach(reach)}.`, NARROW))]
})
