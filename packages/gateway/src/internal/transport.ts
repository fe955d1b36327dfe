import type { ClientTransport } from "@signalbox/core/ClientTransport"
import { TokenStore } from "@signalbox/core/TokenStore"
import * as Effect from "effect/Effect"
import type { SignIn, Upstream } from "../Upstream.js"
import type { GatewayContext } from "./GatewayContext.js"

export interface ProcessWatcher {
  conceal(line: string): string
  onSpawn(pid: number): void
  onStderr(line: string): void
  onExit(code: number | null, signal: string | null): void
}

const authorizerOf = async ({ command, ...options }: SignIn, tokens: TokenStore["Type"]) => {
  const OAuth = await import("@signalbox/node/OAuth")
  // The server chose these words, and a person may paste them into a shell.
  const flag = (scopes: ReadonlyArray<string>) =>
    ` --scope "${scopes.filter((scope) => /^[\w.:/@-]+$/.test(scope)).join(" ")}"`
  const advice = (scopes: ReadonlyArray<string>) =>
    command ? `Run: ${command}${scopes.length > 0 ? flag(scopes) : ""}` : ""
  return Effect.runSync(Effect.provideService(OAuth.make({ ...options, advice }), TokenStore, tokens))
}

export const transportOf = (
  target: Upstream["target"],
  watcher: ProcessWatcher,
  { maxMessageBytes, tokens }: GatewayContext
): Effect.Effect<ClientTransport> =>
  "open" in target
    ? Effect.succeed(target)
    : Effect.promise(async () => {
        const NodeClient = await import("@signalbox/node/NodeClient")
        if ("command" in target) return NodeClient.stdio({ ...target, ...watcher, maxMessageBytes })
        const auth = target.oauth && tokens && (await authorizerOf(target.oauth, tokens))
        return (target.sse ? NodeClient.sse : NodeClient.url)({ ...target, auth, maxMessageBytes })
      })
