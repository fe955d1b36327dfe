/** The one part of `models` that follows the config while the server runs. */
import { isDeepStrictEqual } from "node:util"
import type { Budget } from "@signalbox/models/Ledger"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Config } from "../Config.js"
import type { ConfigError } from "../Failure.js"
import { InvalidSetting, Settings } from "../Settings.js"
import { forms, local, ofToken, ofUser } from "../team/principals.js"

const isPrincipal = (name: string): boolean =>
  name === local || [ofToken(""), ofUser("")].some((prefix) => name.startsWith(prefix) && name !== prefix)

/** A limit for a name that no caller can have would do nothing, without a word. */
export const checkBudget = ({ auth, models }: Config): Effect.Effect<void, InvalidSetting> => {
  const stray = auth && Object.keys(models?.budget?.principals ?? {}).find((name) => !isPrincipal(name))
  return stray === undefined
    ? Effect.void
    : new InvalidSetting({
        path: ["models", "budget", "principals", stray],
        message: `must be ${forms}`
      })
}

const warnOfRest = (started: Config["models"] = {}, next: Config["models"] = {}): Effect.Effect<void> => {
  const keys = Object.keys({ ...started, ...next }) as Array<keyof typeof next>
  const waiting = keys.filter((key) => key !== "budget" && !isDeepStrictEqual(started[key], next[key]))
  return waiting.length === 0
    ? Effect.void
    : Effect.logWarning(`Restart Signalbox to apply the change to ${waiting.map((key) => `models.${key}`).join(", ")}.`)
}

/** Gives the Effect that reads the budget in force. */
export const followBudget: Effect.Effect<Effect.Effect<Budget>, ConfigError, Settings | Scope.Scope> = Effect.gen(
  function* () {
    const { current, follow } = yield* Settings
    const { models: started } = yield* current
    yield* follow(["models"], (config) => Effect.as(checkBudget(config), warnOfRest(started, config.models)))
    return Effect.map(current, ({ models }) => models?.budget ?? {})
  }
)
