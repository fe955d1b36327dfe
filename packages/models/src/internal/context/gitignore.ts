/**
 * Which files git ignores. Git itself says so where it can. Outside a repository, without git, and inside an ignored
 * folder that the caller names, the ignore files are read here: the `ignore` package matches each, and this stacks them.
 */
import * as Path from "node:path"
import * as Text from "@signalbox/shared/Text"
import * as Effect from "effect/Effect"
import ignore, { type Ignore } from "ignore"
import * as Disk from "./disk.js"
import * as Git from "./git.js"
import type { Guard } from "./guard.js"
import { limits } from "./limits.js"

/** What git has said during one call, so that it is asked nothing twice. */
export interface Answers {
  /** By top folder. `undefined` where git cannot run. */
  readonly repositories: Map<string, Git.Repository | undefined>
  readonly listings: Array<Listing>
  /** For the caller: where git is installed, but gave no answer. */
  readonly failures: Set<string>
}

export const noAnswers = (): Answers => ({ repositories: new Map(), listings: [], failures: new Set() })

interface Listing {
  readonly top: string
  readonly folder: string
  /** The absolute paths of the files that are tracked or not ignored, and of the folders above them. */
  readonly kept: ReadonlySet<string> | undefined
}

interface Source {
  /** The folder that the patterns are relative to, ending in a separator. */
  readonly base: string
  readonly patterns: Ignore
}

interface Patterns {
  /** Innermost first, which is git's order of precedence. */
  readonly sources: ReadonlyArray<Source>
  readonly ignoreCase: boolean
}

/** The rules in force inside one folder. What git does not keep is ignored, unless there are patterns to decide. */
export interface Rules {
  readonly kept: ReadonlySet<string> | undefined
  readonly patterns: Patterns | undefined
}

const bytesOf = (path: string | undefined): Buffer => {
  const bytes = path === undefined ? undefined : Disk.read(path, limits.fileBytes)
  return bytes === undefined || Disk.isWithheld(bytes) ? Buffer.alloc(0) : bytes
}

/** PowerShell's `>>` adds lines in UTF-16 to a file in UTF-8. No one decoding has both, so the file is read both ways. */
const textOf = (path: string | undefined): string => {
  const bytes = bytesOf(path)
  const readings = bytes.includes(0) ? [bytes.filter((byte) => byte > 0 && byte < 0xfe), bytes] : [bytes]
  return Text.normalizeNewlines(readings.map(Text.decode).join("\n"))
}

const linkedTextOf = (path: string | undefined): string => textOf(path && Disk.realPath(path))

const sourcesOf = (folder: string, texts: ReadonlyArray<string>, ignoreCase: boolean): Array<Source> =>
  texts
    .filter((text) => text !== "")
    .map((text) => ({
      base: Disk.asFolder(folder),
      patterns: ignore({ ignoreCase, allowRelativePaths: true }).add(text)
    }))

/** Where a repository keeps `config` and `info`: in a worktree or submodule, `.git` is a file that points there. */
const gitFolder = (top: string): string => {
  const pointer = /^gitdir: (.+)/.exec(textOf(Path.join(top, ".git")))?.[1]
  const own = Path.resolve(top, pointer ?? ".git")
  return Path.resolve(own, textOf(Path.join(own, "commondir")).trim())
}

const setting = (config: string, name: string): string | undefined =>
  [...config.matchAll(new RegExp(`^[ \\t]*${name}[ \\t]*=[ \\t]*"?([^"#;\\n]*)`, "gim"))].at(-1)?.[1]?.trim()

/** `config` is git's own reading of its settings, which follows includes. */
const ofRepository = (guard: Guard, top: string, config: Git.Repository["config"] | undefined): Patterns => {
  const git = gitFolder(top)
  const { home, configHome = home && Path.join(home, ".config") } = guard.options
  const configs = [configHome && Path.join(configHome, "git/config"), home && Path.join(home, ".gitconfig")]
  const written = [...configs, Path.join(git, "config")].map(linkedTextOf).join("\n")
  const core = (name: string) => config?.get(`core.${name}`) ?? setting(written, name)
  const named = core("excludesfile")
  const global =
    named === undefined ? configHome && Path.join(configHome, "git/ignore") : Path.resolve(top, guard.withHome(named))
  const ignoreCase = core("ignorecase") === "true"
  const texts = [Path.join(git, "info/exclude"), global].map(linkedTextOf)
  return { sources: sourcesOf(top, texts, ignoreCase), ignoreCase }
}

const relative = (source: Source, path: string): string => Disk.slashed(path.slice(source.base.length))

/**
 * A matcher ignores everything below a folder that it ignores. That is wrong once we are inside the folder, because
 * a deeper file re-included it or the caller named it.
 */
const admit = (source: Source, folder: string, ignoreCase: boolean): Source => {
  const path = `${relative(source, folder)}/`
  if (!source.patterns.ignores(path)) return source
  const pattern = `!/${path.replace(/[\\*?[\] ]/g, "\\$&")}`
  return { ...source, patterns: ignore({ ignoreCase, allowRelativePaths: true }).add([source.patterns, { pattern }]) }
}

/** The patterns inside a folder, given those of its parent. */
const descend = (outer: Patterns, folder: string, mayHaveOwn = true): Patterns => {
  const own = mayHaveOwn ? sourcesOf(folder, [textOf(Path.join(folder, ".gitignore"))], outer.ignoreCase) : []
  const admitted = outer.sources.map((source) =>
    folder.startsWith(source.base) ? admit(source, folder, outer.ignoreCase) : source
  )
  return { ...outer, sources: [...own, ...admitted] }
}

const matches = ({ sources }: Patterns, path: string, isFolder: boolean): boolean => {
  for (const source of sources) {
    const { ignored, unignored } = source.patterns.test(relative(source, path) + (isFolder ? "/" : ""))
    if (ignored || unignored) return ignored
  }
  return false
}

const recordFailure = (answers: Answers, top: string, { message, reason }: Git.GitError): Effect.Effect<undefined> =>
  Effect.sync(() => {
    if (reason === "NotInstalled") return undefined
    answers.failures.add(`The ignore rules of ${top} were read without git. ${message.split("\n")[0]}`)
    return undefined
  })

const repositoryAt = Effect.fnUntraced(function* (guard: Guard, answers: Answers, top: string) {
  if (!answers.repositories.has(top)) {
    const opening = Effect.catchAll(Git.open(top, guard.options), (error) => recordFailure(answers, top, error))
    answers.repositories.set(top, yield* opening)
  }
  return answers.repositories.get(top)
})

/** Git spells a name as composed characters where macOS does not. */
const keyOf = (path: string): string => (process.platform === "darwin" ? path.normalize() : path)

const withFolders = (top: string, names: ReadonlyArray<string>): Set<string> => {
  const kept = new Set([keyOf(top)])
  for (const name of names) {
    for (let at = keyOf(Path.resolve(top, name)); !kept.has(at); at = Path.dirname(at)) kept.add(at)
  }
  return kept
}

const keptIn = Effect.fnUntraced(function* (answers: Answers, repository: Git.Repository, folder: string) {
  const { top } = repository
  const known = answers.listings.find((one) => one.top === top && Disk.within(one.folder, folder) !== undefined)
  if (known !== undefined) return known.kept
  const options = ["-z", "--cached", "--others", "--exclude-standard"]
  const kept = yield* Git.run(repository, { name: "ls-files", options, paths: [Disk.within(top, folder) || "."] }).pipe(
    Effect.map((output) => withFolders(top, Git.records(output))),
    Effect.catchAll((error) => recordFailure(answers, top, error))
  )
  answers.listings.push({ top, folder, kept })
  return kept
})

/** The folders from `outer` down to `inner`, without `outer`. */
const pathTo = (outer: string, inner: string): Array<string> =>
  inner.length <= outer.length ? [] : [...pathTo(outer, Path.dirname(inner)), inner]

/** Git passes over rules in UTF-16, and rules with only a CR between them. What their author meant is still not sent. */
const isMisreadByGit = (folder: string): boolean => {
  const bytes = bytesOf(Path.join(folder, ".gitignore"))
  return bytes.includes(0) || (bytes.includes("\r") && !bytes.includes("\n"))
}

/** The rules inside a folder where a walk starts. They reach it from the top of its repository, or else from its root. */
export const inside = Effect.fnUntraced(function* (
  guard: Guard,
  answers: Answers,
  folder: string
): Effect.fn.Return<Rules> {
  const top = Git.topOf(folder)
  const repository = top === undefined ? undefined : yield* repositoryAt(guard, answers, top)
  const start = top ?? guard.rootOf(folder) ?? folder
  const canAsk = repository !== undefined && ![start, ...pathTo(start, folder)].some(isMisreadByGit)
  const kept = canAsk ? yield* keptIn(answers, repository, folder) : undefined

  const outermost =
    top === undefined ? { sources: [], ignoreCase: false } : ofRepository(guard, top, repository?.config)
  let patterns = descend(outermost, start)
  let isIgnored = false
  for (const step of pathTo(start, folder)) {
    isIgnored ||= matches(patterns, step, true)
    patterns = descend(patterns, step)
  }
  return { kept, patterns: kept === undefined || isIgnored ? patterns : undefined }
})

/** The rules inside a folder, given those of its parent. `has` says whether the folder holds a name. */
export const enter = (
  guard: Guard,
  answers: Answers,
  outer: Rules,
  folder: string,
  has: (name: string) => boolean
): Effect.Effect<Rules> => {
  if (has(".git") || (has(".gitignore") && isMisreadByGit(folder))) return inside(guard, answers, folder)
  return Effect.succeed({ ...outer, patterns: outer.patterns && descend(outer.patterns, folder, has(".gitignore")) })
}

/** Git lists neither pipes nor folders without files, although it does not ignore them. */
const holdsFiles = (path: string, depth = 0): boolean => {
  const stats = Disk.stat(path)
  if (stats === undefined) return true
  if (!stats.isDirectory()) return stats.isFile() || stats.isSymbolicLink()
  const entries = Disk.list(path)
  if (Disk.isWithheld(entries)) return false
  return depth > limits.depth || entries.some(({ name }) => holdsFiles(Path.join(path, name), depth + 1))
}

/** Whether the rules of a folder ignore one of its entries. */
export const ignores = ({ kept, patterns }: Rules, path: string, isFolder: boolean): boolean => {
  if (kept?.has(keyOf(path))) return false
  return patterns === undefined ? holdsFiles(path) : matches(patterns, path, isFolder)
}

/** Whether a walk from the root would leave out this real path, or a folder above it. */
export const hides = Effect.fnUntraced(function* (
  guard: Guard,
  answers: Answers,
  real: string
): Effect.fn.Return<boolean> {
  const root = guard.rootOf(real) ?? real
  let rules = yield* inside(guard, answers, root)
  for (const step of pathTo(root, real)) {
    if (ignores(rules, step, Disk.stat(step)?.isDirectory() === true)) return true
    rules = yield* enter(guard, answers, rules, step, (name) => Disk.stat(Path.join(step, name)) !== undefined)
  }
  return false
})
