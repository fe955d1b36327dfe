import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import { agentIds, DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from "@signalbox/agents/HookClient"
import { UsageError } from "@signalbox/runtime/Failure"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"
import { UNLISTED } from "../Help.js"
import { untilStopped } from "../Program.js"

const options = {
  ...Flags.source,
  timeout: Flags.text(
    "timeout",
    "SECONDS",
    `The agent's time-out for this hook, within which it answers. Default: ${DEFAULT_TIMEOUT_SECONDS}`
  ),
  // The hook starts its background process with this.
  serve: Flags.text("serve", "SOCKET", UNLISTED),
  agent: Args.text({ name: "agent" }).pipe(Args.withDescription(agentIds.join(", ")))
}

const description = `Judge a call of an agent's own tools, read from stdin.
The agent runs this, once 'signalbox init --hooks' has set it up. It exits with 2, which refuses the call, on any failure.`

/** A well-formed hook does not get here: the launcher hands it to ./main.ts. */
export const hook = Command.make("hook", options, ({ agent, serve, ...source }) =>
  Effect.gen(function* () {
    if (!agentIds.some((id) => id === agent)) {
      const message = `Unknown agent '${agent}'.${didYouMean(agent, agentIds)} The agents: ${agentIds.join(", ")}.`
      return yield* new UsageError({ message })
    }
    if (serve === undefined) {
      return yield* new UsageError({ message: `--timeout must be from 1 to ${MAX_TIMEOUT_SECONDS}.` })
    }
    const HookServer = yield* Effect.promise(() => import("@signalbox/agents/HookServer"))
    yield* untilStopped(HookServer.serve(source, serve))
  })
).pipe(Command.withDescription(description))
