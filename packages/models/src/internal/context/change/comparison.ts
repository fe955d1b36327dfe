/** Reads `diff` as the two versions of a repository that it compares. */
import { createHash } from "node:crypto"
import { shorten } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { ContextError } from "../../../Errors.js"
import { quote } from "../../text.js"
import * as Git from "../git.js"
import type { Comparison } from "../Receipt.js"

/** The reviewed sides that are not commits. */
export const WORK_TREE = "work tree"
export const INDEX = "index"

export const isCommit = (side: string): boolean => side !== WORK_TREE && side !== INDEX

const FORMS = `Give "uncommitted", "staged", a commit, or a range such as "main...HEAD".`
const DEEPEN = "This clone is shallow: fetch more of it, as with 'git fetch --unshallow'."

const short = (id: string): string => id.slice(0, 10)

const lineOf = (repository: Git.Repository, command: Git.Command) =>
  Effect.map(Git.run(repository, command), (output) => output.toString().trim())

/** Git answers a question about something that is not there by failing. */
const lookUp = (repository: Git.Repository, command: Git.Command) =>
  Effect.catchIf(
    lineOf(repository, command),
    ({ reason }) => reason === "Failed" || reason === "Refused",
    () => Effect.succeed(undefined)
  )

const findCommit = Effect.fnUntraced(function* (repository: Git.Repository, revision: string) {
  const id = yield* lookUp(repository, {
    name: "rev-parse",
    options: ["--verify"],
    revisions: [`${revision}^{commit}`]
  })
  return id !== undefined && /^[0-9a-f]+$/.test(id) ? id : undefined
})

const isShallow = (repository: Git.Repository) =>
  Effect.map(lineOf(repository, { name: "rev-parse", options: ["--is-shallow-repository"] }), (is) => is === "true")

const commitOf = Effect.fnUntraced(function* (repository: Git.Repository, revision: string) {
  const id = yield* findCommit(repository, revision)
  if (id !== undefined) return id
  const unknown = `Unknown revision ${quote(shorten(revision, 200))} in ${repository.top}.`
  if ((yield* findCommit(repository, "HEAD")) === undefined) {
    return yield* new ContextError({ message: `${unknown} It has no commit yet: give "uncommitted" or "staged".` })
  }
  return yield* new ContextError({ message: `${unknown} ${(yield* isShallow(repository)) ? DEEPEN : FORMS}` })
})

/** A commit is compared with its first parent. In a shallow clone, a commit can seem to have none. */
const ofCommit = Effect.fnUntraced(function* (repository: Git.Repository, revision: string) {
  const side = yield* commitOf(repository, revision)
  const base = yield* findCommit(repository, `${side}^`)
  const text = base === undefined ? (yield* Git.objects(repository, [side])).get(side)?.toString() : undefined
  if (/^tree \w+\nparent /.test(text ?? "")) {
    return yield* new ContextError({ message: `The parent of commit ${short(side)} is not here. ${DEEPEN}` })
  }
  const label = side.startsWith(revision) ? `commit ${short(side)}` : `commit ${short(side)} (${revision})`
  return { label, base, side }
})

/** As in `git diff`: three dots compare from where the two sides parted, and two dots compare the ends themselves. */
const ofRange = Effect.fnUntraced(function* (repository: Git.Repository, from: string, dots: string, to: string) {
  const start = yield* commitOf(repository, from)
  const side = yield* commitOf(repository, to)
  const base = dots === ".." ? start : yield* lookUp(repository, { name: "merge-base", revisions: [start, side] })
  if (base === undefined) {
    const advice = (yield* isShallow(repository)) ? DEEPEN : "Use two dots to compare them as they are."
    return yield* new ContextError({ message: `${quote(from)} and ${quote(to)} share no commit. ${advice}` })
  }
  return { label: `${from}${dots}${to} (${short(base)} to ${short(side)})`, base, side }
})

export const resolve = Effect.fnUntraced(function* (
  repository: Git.Repository,
  what: string
): Effect.fn.Return<Comparison, ContextError | Git.GitError> {
  const { top } = repository
  if (what === "uncommitted" || what === "staged") {
    const base = yield* findCommit(repository, "HEAD")
    return { top, label: `the ${what} change`, base, side: what === "staged" ? INDEX : WORK_TREE }
  }
  const [, from, dots, to] = /^(.*?)(\.\.\.?)(.*)$/.exec(what) ?? []
  if (dots === undefined) return { top, ...(yield* ofCommit(repository, what)) }
  return { top, ...(yield* ofRange(repository, from || "HEAD", dots, to || "HEAD")) }
})

/** What `git diff` takes for the older side. Before the first commit that is the empty tree, which git always has. */
export const baseOf = ({ config }: Git.Repository, { base }: Comparison): string =>
  base ??
  createHash(config.get("extensions.objectformat") === "sha256" ? "sha256" : "sha1")
    .update("tree 0\0")
    .digest("hex")

const TRUNKS = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk"]

/** The range of the current branch's own commits, from the nearest main branch that it is not itself. */
export const ofBranch = Effect.fnUntraced(function* (
  repository: Git.Repository
): Effect.fn.Return<string | undefined, Git.GitError> {
  const current = yield* lookUp(repository, { name: "rev-parse", options: ["--abbrev-ref"], revisions: ["HEAD"] })
  let nearest: { readonly trunk: string; readonly ahead: number } | undefined
  for (const trunk of TRUNKS.filter((name) => name !== current)) {
    const count = yield* lookUp(repository, { name: "rev-list", options: ["--count"], revisions: [`${trunk}..HEAD`] })
    if (count !== undefined && Number(count) < (nearest?.ahead ?? Number.POSITIVE_INFINITY)) {
      nearest = { trunk, ahead: Number(count) }
    }
  }
  return nearest && `${nearest.trunk}...HEAD`
})
