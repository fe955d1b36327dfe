import { execFileSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it, vi } from "vitest"
import * as Expand from "../../src/internal/context/expand.js"
import * as Guard from "../../src/internal/context/guard.js"
import { commit, git, homeOf, seeded, tree, write } from "./tree.js"

const keptByGit = (root: string, paths: ReadonlyArray<string>): Array<string> => {
  const ignored = new Set(git(root, ["check-ignore", "--stdin", "-z"], paths.join("\0")).split("\0"))
  return paths.filter((path) => !ignored.has(path)).sort()
}

const expanded = async (root: string, entries = ["."], roots = [root]): Promise<Expand.Found> => {
  const found = Expand.nothing()
  await Effect.runPromise(Expand.expand(Guard.make({ roots, home: homeOf(root) }, "p"), entries, found))
  return found
}

const namesOf = (root: string, paths: Iterable<string>) => [...paths].map((path) => Path.relative(root, path)).sort()

const keptWithGit = async (...args: Parameters<typeof expanded>) =>
  namesOf(args[0], (await expanded(...args)).files.keys())

/** What is kept, which must be the same where git is not installed. */
const kept = async (...args: Parameters<typeof expanded>): Promise<Array<string>> => {
  vi.stubEnv("PATH", args[0])
  const without = await keptWithGit(...args).finally(vi.unstubAllEnvs)
  expect(await keptWithGit(...args)).toEqual(without)
  return without
}

const empty = (...names: ReadonlyArray<string>) => Object.fromEntries(names.map((name) => [name, ""]))

describe("ignore rules agree with git check-ignore", () => {
  it("on random nested, anchored and negated patterns", async () => {
    const random = seeded(6)
    const pick = <A>(items: ReadonlyArray<A>) => items[Math.floor(random() * items.length)] as A
    const folders = ["a", "b", "Build", "x y", "[z]"]
    const names = ["f.log", "g.txt", "G.TXT", "#h", "!i", "é.c", ".j"]
    const atoms = [
      ...folders,
      ...names,
      "build",
      "*",
      "**",
      "*.log",
      "?.txt",
      "[a-f]*",
      "\\#h",
      "\\!i",
      "\\[z\\]",
      "a "
    ]
    const pattern = () =>
      pick(["", "", "!"]) +
      pick(["", "", "/", "**/"]) +
      Array.from({ length: pick([1, 1, 2]) }, () => pick(atoms)).join("/") +
      pick(["", "", "", "/", "/**"])
    const files: Record<string, string> = {}
    for (let round = 0; round < 120; round++) {
      for (let count = 0; count < 15; count++) {
        const folder = [`case${round}`, ...Array.from({ length: pick([0, 1, 2, 3]) }, () => pick(folders))]
        files[[...folder, pick(names)].join("/")] = ""
        const owner = folder.slice(0, pick([1, 2, 3])).join("/")
        if (count < 5) files[`${owner}/.gitignore`] = Array.from({ length: 4 }, pattern).join(pick(["\n", "\r\n"]))
      }
    }
    const root = tree(files)
    git(root, ["init", "-q"])
    const expected = keptByGit(root, Object.keys(files))
    expect(expected.length).toBeGreaterThan(500)
    expect(Object.keys(files).length - expected.length).toBeGreaterThan(200)
    expect(await kept(root)).toEqual(expected)
  }, 60_000)

  it("when a deeper file re-includes a folder, and from the exclude files", async () => {
    const files = {
      ...empty("build/a", "src/build/a", "src/build/b.o", "src/mine", "src/global", "src/wanted"),
      ".gitignore": "\ufeffbuild/\n*.o\n!wanted",
      "src/.gitignore": "!build/"
    }
    const root = tree(files)
    git(root, ["init", "-q"])
    write(root, { ".git/info/exclude": "mine\nwanted", "../home/.config/git/ignore": "global" })
    const expected = [".gitignore", "src/.gitignore", "src/build/a", "src/wanted"]
    expect(keptByGit(root, Object.keys(files))).toEqual(expected)
    expect(await kept(root)).toEqual(expected)
    expect(await kept(root, ["."], [Path.join(root, "src")])).toEqual(expected.slice(1))
  })

  it("with core.excludesFile and core.ignoreCase", async () => {
    const files = empty("a.TMP", "b.txt")
    const root = tree({ ...files, "../home/skip": "*.tmp", "../home/.gitconfig": "[core]\n\texcludesFile = ~/skip\n" })
    git(root, ["init", "-q"])
    git(root, ["config", "core.ignoreCase", "true"])
    expect(keptByGit(root, Object.keys(files))).toEqual(["b.txt"])
    expect(await kept(root)).toEqual(["b.txt"])
  })
})

describe("git decides", () => {
  it("through an included config, also inside an ignored folder that is named", async () => {
    const root = tree({
      ...empty("a.ts", "b.private", "out/c.js", "out/d.private"),
      "../home/.gitconfig": "[include]\n\tpath = more\n",
      "../home/more": "[core]\n\texcludesFile = ~/skip\n",
      "../home/skip": "*.private\nout/"
    })
    git(root, ["init", "-q"])
    expect(await keptWithGit(root)).toEqual(["a.ts"])
    expect(await keptWithGit(root, ["out"])).toEqual(["out/c.js"])
  })

  it("that a tracked file is kept, whatever the rules say", async () => {
    const root = tree({})
    commit(root, "First", empty("a.log", "build/b.js"))
    write(root, { ".gitignore": "*.log\nbuild/", ...empty("c.log", "build/d.js") })
    expect(await keptWithGit(root)).toEqual([".gitignore", "a.log", "build/b.js"])
  })

  it("in each nested repository, worktree and submodule by its own rules", async () => {
    const root = tree({ ".gitignore": "*.log" })
    commit(Path.join(root, "module"), "Inner", { ".gitignore": "*.tmp", ...empty("a.log", "b.tmp") })
    commit(root, "Outer")
    git(root, ["worktree", "add", "-q", "second"])
    write(root, empty("second/c.log", "second/d.ts"))
    expect(await keptWithGit(root, ["**/*.{log,tmp,ts}"])).toEqual(["module/a.log", "second/d.ts"])
  })

  it("and calls neither an empty folder nor a pipe ignored", async () => {
    const root = tree({ ".gitignore": "out", ...empty("out/a", "src/b") })
    git(root, ["init", "-q"])
    Fs.mkdirSync(`${root}/empty/too`, { recursive: true })
    execFileSync("mkfifo", [`${root}/pipe`])
    expect(Object.fromEntries((await expanded(root)).withheld)).toEqual({
      [`${root}/out/`]: "ignored by git",
      [`${root}/pipe`]: "not a regular file"
    })
  })

  it("unless it fails, which the caller is told", async () => {
    const root = tree({ ".gitignore": "*.log", ...empty("a.log") })
    commit(root, "First")
    write(root, { ".git/index": "damaged" })
    const found = await expanded(root)
    expect(namesOf(root, found.files.keys())).toEqual([".gitignore"])
    expect([...found.git.failures]).toEqual([expect.stringMatching(/read without git\. git ls-files failed: .*index/)])
  })
})

describe("beyond git", () => {
  it("honours .gitignore outside a repository, and starts afresh in a nested one", async () => {
    const root = tree({ ".gitignore": "*.log", ...empty("src/a.log", "src/a.ts", "lib/.git/HEAD", "lib/b.log") })
    expect(await kept(root, ["src", "lib"])).toEqual(["lib/b.log", "src/a.ts"])
  })

  it("sends an ignored file or folder that is named, with the rules still in force inside it", async () => {
    const root = tree({ ".gitignore": "out/\n*.log", ...empty("a.log", "out/b.js", "out/c.log") })
    git(root, ["init", "-q"])
    expect(await kept(root, ["a.log", "out"])).toEqual(["a.log", "out/b.js"])
  })

  const wide = (text: string) => Buffer.from(text, "utf16le")

  it.each([
    ["in UTF-16", [wide("\ufeff*.log\r\n秘密\r\n")]],
    ["with UTF-16 appended", [Buffer.from("秘密\n\n"), wide("b.log\r\n")]],
    ["with UTF-16 appended to a long one", [Buffer.from(`${"# rules\n".repeat(20)}秘密\n`), wide("b.log\r\n")]],
    ["in UTF-16 with UTF-8 appended", [wide("\ufeff*.log\r\n"), Buffer.from("秘密\n")]],
    ["with CR for line ends", [Buffer.from("*.log\r秘密\r")]]
  ])("honours a .gitignore %s, which git cannot read", async (_, parts) => {
    const root = tree({ "src/.gitignore": Buffer.concat(parts), ...empty("src/a/b.log", "src/a/秘密", "c.log") })
    git(root, ["init", "-q"])
    expect(await kept(root)).toEqual(["c.log", "src/.gitignore"])
    expect(await kept(root, ["src/a"])).toEqual([])
  })

  it("does not let a link bring in an ignored file", async () => {
    const root = tree({ ".gitignore": "/out", "out/b.js": "", "src/b.js": { link: "../out/b.js" }, "src/a.js": "" })
    git(root, ["init", "-q"])
    expect(await kept(root, ["src"])).toEqual(["src/a.js"])
  })
})
