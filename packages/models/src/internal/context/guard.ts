/** Decides, for one provider, which paths may be read. Attachments, images and the model's own reads all ask here. */
import * as Path from "node:path"
import ignore from "ignore"
import type { Options } from "../../FileAccess.js"
import * as Disk from "./disk.js"
import type { Hunks } from "./hunks.js"
import { hasSecretName } from "./secrets.js"

export const OUTSIDE = "link leads outside the roots"
export const BARRED = "barred from this provider"
export const OWN_STATE = "Signalbox's own state"
export const SECRET = "secret"

export interface Guard {
  readonly options: Options
  readonly roots: ReadonlyArray<string>
  /** Writes out a leading `~`. */
  readonly withHome: (path: string) => string
  readonly rootOf: (path: string) => string | undefined
  readonly name: (path: string) => string
  /** The providers that may see the path, when ours is not among them. */
  readonly reservedFor: (path: string) => ReadonlyArray<string> | undefined
  readonly allowsSecret: (path: string) => boolean
  readonly isOwn: (path: string) => boolean
  /** Filled, by path, as diffs are read. */
  readonly diffs: Map<string, Hunks>
  /** Filled, by path, as files are read: what the caller should know of how one was read. The receipt shows it. */
  readonly notes: Map<string, string>
  /** Filled, by path, with the text of each PDF before any file is packed. */
  readonly pdfs: Map<string, string | Disk.Withheld>
  /** Filled, by path, with what is read in place of the disk: the reviewed side of a change, and piped input. */
  readonly pinned: Map<string, Buffer>
  /** Filled, by the top of a repository, with the reviewed commit. Its history is read in place of `HEAD`'s. */
  readonly heads: Map<string, string>
  /** Why a file may not be sent, going by its real path and the path that it was reached by. */
  readonly refusal: (real: string, reachedBy?: string) => string | undefined
}

type Matcher = (path: string) => boolean

/** A pattern is relative to each root. One that starts with `/` is also tried as an absolute path. */
const matcher = (roots: ReadonlyArray<string>, patterns: ReadonlyArray<string>, ignoreCase: boolean): Matcher => {
  if (patterns.length === 0) return () => false
  const compile = (lines: ReadonlyArray<string>) =>
    ignore({ ignoreCase, allowRelativePaths: true }).add(lines.map((line) => line.normalize()))
  const lines = patterns.map((pattern) => Disk.slashed(pattern).replace(/^(!?)\.\//, "$1/"))
  const relative = compile(lines)
  // Where the fixed start of a pattern is a link, its files have another real path, which must match too.
  const anchored = lines.flatMap((line) => {
    const [, negation = "", fixed = "", rest = ""] = /^(!?)(.*?)((?:(?:^|\/)[^/]*[*?[].*)?\/?)$/.exec(line) ?? []
    if (negation !== "" && (fixed === "" || !/\/./.test(line))) return [line]
    if (fixed === "") return []
    const starts = [...roots.map((root) => Path.join(root, fixed)), ...(Path.isAbsolute(fixed) ? [fixed] : [])]
    const literal = (start: string) => Disk.slashed(Disk.resolved(start)).replace(/[\\*?[\]]/g, "\\$&")
    return starts.map((start) => negation + literal(start) + rest)
  })
  const absolute = compile(anchored)
  return (path) =>
    roots.some((root) => relative.ignores((Disk.within(root, path) ?? "").normalize())) ||
    absolute.ignores(Disk.slashed(path).replace(/^\//, "").normalize())
}

export const make = (options: Options, provider: string): Guard => {
  const roots = options.roots.map(Disk.resolved)
  const never = (options.never ?? []).map(Disk.resolved)
  const bases = [...roots, ...[options.base ?? [], options.replacedRoots ?? []].flat().map(Disk.resolved)]
  const withHome = (path: string) => path.replace(/^~(?=$|[/\\])/, () => options.home ?? "~")
  const allowsSecret = matcher(roots, (options.allowSecrets ?? []).map(withHome), false)
  const restrictions = (options.restrict ?? [])
    .filter(({ only }) => !only.includes(provider))
    .map(({ paths, only }) => ({ only, matches: matcher(bases, paths.map(withHome), true) }))
  const rootOf = (path: string) => roots.find((root) => Disk.within(root, path) !== undefined)
  const reservedFor = (path: string) => restrictions.find(({ matches }) => matches(path))?.only
  // A folder of state that holds a root cannot be meant to hide that whole root, so only its own files are hidden.
  const isOwn = (path: string) =>
    never.some((own) => {
      const inner = Disk.within(own, path)
      return inner !== undefined && (!inner.includes("/") || Disk.within(own, rootOf(path) ?? "") === undefined)
    })
  const refusalOf = (path: string) => {
    if (reservedFor(path) !== undefined) return BARRED
    if (isOwn(path)) return OWN_STATE
    return hasSecretName(Disk.slashed(path)) && !allowsSecret(path) ? SECRET : undefined
  }
  return {
    options,
    roots,
    rootOf,
    reservedFor,
    allowsSecret,
    isOwn,
    diffs: new Map(),
    notes: new Map(),
    pdfs: new Map(),
    pinned: new Map(),
    heads: new Map(),
    withHome,
    name: (path) => Disk.nameIn(roots, path),
    refusal: (real, reachedBy = real) => {
      if (rootOf(real) === undefined) return OUTSIDE
      return refusalOf(real) ?? (reachedBy === real ? undefined : refusalOf(reachedBy))
    }
  }
}

/** What is noted while an old version is read must not pass for a note on the file. */
export const forOldVersions = (guard: Guard): Guard => ({ ...guard, diffs: new Map(), notes: new Map() })
