/** Keeps the chain in step with the config's `rules` and `interceptors`. */
import type { Interceptor } from "@signalbox/core/Interceptor"
import { InterceptorChain } from "@signalbox/core/InterceptorChain"
import * as Rules from "@signalbox/core/Rules"
import { canonical } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Config } from "./Config.js"
import type { Problem } from "./config/Problem.js"
import type { ConfigError } from "./Failure.js"
import { proxiedName } from "./Launch.js"
import { Settings } from "./Settings.js"

/** Interceptors by the setting that made them. What a reload leaves unchanged keeps its state, such as a rate's count. */
type Built = ReadonlyMap<string, ReadonlyArray<Interceptor>>

/** For `Settings.reject`, which adds the rule's place in the file. */
export const problemOf = ({ index, field, message }: Rules.InvalidRule): Problem => ({
  path: ["rules", index, field],
  message
})

const build = Effect.fnUntraced(function* ({ rules = [], interceptors = [] }: Config, before: Built) {
  const built = new Map<string, ReadonlyArray<Interceptor>>()
  const names = new Set<string>()
  for (const interceptor of yield* Effect.mapError(Rules.compile(rules), problemOf)) {
    const key = canonical(rules.find(({ name }) => name === interceptor.name))
    built.set(key, before.get(key) ?? [interceptor])
    names.add(interceptor.name)
  }
  for (const [index, setting] of interceptors.entries()) {
    const problem = (message: string): Problem => ({ path: ["interceptors", index], message })
    const key = canonical(setting)
    const Modules = yield* Effect.promise(() => import("./Modules.js"))
    const loaded = before.get(key) ?? (yield* Effect.mapError(Modules.loadInterceptors(setting), problem))
    for (const { name } of loaded) {
      // An approval is given to a name, so one must not stand for two.
      if (names.has(name)) return yield* Effect.fail(problem(`A rule or interceptor is already named '${name}'.`))
      names.add(name)
    }
    built.set(key, loaded)
  }
  return built
})

/** A rule that is written for an aggregated server lets every call through once that server is proxied. */
const warnOfPrefixes = Effect.fnUntraced(function* (
  front: string | undefined,
  config: Config,
  { reject }: Settings["Type"]
) {
  if (front === undefined || !config.rules?.length) return
  const { prefixedInVain } = yield* Effect.promise(() => import("./RuleNames.js"))
  for (const problem of prefixedInVain(front, config)) {
    yield* Effect.logWarning(reject(problem).message)
  }
})

export const layer: Layer.Layer<never, ConfigError, Settings | InterceptorChain> = Layer.scopedDiscard(
  Effect.gen(function* () {
    const registration = yield* (yield* InterceptorChain).register([])
    const [settings, front] = [yield* Settings, yield* proxiedName]
    let current: Built = new Map()
    yield* settings.follow(["rules", "interceptors"], (config) =>
      Effect.map(build(config, current), (next) =>
        Effect.suspend(() => {
          current = next
          return registration.replace([...next.values()].flat())
        }).pipe(Effect.zipRight(warnOfPrefixes(front, config, settings)))
      )
    )
  })
)

/** Compiles the config's rules and uses none. Modules are left alone, since loading one runs it. */
export const checkRules: Effect.Effect<void, ConfigError, Settings> = Effect.gen(function* () {
  const { current, reject } = yield* Settings
  yield* Effect.mapError(Rules.compile((yield* current).rules ?? []), (error) => reject(problemOf(error)))
})
