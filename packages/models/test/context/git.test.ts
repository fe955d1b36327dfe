import { spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { afterEach, describe, expect, it, vi } from "vitest"
import * as Git from "../../src/internal/context/git.js"
import { commit, git, homeOf, tree, write } from "./tree.js"

afterEach(() => vi.unstubAllEnvs())

const running = (root: string, command: Git.Command) =>
  Effect.flatMap(Git.open(root, { home: homeOf(root) }, command), (repository) => Git.run(repository, command))
const output = async (root: string, command: Git.Command) => String(await Effect.runPromise(running(root, command)))
const reason = async (root: string, command: Git.Command) =>
  (await Effect.runPromise(Effect.flip(running(root, command)))).reason

/** A repository with one edited file and one touched, and beside it a program that leaves a mark when it runs. */
const repository = () => {
  const root = tree({})
  commit(root, "First", { "a.txt": "one\n", "b.txt": "same\n", ".gitattributes": "*.txt diff=x filter=x\n" })
  write(root, { "a.txt": "two\n" })
  Fs.utimesSync(Path.join(root, "b.txt"), 1, 1)
  const mark = Path.join(root, "../mark")
  const program = Path.join(root, "../hooks/post-index-change")
  write(root, { "../hooks/post-index-change": `#!/bin/sh\ntouch '${mark}'\n` })
  Fs.chmodSync(program, 0o755)
  return { root, program, ran: () => Fs.existsSync(mark) }
}

const sign = (root: string, armour: string) => {
  const signature = `\ngpgsig -----BEGIN ${armour}-----\n \n -----END ${armour}-----\n\n`
  const signed = git(root, ["cat-file", "commit", "HEAD"]).replace("\n\n", signature)
  git(root, ["update-ref", "HEAD", git(root, ["hash-object", "-w", "-t", "commit", "--stdin"], signed).trim()])
}

const loseBlob = (root: string) => {
  const id = git(root, ["rev-parse", "HEAD:a.txt"]).trim()
  Fs.rmSync(Path.join(root, ".git/objects", id.slice(0, 2), id.slice(2)))
}

const diff: Git.Command = { name: "diff", revisions: ["HEAD"] }
const log: Git.Command = { name: "log", options: ["-p"] }
const blame: Git.Command = { name: "blame", paths: ["a.txt"] }
const plain = ({ name, options = [], paths = [], revisions = [] }: Git.Command) => [
  name,
  ...options,
  ...revisions,
  "--",
  ...paths
]

describe("a repository's config starts no program", () => {
  const promisor = '[remote "o"]\npromisor = true\nurl = .\nuploadpack = PROGRAM\n[protocol "file"]\nallow = always'
  it.each<[string, string, Git.Command, ((root: string) => void)?]>([
    ["a file system monitor", "[core]\nfsmonitor = PROGRAM", { name: "ls-files", options: ["--others", "--cached"] }],
    ["a hook", "[core]\nhooksPath = ../hooks", { name: "diff" }],
    ["an external diff", "[diff]\nexternal = PROGRAM", diff],
    ["a diff driver", '[diff "x"]\ncommand = PROGRAM', diff],
    ["textconv in a log", '[diff "x"]\ntextconv = PROGRAM', log],
    ["textconv in blame", '[diff "x"]\ntextconv = PROGRAM', blame],
    ["a clean filter in a diff", '[filter "x"]\nclean = PROGRAM\nrequired = true', diff],
    ["a clean filter in blame", '[filter "x"]\nclean = PROGRAM', blame],
    ["a filter process", '[filter "x"]\nprocess = PROGRAM', diff],
    ["gpg", "[log]\nshowSignature = true\n[gpg]\nprogram = PROGRAM", log, (root) => sign(root, "PGP SIGNATURE")],
    [
      "gpgsm, through a format",
      '[format]\npretty = %G?\n[gpg "x509"]\nprogram = PROGRAM',
      log,
      (root) => sign(root, "SIGNED MESSAGE")
    ],
    ["a fetch of what a partial clone lacks", promisor, log, loseBlob]
  ])("%s", async (_, config, command, prepare) => {
    const { program, ran, root } = repository()
    prepare?.(root)
    write(root, { ".git/more": `${config.replace("PROGRAM", program)}\n` })
    git(root, ["config", "include.path", "more"])
    const result = await Effect.runPromise(Effect.either(running(root, command)))
    expect(ran()).toBe(false)
    expect(result._tag).toBe(prepare === loseBlob ? "Left" : "Right")
    // Git left to itself does start it.
    spawnSync("git", plain(command), { cwd: root, env: { PATH: process.env.PATH } })
    expect(ran()).toBe(true)
  })

  it("a submodule's filter", async () => {
    const { program, ran, root } = repository()
    const inner = Path.join(root, "inner")
    commit(inner, "Inner", { "c.txt": "one\n", ".gitattributes": "* filter=y\n" })
    commit(root, "Outer")
    write(inner, { "c.txt": "two\n" })
    git(inner, ["config", "filter.y.clean", program])
    git(root, ["config", "diff.submodule", "diff"])
    await output(root, diff)
    expect(ran()).toBe(false)
    git(root, plain(diff))
    expect(ran()).toBe(true)
  })

  it("a pager, or a filter whose name cannot be overridden", async () => {
    const { program, ran, root } = repository()
    git(root, ["config", "pager.log", program])
    expect(await output(root, log)).toContain("First")
    git(root, ["config", "filter.a=b.clean", program])
    expect(await reason(root, diff)).toBe("Refused")
    expect(ran()).toBe(false)
  })
})

it("reads the work tree that it was opened in, whatever the config and the environment say", async () => {
  const { root } = repository()
  write(root, { "../elsewhere/a.txt": "private\n" })
  git(root, ["config", "core.worktree", Path.join(root, "../elsewhere")])
  vi.stubEnv("GIT_DIR", "/nowhere")
  const text = await output(root, diff)
  expect(text).toContain("-one\n+two\n")
  expect(text).not.toContain("b.txt")
})

it("never reads an argument as an option or a pattern", async () => {
  const { root } = repository()
  commit(root, "Second", { "--all": "" })
  expect(await reason(root, { name: "diff", revisions: ["--output=out"] })).toBe("Refused")
  expect(await reason(root, { name: "diff", paths: ["../mark", "a.txt"] })).toBe("Refused")
  expect(await output(root, { name: "log", options: ["--format=%s"], paths: ["--all"] })).toBe("Second\n")
  expect(await output(root, { name: "ls-files", paths: ["*.txt", ":(glob)*"] })).toBe("")
})

it("bounds output and time, and says why it could not run", async () => {
  const { root } = repository()
  expect(await reason(root, { ...log, maxBytes: 200 })).toBe("TooLarge")
  expect(await reason(root, { name: "log", revisions: ["nowhere"] })).toBe("Failed")
  expect(await reason(tree({}), log)).toBe("NoRepository")
  spawnSync("mkfifo", [Path.join(root, ".git/pipe")])
  git(root, ["config", "include.path", "pipe"])
  expect(await reason(root, { ...log, timeoutMs: 50 })).toBe("TimedOut")
  vi.stubEnv("PATH", root)
  expect(await reason(root, log)).toBe("NotInstalled")
})
