/** The project that this process works for. */
import { realpathSync } from "node:fs"
import * as Effect from "effect/Effect"
import { Settings } from "./Settings.js"

/** A team's server is started from wherever its release lies, which must not move anybody's conversations. */
const TEAM_PROJECT = "team"

export const namedProject: Effect.Effect<string | undefined, never, Settings> = Effect.gen(function* () {
  const { auth, models } = yield* (yield* Settings).current
  return models?.project ?? (auth === undefined ? undefined : TEAM_PROJECT)
})

/** Where an approval counts. It is the folder and not its repository, since a call does something else in each. */
export const approvalProject: Effect.Effect<string, never, Settings> = Effect.map(
  namedProject,
  (named) => named ?? realpathSync(process.cwd())
)
