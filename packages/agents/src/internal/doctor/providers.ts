/** The checks of providers' keys and names. Only `askProviders` contacts anyone. */

import { apiName } from "@signalbox/models/Blueprint"
import { Catalogue, type Provider } from "@signalbox/models/Catalogue"
import { howToEnable } from "@signalbox/models/Reports"
import type { Config } from "@signalbox/runtime/Config"
import { compose } from "@signalbox/runtime/compose"
import type { Environment } from "@signalbox/runtime/config/Variables"
import { connect } from "@signalbox/runtime/connect"
import { GivesHandles, layerCatalogue } from "@signalbox/runtime/Models"
import { Settings } from "@signalbox/runtime/Settings"
import { didYouMean } from "@signalbox/shared/Suggest"
import { firstFew } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { PROVIDER_KEYS } from "../entries.js"
import { type Finding, fault, ok, warning } from "./Finding.js"

const SLIPS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^\$|^%.*%$/, "a reference that nothing has expanded"],
  [/["'“”‘’<>]/, "quotes or brackets"],
  [/[^\x21-\x7e]/, "a space or an unusual character"]
]

const checkKeyShapes = (env: Environment): ReadonlyArray<Finding> =>
  PROVIDER_KEYS.flatMap((name) => {
    const slip = SLIPS.find(([pattern]) => pattern.test(env[name]?.trim() ?? ""))?.[1]
    return slip === undefined ? [] : [fault("keys", `${name} holds ${slip}.`, "Set it to the key alone.")]
  })

/** Only a warning: refusing the config would leave a running server without the restriction. */
const checkRestrictions = Effect.fnUntraced(function* (providers: ReadonlyArray<string>) {
  const { current, reject } = yield* Settings
  const choices = `The providers: ${providers.join(", ")}. OLLAMA_HOST and models.endpoints add more.`
  return ((yield* current).files?.restrict ?? []).flatMap(({ only }, index) =>
    only.flatMap((name, at) => {
      if (providers.includes(name)) return []
      const { message } = reject({ path: ["files", "restrict", index, "only", at], message: "names no provider." })
      return warning("files", message, didYouMean(name, providers).trim() || choices)
    })
  )
})

export const checkKeys: Effect.Effect<ReadonlyArray<Finding>, never, Settings> = Effect.gen(function* () {
  const adapters = yield* (yield* Catalogue).adapters
  const ready = adapters.filter(({ missing }) => missing === undefined).map(({ provider }) => provider)
  const found =
    ready.length > 0
      ? ok("keys", `Set for ${ready.join(", ")}`)
      : warning(
          "keys",
          "No model provider is configured.",
          `To consult models, enable one.\n${howToEnable(adapters).replaceAll("; ", "\n")}`
        )
  const restrictions = yield* checkRestrictions(adapters.map(({ provider }) => provider))
  return [found, ...checkKeyShapes(process.env), ...restrictions]
}).pipe(
  Effect.provide(layerCatalogue),
  Effect.catchAll(({ message }) => Effect.succeed([fault("models", message, 'Correct "models" in the config.')]))
)

/** The same settings without their servers, which have a check of their own. */
const withoutServers = (settings: Settings["Type"]): Settings["Type"] => {
  const strip = (config: Config): Config => ({ ...config, mcpServers: {} })
  return {
    ...settings,
    current: Effect.map(settings.current, strip),
    follow: (keys, prepare) => settings.follow(keys, (config) => prepare(strip(config)))
  }
}

const FIX = "Check the provider's key and base URL, your account with it, and the network."

const MAX_NAMED = 12

/** Dated snapshots count as the model that they are of. A provider that cannot be asked has a fault of its own. */
const nameLacking = ({ adapter, models }: Provider): Effect.Effect<ReadonlyArray<Finding>> =>
  (adapter.listed ?? Effect.succeed([])).pipe(
    Effect.timeout("10 seconds"),
    Effect.orElseSucceed(() => []),
    Effect.map((listed) => {
      const undated = (name: string) => name.replace(/-(\d{4}-?\d\d-?\d\d|latest)$/, "")
      const known = new Set(models.map(({ blueprint }) => undated(apiName(blueprint))))
      const lacking = [...new Set(listed.map(undated))].filter((name) => !known.has(name))
      const names = firstFew(lacking, MAX_NAMED)
      const text = `${adapter.provider} also lists ${names}. To use one, add it under models.custom.`
      return lacking.length === 0 ? [] : [ok("catalogue", text)]
    })
  )

/** Goes the way of any consultation, so rules apply and the cost is booked. */
export const askProviders: Effect.Effect<ReadonlyArray<Finding>, never, Settings> = Effect.gen(function* () {
  const client = yield* connect
  const providers = (yield* (yield* Catalogue).providers).filter(({ adapter }) => adapter.missing === undefined)
  const answers = yield* Effect.forEach(
    providers,
    ({ adapter: { provider }, models, problem }) => {
      const check = `provider ${provider}`
      const id = models.find(({ blueprint }) => blueprint.shutdown === undefined)?.blueprint.id
      if (id === undefined) return Effect.succeed(fault(check, problem ?? "It has no models.", FIX))
      return client.callTool("chat", { model: `${provider}/${id}`, instructions: "Reply with the word OK." }).pipe(
        Effect.timeoutFail({ duration: "45 seconds", onTimeout: () => ({ message: "No answer in 45 seconds." }) }),
        Effect.match({
          onFailure: ({ message }) => fault(check, message, FIX),
          onSuccess: ({ isError, content: [first] }) =>
            isError
              ? fault(check, first?.type === "text" ? first.text : "It failed.", FIX)
              : ok(check, `${id} answered`)
        })
      )
    },
    { concurrency: "unbounded" }
  )
  const lacking = yield* Effect.forEach(providers, nameLacking, { concurrency: "unbounded" })
  return [...answers, ...lacking.flat()]
}).pipe(
  Effect.scoped,
  Effect.provide(compose()),
  Effect.provideService(GivesHandles, false),
  Effect.updateService(Settings, withoutServers),
  Effect.catchAll(({ message }) =>
    Effect.succeed([fault("providers", `Not asked: ${message}`, "Mend the other faults first.")])
  )
)
