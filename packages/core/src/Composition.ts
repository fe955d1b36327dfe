/**
 * Sign-in, recording and rules are optional, so the types cannot tell when one misses its Server, or reaches another.
 * This refuses the first and prevents the second.
 */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { Authenticator } from "./Authenticator.js"
import type { Interceptor } from "./Interceptor.js"
import * as Chain from "./InterceptorChain.js"
import { Registered } from "./internal/Registered.js"
import { Observer } from "./Observer.js"
import { TapeRecorder } from "./TapeRecorder.js"

export class CompositionError extends Data.TaggedError("CompositionError")<{ readonly message: string }> {}

type AnyContext = Context.Context<never>

const optionalKeys = [Authenticator, TapeRecorder, Observer, Chain.InterceptorChain, Registered].map(({ key }) => key)

/** For the optional services of the nearest isolated Layer: what each took the place of, if anything. */
class Shadowed extends Context.Reference<Shadowed>()("signalbox/Composition/Shadowed", {
  defaultValue: (): ReadonlyMap<unknown, unknown> => new Map()
}) {}

/** The context as it was before an isolated Layer added its optional services. */
const unshadowed = <R>(context: Context.Context<R>, shadowed: Shadowed["Type"]): Context.Context<R> => {
  const services = new Map(context.unsafeMap)
  for (const key of optionalKeys.filter((key) => shadowed.has(services.get(key)))) {
    const before = shadowed.get(services.get(key))
    if (before === undefined) services.delete(key)
    else services.set(key, before)
  }
  return Context.unsafeMake(services)
}

/**
 * Builds a Layer apart from the rest of the program. It shares no memoized Layer with its neighbours, and takes no
 * optional service from another isolated Layer that it is built under.
 */
export const isolate = <A, E, R>(layer: Layer.Layer<A, E, R>): Layer.Layer<A, E, R> =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const outer = yield* Shadowed
      const given = unshadowed(yield* Effect.context<R>(), outer)
      const scope = yield* Effect.scope
      const built = yield* Effect.mapInputContext(Layer.buildWithScope(layer, scope), (_: AnyContext) => given)
      const own = optionalKeys.filter((key) => built.unsafeMap.has(key))
      const shadowed = new Map([
        ...outer,
        ...own.map((key) => [built.unsafeMap.get(key), given.unsafeMap.get(key)] as const)
      ])
      return Context.add(built, Shadowed, shadowed)
    })
  )

const chainsIn = (context: AnyContext): ReadonlyArray<Chain.Service> => [
  ...new Set([
    ...Option.toArray(Context.getOption(context, Chain.InterceptorChain)),
    ...Option.toArray(Context.getOption(context, Registered))
  ])
]

/** A new chain that also runs the interceptors which it is provided with. What is registered in it never reaches them. */
export const layerOwnChain: Layer.Layer<Chain.InterceptorChain> = Layer.effect(
  Chain.InterceptorChain,
  Effect.gen(function* () {
    const given = chainsIn(yield* Effect.context<never>())
    const own = yield* Effect.provide(Chain.InterceptorChain, Chain.layerMemory)
    if (given.length === 0) return own
    const chains = [...given, own]
    let parts: ReadonlyArray<ReadonlyArray<Interceptor>> = []
    let merged: ReadonlyArray<Interceptor> = []
    const current = () => {
      if (chains.some((chain, index) => chain.current() !== parts[index])) {
        parts = chains.map((chain) => chain.current())
        merged = [...new Set(parts.flat())].sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
      }
      return merged
    }
    return { ...own, current }
  })
)

/** The name of an interceptor in `other` that `chain` does not run. */
const missedBy = (chain: Chain.Service, other: Chain.Service): string | undefined =>
  other === chain ? undefined : other.current().find((one) => !chain.current().includes(one))?.name

/** For a transport, in its own context. `signsIn` is false if it never asks the Server who calls. */
export type Check = (signsIn: boolean) => Effect.Effect<void, CompositionError>

/** Run as a Server is made. Its check fails for what a transport is given and the Server was not. */
export const makeCheck: Effect.Effect<Check, never, Chain.InterceptorChain> = Effect.gen(function* () {
  const given: AnyContext = yield* Effect.context<never>()
  const shadowed = yield* Shadowed
  const chain = yield* Chain.InterceptorChain
  const givenChains = chainsIn(given)
  // Nearer services may have been meant to take their place, so this is no error.
  for (const name of givenChains.flatMap((other) => missedBy(chain, other) ?? [])) {
    yield* Effect.logWarning(`'${name}' does not apply to this Server, which has another InterceptorChain.`)
  }

  const findBeside = (context: AnyContext, signsIn: boolean): string | undefined => {
    const isBeside = ({ key }: { readonly key: string }) => {
      const service = context.unsafeMap.get(key)
      return service !== undefined && service !== given.unsafeMap.get(key) && !shadowed.has(service)
    }
    if (signsIn && !given.unsafeMap.has(Authenticator.key) && isBeside(Authenticator)) return "the Authenticator"
    if (isBeside(TapeRecorder)) return "the TapeRecorder"
    if (isBeside(Observer)) return "the Observer"
    const others = chainsIn(context).filter((other) => !givenChains.includes(other) && !shadowed.has(other))
    return others.flatMap((other) => missedBy(chain, other) ?? []).map((name) => `the rule or interceptor '${name}'`)[0]
  }

  return (signsIn) =>
    Effect.contextWithEffect((context: AnyContext) => {
      const beside = findBeside(context, signsIn)
      if (beside === undefined) return Effect.void
      return new CompositionError({
        message: `The Server was made without ${beside}, which is merged beside it. Provide that to Server.layer or Signalbox.layer or, if it is meant for something else, to that alone, with Layer.provide.`
      })
    })
})
