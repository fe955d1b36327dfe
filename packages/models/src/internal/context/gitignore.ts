/** Git's ignore rules, folder by folder. The `ignore` package matches one file's patterns; this stacks the files. */
import * as Path from "node:path"
import * as Text from "@signalbox/protocol/internal/Text"
import ignore, { type Ignore } from "ignore"
import type { Options } from "../../FileAccess.js"
import * as Disk from "./disk.js"
import { limits } from "./limits.js"

type Homes = Pick<Options, "home" | "configHome">

interface Source {
  /** The folder that the patterns are relative to, ending in a separator. */
  readonly base: string
  readonly patterns: Ignore
}

/** The rules in force inside one folder. */
export interface Rules {
  /** Innermost first, which is git's order of precedence. */
  readonly sources: ReadonlyArray<Source>
  readonly ignoreCase: boolean
  readonly homes: Homes
}

const textOf = (path: string | undefined): string => {
  const bytes = path === undefined ? undefined : Disk.read(path, limits.fileBytes)
  return bytes === undefined || Disk.isWithheld(bytes) ? "" : Text.normalizeNewlines(Text.decode(bytes))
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

const ofRepository = (top: string, homes: Homes): Rules => {
  const git = gitFolder(top)
  const { home, configHome = home && Path.join(home, ".config") } = homes
  const configs = [configHome && Path.join(configHome, "git/config"), home && Path.join(home, ".gitconfig")]
  const config = [...configs, Path.join(git, "config")].map(linkedTextOf).join("\n")
  const named = setting(config, "excludesfile")?.replace(/^~(?=\/)/, () => home ?? "~")
  const global = named === undefined ? configHome && Path.join(configHome, "git/ignore") : Path.resolve(top, named)
  const ignoreCase = setting(config, "ignorecase") === "true"
  const texts = [Path.join(git, "info/exclude"), global].map(linkedTextOf)
  return { sources: sourcesOf(top, texts, ignoreCase), ignoreCase, homes }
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

/** The rules inside `folder`, given those of its parent. `has` says whether the folder holds a name. */
export const enter = (outer: Rules, folder: string, has: (name: string) => boolean): Rules => {
  const rules = has(".git")
    ? ofRepository(folder, outer.homes)
    : { ...outer, sources: outer.sources.map((source) => admit(source, folder, outer.ignoreCase)) }
  if (!has(".gitignore")) return rules
  const own = sourcesOf(folder, [textOf(Path.join(folder, ".gitignore"))], rules.ignoreCase)
  return { ...rules, sources: [...own, ...rules.sources] }
}

/** The rules that reach `folder` from above: from the top of its repository, or from its root when it is in none. */
export const above = (folder: string, root: string, homes: Homes): Rules => {
  const holds = (parent: string) => (name: string) => Disk.stat(Path.join(parent, name)) !== undefined
  const chain = [folder]
  for (let at = folder; Path.dirname(at) !== at; at = Path.dirname(at)) chain.push(Path.dirname(at))
  const top = chain.findIndex((parent) => holds(parent)(".git"))
  return chain
    .slice(1, (top >= 0 ? top : chain.indexOf(root)) + 1)
    .reduceRight<Rules>((rules, parent) => enter(rules, parent, holds(parent)), {
      sources: [],
      ignoreCase: false,
      homes
    })
}

/** Whether the rules of a folder ignore one of its entries. */
export const ignores = (rules: Rules, path: string, isFolder: boolean): boolean => {
  for (const source of rules.sources) {
    const { ignored, unignored } = source.patterns.test(relative(source, path) + (isFolder ? "/" : ""))
    if (ignored || unignored) return ignored
  }
  return false
}
