import * as Path from "node:path"
import { describe, expect, it } from "vitest"
import * as Expand from "../../src/internal/context/expand.js"
import * as Guard from "../../src/internal/context/guard.js"
import { finish, git, homeOf, seeded, tree, write } from "./tree.js"

const keptByGit = (root: string, paths: ReadonlyArray<string>): Array<string> => {
  const ignored = new Set(git(root, ["check-ignore", "--stdin", "-z"], paths.join("\0")).split("\0"))
  return paths.filter((path) => !ignored.has(path)).sort()
}

const kept = (root: string, entries = ["."], roots = [root]): Array<string> => {
  const found = Expand.nothing()
  finish(Expand.expand(Guard.make({ roots, home: homeOf(root) }, "p"), entries, found))
  return [...found.files.keys()].map((path) => Path.relative(root, path)).sort()
}

const empty = (...names: ReadonlyArray<string>) => Object.fromEntries(names.map((name) => [name, ""]))

describe("ignore rules agree with git check-ignore", () => {
  it("on random nested, anchored and negated patterns", () => {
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
    expect(kept(root)).toEqual(expected)
  }, 60_000)

  it("when a deeper file re-includes a folder, and from the exclude files", () => {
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
    expect(kept(root)).toEqual(expected)
    expect(kept(root, ["."], [Path.join(root, "src")])).toEqual(expected.slice(1))
  })

  it("with core.excludesFile and core.ignoreCase", () => {
    const files = empty("a.TMP", "b.txt")
    const root = tree({ ...files, "../home/skip": "*.tmp", "../home/.gitconfig": "[core]\n\texcludesFile = ~/skip\n" })
    git(root, ["init", "-q"])
    git(root, ["config", "core.ignoreCase", "true"])
    expect(keptByGit(root, Object.keys(files))).toEqual(["b.txt"])
    expect(kept(root)).toEqual(["b.txt"])
  })
})

describe("beyond git", () => {
  it("honours .gitignore outside a repository, and starts afresh in a nested one", () => {
    const root = tree({ ".gitignore": "*.log", ...empty("src/a.log", "src/a.ts", "lib/.git/HEAD", "lib/b.log") })
    expect(kept(root, ["src", "lib"])).toEqual(["lib/b.log", "src/a.ts"])
  })

  it("sends an ignored file or folder that is named, with the rules still in force inside it", () => {
    const root = tree({ ".gitignore": "out/\n*.log", ...empty("a.log", "out/b.js", "out/c.log") })
    expect(kept(root, ["a.log", "out"])).toEqual(["a.log", "out/b.js"])
  })

  it("does not let a link bring in an ignored file", () => {
    const root = tree({ ".gitignore": "/out", "out/b.js": "", "src/b.js": { link: "../out/b.js" }, "src/a.js": "" })
    expect(kept(root, ["src"])).toEqual(["src/a.js"])
  })
})
