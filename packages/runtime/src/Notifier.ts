/** The service that sends notifications, and what their texts have in common. `Notify.ts` has its Layer. */
import type { Notification } from "@signalbox/node/Notifications"
import { shellWord } from "@signalbox/shared/Quoting"
import { escapeInvisible, shorten } from "@signalbox/shared/Wording"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Config } from "./Config.js"
import * as Home from "./Home.js"
import type { Settings } from "./Settings.js"

export class Notifier extends Context.Tag("signalbox/Notifier")<
  Notifier,
  {
    /** Sends in the background. `source` names whose doing it is, for the rate limit. */
    send(source: string, notification: Effect.Effect<Notification, unknown>): Effect.Effect<void>
  }
>() {}

const quoted = (word: string): string => {
  if (process.platform !== "win32") return shellWord(word)
  return /^[\w./:\\-]+$/.test(word) ? word : `"${word}"`
}

/** A command that reaches this process's store from any terminal. A team's callers are not told the server's paths. */
export const commandLine = ({ home, file }: Settings["Type"], { store, auth }: Config, words: string): string => {
  const isUsual = auth !== undefined || home === Home.standard()
  const namesFile = auth === undefined && store !== undefined && file !== undefined && file !== Home.configFile(home)
  const flags = [...(isUsual ? [] : ["--home", home]), ...(namesFile ? ["--config", file] : [])]
  return ["signalbox", words, ...flags.map(quoted)].join(" ")
}

/** On one line, so that no text of a caller's can pass for a line of ours. */
export const shown = (text: string, max = 100): string => shorten(escapeInvisible(text.slice(0, max + 1)), max)
