/** The secrets that this process knows of, which must reach no tape and no history. */

import * as Redaction from "@signalbox/core/Redaction"
import { secretsOf } from "@signalbox/gateway/Secrets"
import { kindOf } from "@signalbox/shared/Secrets"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Config } from "../Config.js"
import type { ConfigError } from "../Failure.js"
import { upstreamsOf } from "../gateway/layer.js"
import { Launch } from "../Launch.js"
import { Settings } from "../Settings.js"

const ofEnvironment = (): ReadonlyArray<string> =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    (kindOf(name) ?? "parameter") !== "parameter" ? [value.trim()] : []
  )

const ofConfig = ({ models, store }: Config): ReadonlyArray<string> => [
  ...Object.values(models?.endpoints ?? {}).flatMap(({ apiKey, url, headers }) => [
    apiKey ?? "",
    ...secretsOf({ url, headers })
  ]),
  ...(store === undefined ? [] : secretsOf({ url: store.replace(/\?.*/, "") }))
]

/** It learns the secrets of servers that a reload adds, and forgets none. */
export const redaction: Effect.Effect<Redaction.Redaction, ConfigError, Settings | Scope.Scope> = Effect.gen(
  function* () {
    const { front } = yield* Launch
    const settings = yield* Settings
    const made = Redaction.make([...ofEnvironment(), ...ofConfig(yield* settings.current)])
    if (typeof front === "object") made.add(secretsOf(front.target))
    else {
      yield* settings.follow(["mcpServers"], (config) =>
        Effect.map(upstreamsOf(config, settings.directory, front), (upstreams) =>
          Effect.sync(() => made.add(upstreams.flatMap(({ target }) => secretsOf(target))))
        )
      )
    }
    return made
  }
)
