/** `signalbox notify`. A server only logs a notifier's failure, and most agents hide that log. */
import * as Command from "@effect/cli/Command"
import { CommandError, Reported } from "@signalbox/runtime/Failure"
import { deliver } from "@signalbox/runtime/Notify"
import { Settings } from "@signalbox/runtime/Settings"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"

const sample = { title: "Signalbox test", message: "A pause will reach you like this.", link: undefined, details: {} }

export const notify = Command.make("notify", Flags.source, (flags) =>
  Effect.gen(function* () {
    const outcomes = yield* deliver(yield* Settings, sample)
    if (outcomes.length === 0) {
      return yield* new CommandError({ message: 'The config notifies nobody. Add "notify": { "desktop": true }.' })
    }
    for (const { way, problem } of outcomes) yield* Output.print(`${way}: ${problem ?? "sent"}`)
    if (outcomes.some(({ problem }) => problem !== undefined)) return yield* new Reported()
  }).pipe(Flags.withSettings(flags, ["notify"]))
).pipe(Command.withDescription("Send a test notification in each way that the config's notify names"))
