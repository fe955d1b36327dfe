/** Where a joined server runs when its entry has no `cwd`. What it writes to a relative path lands there. */
import { readdirSync } from "node:fs"
import { dirname } from "node:path"
import * as Option from "effect/Option"
import type { Config } from "../Config.js"
import type { Settings } from "../Settings.js"

/**
 * The project, for a config in the home folder, which serves every project and is no place for their files.
 * A team's server has no project, and neither has one that its client started in `/`.
 */
export const projectOf = ({ directory, home }: Settings["Type"], { auth }: Config): string | undefined => {
  const project = process.cwd()
  return directory === home && auth === undefined && dirname(project) !== project ? project : undefined
}

const listFolder = Option.liftThrowable((folder: string) => readdirSync(folder))

/** These find their program through a file in the working directory, which the command line does not name. */
const RUNNERS = /(^|[\\/])(npm|npx|pnpm|yarn|bunx?|deno|uv|poetry|cargo|go|make|compose)(\.\w+)?$/
const MANIFESTS =
  /^(node_modules|(package|deno)\.jsonc?|(pyproject|Cargo)\.toml|go\.mod|Makefile|(docker-)?compose\.ya?ml)$/

/** `db` of `db`, `./db/main.js` and `--script=db`. An absolute path has none. */
const firstSegment = (word: string): string =>
  word
    .replace(/^-[\w-]*=/, "")
    .replace(/^\.[\\/]/, "")
    .split(/[\\/]/)[0] ?? ""

/** Whether these words of an entry name something in the folder: as a path, as a module, or through a manifest. */
export const reliesOn = (folder: string, words: ReadonlyArray<string>): boolean => {
  const names = Option.getOrElse(listFolder(folder), (): Array<string> => [])
  if (words.some((word) => RUNNERS.test(word)) && names.some((name) => MANIFESTS.test(name))) return true
  const known = new Set(["..", ...names, ...names.map((name) => name.replace(/(?<=.)\.([cm]?[jt]s|py)$/, ""))])
  return words.flatMap((word) => [word, ...word.split(/\s+/)]).some((word) => known.has(firstSegment(word)))
}
