/** Coding agents that the user is signed in to, as providers. Each is started with nothing to do but answer. */
import * as Schema from "effect/Schema"
import type { Adapter } from "./Adapter.js"
import { AgentOptions, adapterOf, type Run } from "./adapters/agents/adapter.js"
import { claudeCode } from "./adapters/agents/claudeCode.js"
import { codex } from "./adapters/agents/codex.js"
import { field } from "./internal/field.js"

export const Options = Schema.Struct({
  codex: field(AgentOptions, "OpenAI's Codex"),
  "claude-code": field(AgentOptions, "Anthropic's Claude Code")
})
export type Options = typeof Options.Type

/** Only those that `options` names. `run` starts their programs. */
export const make = (options: Options, run: Run): ReadonlyArray<Adapter> =>
  [codex, claudeCode].flatMap((agent) => {
    const own = options[agent.provider]
    return own === undefined ? [] : [adapterOf(agent, own, run)]
  })
