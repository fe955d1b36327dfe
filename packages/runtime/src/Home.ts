/** The folder that holds Signalbox's state. */
import { chmodSync, mkdirSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import envPaths from "env-paths"
import { resolvePath } from "./config/paths.js"
import { ConfigError } from "./Failure.js"

const STICKY = 0o1000

/** The user's data directory. */
export const standard = (): string => envPaths("signalbox", { suffix: "" }).data

/** The folder given, or `SIGNALBOX_HOME`, or the user's data directory. */
export const locate = (given?: string): string =>
  resolvePath(process.cwd(), given || process.env.SIGNALBOX_HOME || standard())

export const configFile = (home: string): string => join(home, "config.json")

/** Creates the folder, or closes an existing one to others, unless it is plainly not ours alone, like /tmp. */
export const prepare = (home: string): Effect.Effect<void, ConfigError> =>
  Effect.try({
    try: () => {
      mkdirSync(home, { recursive: true, mode: 0o700 })
      const { mode, uid } = statSync(home)
      const ours = uid === process.getuid?.() && (mode & STICKY) === 0 && home !== homedir()
      if (ours && (mode & 0o077) !== 0) chmodSync(home, 0o700)
    },
    catch: (error) =>
      new ConfigError({
        message: `Cannot keep state in ${home} (${(error as NodeJS.ErrnoException).code}). Set SIGNALBOX_HOME to a folder that you can write to.`
      })
  })
