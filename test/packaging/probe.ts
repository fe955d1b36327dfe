// Compiled and run against an installed package. If its types had decayed to `any`, the expected errors would be absent.
import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import { Signalbox } from "signalbox"
import { Handler, InterceptorChain, type Server } from "signalbox/core"

export const mistakes = () => [
  // @ts-expect-error a limit is a number
  Signalbox.layer({ limits: { maxClients: "many" } }),
  // @ts-expect-error capabilities have a type, which comes from another of the workspace's packages
  Handler.make({ describe: () => Effect.succeed({ capabilities: 1 }) }),
  // @ts-expect-error what is marked as internal is not in the published types
  (server: Server.Service) => server.signIn,
  // @ts-expect-error the service has not been provided
  Effect.runPromise(InterceptorChain.InterceptorChain)
]

for (const name of [
  "protocol",
  "core",
  "node",
  "store",
  "auth",
  "telemetry",
  "console",
  "gateway",
  "models",
  "testing"
]) {
  assert.notDeepEqual(Object.keys(await import(`signalbox/${name}`)), [], `signalbox/${name} exports nothing`)
}

const internal = "signalbox/dist/lib/core/src/Handler.js"
await assert.rejects(import(internal), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" })

const description = await Handler.Handler.pipe(
  Effect.flatMap((handler) => handler.describe({ principal: "local", transport: "memory", capabilities: {} })),
  Effect.provide(Signalbox.layer()),
  Effect.runPromise
)
assert.ok(description.capabilities.tools, "the provided server has tools")
console.log("The Layers load, with their types.")
