/** Coding agents that the user is signed in to, as providers. Each is started with nothing to do but answer. */

import { optional } from "@signalbox/shared/Fields"
import * as Schema from "effect/Schema"
import type { Adapter } from "./Adapter.js"
import { AgentOptions, adapterOf, type Run } from "./adapters/agents/adapter.js"
import { claudeCode } from "./adapters/agents/claudeCode.js"
import { codex } from "./adapters/agents/codex.js"

export const Options = Schema.Struct({
  codex: optional(AgentOptions, "OpenAI's Codex"),
  "claude-code": optional(AgentOptions, "Anthropic's Claude Code")
})
export type Options = typeof Options.Type

/** Only those that `options` names. `run` starts their programs. */
export const make = (options: Options, run: Run): ReadonlyArray<Adapter> =>
  [codex, claudeCode].flatMap((agent) => {
    const own = options[agent.provider]
    return own === undefined ? [] : [adapterOf(agent, own, run)]
  })
