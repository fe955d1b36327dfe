/** Coding agents that the user is signed in to, as providers. Each is started with nothing to do but answer. */
import type { Adapter } from "./Adapter.js"
import { adapterOf, type Run } from "./adapters/agents/adapter.js"
import { claudeCode } from "./adapters/agents/claudeCode.js"
import { codex } from "./adapters/agents/codex.js"
import type { AgentsOptions } from "./ProviderOptions.js"

/** Only those that `options` names. `run` starts their programs. */
export const make = (options: AgentsOptions, run: Run): ReadonlyArray<Adapter> =>
  [codex, claudeCode].flatMap((agent) => {
    const own = options[agent.provider]
    return own === undefined ? [] : [adapterOf(agent, own, run)]
  })
