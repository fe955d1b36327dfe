import { spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Os from "node:os"
import * as Path from "node:path"
import { onTestFinished } from "vitest"

export type Files = Readonly<Record<string, string | Uint8Array | { readonly link: string }>>

export const write = (root: string, files: Files): void => {
  for (const [name, content] of Object.entries(files)) {
    const path = Path.join(root, name)
    Fs.mkdirSync(Path.dirname(path), { recursive: true })
    if (typeof content === "object" && "link" in content) Fs.symlinkSync(content.link, path)
    else Fs.writeFileSync(path, content)
  }
}

/** A folder of these files, removed after the test. It has a parent of its own, for files outside the root. */
export const tree = (files: Files): string => {
  const parent = Fs.realpathSync(Fs.mkdtempSync(Path.join(Os.tmpdir(), "signalbox-context-")))
  onTestFinished(() => Fs.rmSync(parent, { recursive: true, force: true }))
  const root = Path.join(parent, "project")
  Fs.mkdirSync(root)
  write(root, files)
  return root
}

/** Numbers in [0, 1) that are the same on every run. */
export const seeded = (seed: number): (() => number) => {
  let state = seed
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}

/** The home folder of the person who owns a `tree`. */
export const homeOf = (root: string): string => Path.join(root, "../home")

/** Git as that person would run it, with none of our precautions. */
export const git = (root: string, args: ReadonlyArray<string>, input = ""): string => {
  const env = { PATH: process.env.PATH, HOME: homeOf(root), GIT_CONFIG_NOSYSTEM: "1" }
  const person = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
  const { status, stdout, stderr } = spawnSync("git", [...person, ...args], { cwd: root, env, input, encoding: "utf8" })
  if (status !== 0 && status !== 1) throw new Error(`git ${args.join(" ")}: ${stderr}`)
  return stdout
}

/** Writes the files and commits everything, in a new repository if need be. */
export const commit = (root: string, message: string, files: Files = {}): void => {
  write(root, files)
  git(root, ["init", "-q"])
  git(root, ["add", "-A"])
  git(root, ["commit", "-qm", message])
}
