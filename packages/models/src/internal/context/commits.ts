/** A commit's message tells of every file that the commit changed, so it is restricted if one of those is. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { Options } from "../../FileAccess.js"
import * as Git from "./git.js"
import { BARRED, type Guard } from "./guard.js"
import { findSecret } from "./secrets.js"

/** Options of `git log` for the changes of one commit, be it the first or a merge. */
export const ONE_COMMIT: ReadonlyArray<string> = ["-z", "--no-walk", "--format=", "--no-renames", "--root", "-m"]

/** The files that a commit changed. They are looked up only under restrictions. */
export const touchedBy = Effect.fnUntraced(function* (
  repository: Git.Repository,
  id: string,
  { restrict = [] }: Options
): Effect.fn.Return<ReadonlyArray<string>, Git.GitError> {
  if (restrict.length === 0) return []
  const output = yield* Git.run(repository, { name: "log", options: [...ONE_COMMIT, "--name-only"], revisions: [id] })
  return Git.records(output).map((name) => Path.join(repository.top, name))
})

/** Why the message may not be sent, if it may not. */
export const refusalOfMessage = (guard: Guard, message: string, touched: ReadonlyArray<string>): string | undefined =>
  touched.some((path) => guard.reservedFor(path) !== undefined) ? BARRED : findSecret(message)
