/** The git checkout that a folder lies in. It is found from the files alone, without starting git. */
import { existsSync, readFileSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, isAbsolute, join, resolve } from "node:path"
import * as Option from "effect/Option"

/** The folder and all above it, nearest first. */
export const withParents = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))]

/** The folder and those above it up to the top of its git checkout. Outside a checkout, the folder alone. */
export const upToCheckout = (folder: string): ReadonlyArray<string> => {
  const folders = withParents(folder)
  const top = folders.findIndex((each) => existsSync(join(each, ".git")))
  return folders.slice(0, Math.max(top, 0) + 1)
}

/**
 * A linked worktree's `.git` is a file that names its own git folder, whose `commondir` names the shared one.
 * That folder must name the worktree in turn, or any unpacked archive could claim to be part of a repository.
 */
const sharedGitFolder = Option.liftThrowable((checkout: string): string | undefined => {
  const follow = (folder: string, file: string) => {
    const path = readFileSync(join(folder, file), "utf8").replace(/^gitdir:/, "")
    return realpathSync(resolve(folder, path.trim()))
  }
  const own = follow(checkout, ".git")
  const shared = follow(own, "commondir")
  const isListed = dirname(dirname(own)) === shared && dirname(follow(own, "gitdir")) === realpathSync(checkout)
  return isListed ? shared : undefined
})

/** The top of the folder's checkout, or of the main checkout if that is a linked worktree. */
export const mainCheckout = (folder: string): string => {
  const checkout = upToCheckout(folder).at(-1) ?? folder
  const shared = Option.getOrUndefined(sharedGitFolder(checkout))
  if (shared === undefined) return checkout
  return basename(shared) === ".git" ? dirname(shared) : shared
}

/** The project of a folder. A repository in the home folder keeps settings, and does not make all below it one. */
export const projectOf = (folder: string): string => {
  if (!isAbsolute(folder)) return folder
  const top = mainCheckout(folder)
  const home = Option.getOrUndefined(Option.liftThrowable(() => realpathSync(homedir()))())
  return top === home ? folder : top
}
