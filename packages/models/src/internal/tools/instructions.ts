/** What each caller is told about consulting. */
import type { Caller } from "@signalbox/core/Call"
import * as Handler from "@signalbox/core/Handler"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Adapter } from "../../Adapter.js"
import { FileAccess, type Options } from "../../FileAccess.js"
import { howToEnable } from "../choosing.js"
import { isRemote, mayRead, takesRootsOf } from "../context/access.js"

const onFiles = (access: Options | undefined, caller: Caller): string => {
  const { principal } = caller
  if (!mayRead(access, principal) && !takesRootsOf(access, caller))
    return "put the text of files in 'instructions': this server reads none for you"
  return isRemote(principal)
    ? "put the text of your own files in 'instructions'. Paths in 'context' name files on the server, not on your machine"
    : "attach files with 'context'"
}

export const instructions = (adapters: ReadonlyArray<Adapter>): Effect.Effect<Handler.Service> =>
  Effect.map(Effect.serviceOption(FileAccess), (service) => {
    const current: Effect.Effect<Options | undefined> =
      Option.getOrUndefined(service)?.current ?? Effect.succeed(undefined)
    const textFor = (access: Options | undefined, caller: Caller) =>
      adapters.some(({ missing }) => missing === undefined)
        ? `Use review to have other models review a git change, and chat for any other second opinion. A model sees only what you give it, so ${onFiles(access, caller)}. Reuse session_id for follow-ups.`
        : `No model provider is configured yet (${howToEnable(adapters)}).`
    return Handler.make({
      describe: (caller) =>
        Effect.map(current, (access) => ({ capabilities: {}, instructions: textFor(access, caller) }))
    })
  })
