/** Which files consultations may read, by the config's `roots` and `files`. */
import { statSync } from "node:fs"
import { homedir } from "node:os"
import { dirname } from "node:path"
import { FileAccess, type Options } from "@signalbox/models/FileAccess"
import type { FileIndex } from "@signalbox/models/FileIndex"
import type { Database } from "@signalbox/store/Database"
import * as SqlFileIndex from "@signalbox/store/SqlFileIndex"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Config } from "./Config.js"
import type { ConfigError } from "./Failure.js"
import { Launch } from "./Launch.js"
import { InvalidSetting, Settings } from "./Settings.js"

const isFolder = (path: string): boolean => {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

const findStrayRoot = ({ roots = [] }: Config): Effect.Effect<void, InvalidSetting> => {
  const index = roots.findIndex((root) => !isFolder(root))
  return index < 0
    ? Effect.void
    : new InvalidSetting({ path: ["roots", index], message: `${roots[index]} is not a folder` })
}

export const checkRoots: Effect.Effect<void, ConfigError, Settings> = Effect.flatMap(Settings, ({ current, reject }) =>
  Effect.mapError(Effect.flatMap(current, findStrayRoot), reject)
)

/** Some clients start their servers in `/`, and nobody means the whole disk by that. */
const defaultRoots = (): ReadonlyArray<string> => (dirname(process.cwd()) === process.cwd() ? [] : [process.cwd()])

const layerAccess = Layer.scoped(
  FileAccess,
  Effect.gen(function* () {
    const settings = yield* Settings
    const { stdio } = yield* Launch
    yield* settings.follow(["roots", "files"], (config) => Effect.as(findStrayRoot(config), Effect.void))
    const optionsOf = ({ allowedHosts, files, roots }: Config): Options => ({
      ...files,
      roots: roots ?? defaultRoots(),
      // Behind a proxy, a caller who did not sign in may still be on another machine.
      clientRoots: roots === undefined && (stdio === true || !allowedHosts?.length),
      remote: roots !== undefined,
      base: settings.directory,
      // These hold other conversations, and may hold keys.
      never: [settings.home, ...(settings.file === undefined ? [] : [settings.file])],
      home: homedir(),
      configHome: process.env.XDG_CONFIG_HOME || undefined
    })
    return { current: Effect.map(settings.current, optionsOf) }
  })
)

export const layer: Layer.Layer<FileAccess | FileIndex, ConfigError, Settings | Database> = Layer.merge(
  layerAccess,
  SqlFileIndex.layer
)
