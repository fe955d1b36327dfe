/** Every command of `signalbox`, in the order of its help. A command's code loads only when it is run. */
import type { Command } from "@effect/cli/Command"
import type { FileSystem } from "@effect/platform/FileSystem"
import type { Path } from "@effect/platform/Path"
import type { Terminal } from "@effect/platform/Terminal"

/** A command provides whatever else it needs itself; see `Flags.withSettings`. */
// biome-ignore lint/suspicious/noExplicitAny: a command is invariant in its name and its parsed arguments
export type AnyCommand = Command<any, FileSystem | Path | Terminal, unknown, any>

export const commands: Readonly<Record<string, () => Promise<AnyCommand>>> = {
  init: async () => (await import("./setup/commands.js")).init,
  doctor: async () => (await import("./setup/commands.js")).doctor,
  ask: async () => (await import("./ask/commands.js")).ask,
  review: async () => (await import("./ask/commands.js")).review,
  serve: async () => (await import("./serve/commands.js")).serve,
  hook: async () => (await import("./hook/commands.js")).hook,
  call: async () => (await import("./call/commands.js")).call,
  console: async () => (await import("./console/commands.js")).console,
  pauses: async () => (await import("./interception/commands.js")).pauses,
  notify: async () => (await import("./interception/notify.js")).notify,
  pins: async () => (await import("./pins/commands.js")).pins,
  rules: async () => (await import("./tapes/commands.js")).rules,
  history: async () => (await import("./tapes/commands.js")).history,
  tape: async () => (await import("./tapes/commands.js")).tape,
  replay: async () => (await import("./tapes/commands.js")).replay,
  models: async () => (await import("./models/commands.js")).models,
  conversations: async () => (await import("./models/conversations.js")).conversations,
  spend: async () => (await import("./models/spend.js")).spend,
  sessions: async () => (await import("./store/commands.js")).sessions,
  login: async () => (await import("./login/commands.js")).login,
  logout: async () => (await import("./login/commands.js")).logout,
  tokens: async () => (await import("./team/commands.js")).tokens,
  config: async () => (await import("./config/commands.js")).config
}
