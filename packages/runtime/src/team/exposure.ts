import { isLoopback } from "@signalbox/shared/Hosts"
import * as Effect from "effect/Effect"
import { UsageError } from "../Failure.js"
import { Settings } from "../Settings.js"

/** Refuses to listen beyond loopback without sign-in. Run it before anything is started. */
export const checkExposure = Effect.fnUntraced(function* (
  host: string | undefined
): Effect.fn.Return<void, UsageError, Settings> {
  if (host === undefined || isLoopback(host)) return
  const { auth, allowedHosts = [] } = yield* (yield* Settings).current
  if (auth === undefined) {
    return yield* new UsageError({
      message: `--host ${host} would let anyone on the network use your keys and servers. Use a loopback address, or add "auth": { "tokens": true } to the config and run: signalbox tokens create NAME`
    })
  }
  if (allowedHosts.length === 0 && auth.oauth === undefined && /^(0\.0\.0\.0|::)?$/.test(host)) {
    yield* Effect.logWarning("Clients on other machines are refused until allowedHosts has the name that they use.")
  }
})
