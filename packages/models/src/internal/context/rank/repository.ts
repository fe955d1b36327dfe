/** What git adds to the ranking. None of it is sent, and without git the ranking goes by the files alone. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Disk from "../disk.js"
import * as Git from "../git.js"
import type { Guard } from "../guard.js"
import type { Commit, History } from "./files.js"

const COMMITS = 500
const LIMITS: Git.Limits = { maxBytes: 16 * 1024 * 1024, timeoutMs: 5_000 }

/** The deepest folder of each root that holds all of that root's paths. */
export const commonFolders = (guard: Guard, paths: Iterable<string>): Array<string> => {
  const folders = new Map<string | undefined, string>()
  for (const path of paths) {
    const root = guard.roots.length === 1 ? undefined : guard.rootOf(path)
    let folder = folders.get(root) ?? Disk.asFolder(Path.dirname(path))
    while (!path.startsWith(folder)) folder = Disk.asFolder(Path.dirname(folder))
    folders.set(root, folder)
  }
  return [...folders.values()]
}

const historyAt = Effect.fnUntraced(function* (guard: Guard, top: string) {
  const repository = yield* Git.open(top, guard.options, LIMITS)
  const absolute = (name: string) => Path.join(top, name)
  const names = ["--name-only", "--no-renames", "-z"]
  const [log, diff] = yield* Effect.all(
    [
      Git.run(repository, {
        name: "log",
        options: [...names, `--max-count=${COMMITS}`, "--no-merges", "--format=%x01%s"],
        ...LIMITS
      }),
      Git.run(repository, { name: "diff", options: names, revisions: ["HEAD"], ...LIMITS })
    ],
    { concurrency: "unbounded" }
  )
  const commits = log
    .toString()
    .split("\x01")
    .slice(1)
    .map((record): Commit => {
      const [subject = "", ...paths] = record.split(/\0\n?/)
      return { subject, paths: paths.filter(Boolean).map(absolute) }
    })
  return { commits, uncommitted: Git.records(diff).map(absolute) } satisfies History
})

/** The history of the repositories that hold the folders, one after the other. */
export const history = Effect.fnUntraced(function* (
  guard: Guard,
  folders: ReadonlyArray<string>
): Effect.fn.Return<History> {
  const tops = new Set(folders.flatMap((folder) => Git.topOf(Path.resolve(folder)) ?? []))
  const histories = yield* Effect.allSuccesses([...tops].map((top) => historyAt(guard, top)))
  return {
    commits: histories.flatMap(({ commits }) => commits),
    uncommitted: histories.flatMap(({ uncommitted }) => uncommitted)
  }
})

const isWorktree = (top: string): boolean => {
  const link = Disk.read(Path.join(top, ".git"), 4096)
  // A submodule has such a file too, which leads to `modules`.
  return !Disk.isWithheld(link) && /[/\\]worktrees[/\\][^/\\]+$/.test(link.toString())
}

/** Makes a test of whether a file lies in one of the checkouts that is a linked work tree below one of the folders. */
export const worktreesBelow = (
  folders: ReadonlyArray<string>,
  checkouts: ReadonlyArray<string>
): ((path: string) => boolean) => {
  const below = checkouts.filter((top) => folders.some((folder) => top.startsWith(folder)))
  const worktrees = below.filter(isWorktree).map(Disk.asFolder)
  return (path) => worktrees.some((worktree) => path.startsWith(worktree))
}
