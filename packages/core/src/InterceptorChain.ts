import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Interceptor } from "./Interceptor.js"
import { Registered } from "./internal/Registered.js"

export interface Registration {
  /** Swaps these interceptors for others in one step, so that no message passes between the two sets. */
  replace(interceptors: ReadonlyArray<Interceptor>): Effect.Effect<void>
}

export interface Service {
  /** Adds interceptors until the scope closes. A message already on its way keeps the chain that it started with. */
  register(interceptors: ReadonlyArray<Interceptor>): Effect.Effect<Registration, never, Scope.Scope>
  /** The interceptors, in running order. */
  current(): ReadonlyArray<Interceptor>
}

export class InterceptorChain extends Context.Tag("signalbox/InterceptorChain")<InterceptorChain, Service>() {}

const make = (): Service => {
  const groups = new Map<object, ReadonlyArray<Interceptor>>()
  const inOrder = () => [...groups.values()].flat().sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
  let chain = inOrder()
  const change = (edit: () => void) =>
    Effect.sync(() => {
      edit()
      chain = inOrder()
    })
  return {
    current: () => chain,
    register: (interceptors) =>
      Effect.suspend(() => {
        const registration: Registration = {
          replace: (next) => change(() => groups.has(registration) && groups.set(registration, next))
        }
        return Effect.acquireRelease(
          Effect.as(
            change(() => groups.set(registration, interceptors)),
            registration
          ),
          () => change(() => groups.delete(registration))
        )
      })
  }
}

/**
 * An empty chain.
 *
 * @example
 * import { Layer } from "effect"
 * import { Interceptor, InterceptorChain } from "signalbox/core"
 *
 * const chain = InterceptorChain.layer([{ name: "slow", intercept: () => Interceptor.Delay("1s") }]).pipe(
 *   Layer.provideMerge(InterceptorChain.layerMemory)
 * )
 */
export const layerMemory: Layer.Layer<InterceptorChain> = Layer.sync(InterceptorChain, make)

/**
 * Adds interceptors to the chain that is provided, for as long as this Layer lives.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { InterceptorChain, Services } from "signalbox/core"
 *
 * const log = InterceptorChain.layer([{ name: "log", intercept: ({ message }) => Effect.log(message.method) }])
 * const services = Layer.provideMerge(log, Services.layerMemory)
 */
export const layer = (interceptors: ReadonlyArray<Interceptor>): Layer.Layer<never, never, InterceptorChain> =>
  Layer.scoped(
    Registered,
    Effect.tap(InterceptorChain, (chain) => chain.register(interceptors))
  )
