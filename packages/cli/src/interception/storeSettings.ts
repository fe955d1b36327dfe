/**
 * The Settings of an approver, who needs only `store`. The rest of the config may be half edited, or name variables
 * that only the agent's environment has, while calls wait on the last good rules.
 */
import { existsSync } from "node:fs"
import { objectOrEmpty } from "@signalbox/protocol/Json"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { parse } from "jsonc-parser"
import { resolvePath } from "../config/Fields.js"
import * as Load from "../config/Load.js"
import type { ConfigError } from "../Failure.js"
import * as Home from "../Home.js"
import * as Settings from "../Settings.js"

export const storeSettings = (given: string | undefined): Layer.Layer<Settings.Settings, ConfigError> =>
  Layer.unwrapEffect(
    Effect.gen(function* () {
      const file = given === undefined ? Home.configFile(Home.locate()) : resolvePath(process.cwd(), given)
      const text = given === undefined && !existsSync(file) ? "" : yield* Load.readText(file)
      if (!text.includes('"store"')) return Settings.layer({})
      // This parser reads past mistakes. If they hide the store, the strict one says what they are.
      const { store } = objectOrEmpty(
        yield* Effect.orElseSucceed(
          Effect.try(() => parse(text)),
          () => undefined
        )
      )
      return typeof store === "string" ? Settings.layer({ store }) : Settings.layerFile({ file })
    })
  )
