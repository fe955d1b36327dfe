/** The folders above the working directory in which clients look for a project's files. */
import { existsSync, readFileSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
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

/** A linked worktree's `.git` is a file that names its own git folder, whose `commondir` names the shared one. */
const sharedGitFolder = Option.liftThrowable((checkout: string): string => {
  const pointer = readFileSync(join(checkout, ".git"), "utf8")
  const own = resolve(checkout, pointer.replace(/^gitdir:/, "").trim())
  return resolve(own, readFileSync(join(own, "commondir"), "utf8").trim())
})

/** The top of the folder's checkout, or of the main checkout if that is a linked worktree. */
export const mainCheckout = (folder: string): string => {
  const checkout = upToCheckout(folder).at(-1) ?? folder
  const shared = Option.getOrUndefined(sharedGitFolder(checkout))
  if (shared === undefined) return checkout
  return basename(shared) === ".git" ? dirname(shared) : shared
}
