/** The secrets that this process knows of, which must reach no tape and no history. */
import { isSecretKey } from "@signalbox/core/internal/tape/shapes"
import * as Redaction from "@signalbox/core/Redaction"
import { secretsOf } from "@signalbox/gateway/internal/secrets"
import type { Upstream } from "@signalbox/gateway/Upstream"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import type * as Scope from "effect/Scope"
import type { Config } from "../Config.js"
import type { ConfigError } from "../Failure.js"
import { upstreamsOf } from "../gateway/layer.js"
import { Launch } from "../Launch.js"
import { Settings } from "../Settings.js"

/** Hiding these would take ordinary words and paths out of every answer. */
const plainName =
  /^(\w*PATH|HOME|PWD|USER|SHELL|LANG|LC_\w+|TZ|TERM|\w*(_DIR|_ENV|LOG_LEVEL)|accept|content-type|user-agent)$/i

const withoutPlain = (values: Readonly<Record<string, string>> = {}) =>
  Record.filter(values, (_, name) => !plainName.test(name))

const ofUpstream = ({ target }: Upstream): ReadonlyArray<string> => {
  if ("command" in target) return secretsOf({ ...target, env: withoutPlain(target.env) })
  return "url" in target ? secretsOf({ ...target, headers: withoutPlain(target.headers) }) : []
}

const ofEnvironment = (): ReadonlyArray<string> =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    name !== "PWD" && (isSecretKey(name) || name.endsWith("_KEY")) ? [value.trim()] : []
  )

const ofConfig = ({ models, store }: Config): ReadonlyArray<string> => [
  ...Object.values(models?.endpoints ?? {}).flatMap(({ apiKey, url, headers }) => [
    apiKey ?? "",
    ...secretsOf({ url, headers: withoutPlain(headers) })
  ]),
  ...(store === undefined ? [] : secretsOf({ url: store.replace(/\?.*/, "") }))
]

/** It learns the secrets of servers that a reload adds, and forgets none. */
export const redaction: Effect.Effect<Redaction.Redaction, ConfigError, Settings | Scope.Scope> = Effect.gen(
  function* () {
    const { front } = yield* Launch
    const settings = yield* Settings
    const made = Redaction.make([...ofEnvironment(), ...ofConfig(yield* settings.current)])
    if (typeof front === "object") made.add(ofUpstream(front))
    else {
      yield* settings.follow(["mcpServers"], (config) =>
        Effect.map(upstreamsOf(config, settings.directory, front), (upstreams) =>
          Effect.sync(() => made.add(upstreams.flatMap(ofUpstream)))
        )
      )
    }
    return made
  }
)
