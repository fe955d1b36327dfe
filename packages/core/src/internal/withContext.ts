import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"

/**
 * `Effect.mapInputContext` in a fifth of the steps, for the path that every call takes. The saving is that an
 * interruption does not put the old context back, so `change` must only add to it.
 */
export const withContext = <A, E, R, R0>(
  work: Effect.Effect<A, E, R>,
  change: (current: Context.Context<R0>) => Context.Context<R>
): Effect.Effect<A, E, R0> =>
  Effect.withFiberRuntime((fiber) => {
    const before = fiber.currentContext
    const after = change(before as Context.Context<R0>) as Context.Context<never>
    if (after === before) return work as Effect.Effect<A, E>
    const leave = (exit: Exit.Exit<A, E>) => Effect.flatMap(FiberRef.set(FiberRef.currentContext, before), () => exit)
    return Effect.flatMap(FiberRef.set(FiberRef.currentContext, after), () =>
      Effect.matchCauseEffect(work as Effect.Effect<A, E>, {
        onFailure: (cause) => leave(Exit.failCause(cause)),
        onSuccess: (value) => leave(Exit.succeed(value))
      })
    )
  })

/** `Context.merge`, except that a context which has all of `services` already is returned as it is. */
export const including = <A, B>(current: Context.Context<A>, services: Context.Context<B>): Context.Context<A | B> => {
  for (const [key, service] of services.unsafeMap) {
    if (current.unsafeMap.get(key) !== service) return Context.merge(current, services)
  }
  return current as Context.Context<A | B>
}
