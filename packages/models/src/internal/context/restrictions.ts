/** Keeps restricted files from a provider that joins a conversation later. */
import * as Effect from "effect/Effect"
import type { Turn } from "../../Conversations.js"
import { ContextError } from "../../Errors.js"
import type { Options } from "../../FileAccess.js"
import * as Guard from "./guard.js"
import { makePause } from "./pace.js"

/**
 * Leaving the file out would not do: any later question or answer may quote it. So the whole conversation is refused.
 * Today's restrictions are applied, under the roots that each turn had.
 */
export const check = Effect.fnUntraced(function* (
  options: Options,
  provider: string,
  turns: ReadonlyArray<Turn>
): Effect.fn.Return<void, ContextError> {
  if (options.restrict === undefined) return
  const pause = makePause()
  for (const { trail } of turns) {
    if (trail === undefined) continue
    const guard = Guard.make({ ...options, roots: [...trail.roots, ...options.roots] }, provider)
    for (const path of trail.exposed) {
      const only = guard.reservedFor(path)
      yield* pause
      if (only === undefined) continue
      return yield* new ContextError({
        message:
          `This conversation holds '${guard.name(path)}', which 'files.restrict' in the config keeps from the provider ` +
          `'${provider}', and its answers may quote that file. Nothing was sent. Use a new session_id` +
          (only.length === 0 ? "." : `, or continue with a model of ${only.join(" or ")}.`)
      })
    }
  }
})

/** For files that were only named to a model: one path under each restriction is enough to bind the conversation. */
export const witnesses = (options: Options, named: ReadonlyArray<string>): Array<string> =>
  (options.restrict ?? []).flatMap(({ paths }) => {
    const guard = Guard.make({ ...options, restrict: [{ paths, only: [] }] }, "")
    return named.find((path) => guard.reservedFor(path) !== undefined) ?? []
  })
