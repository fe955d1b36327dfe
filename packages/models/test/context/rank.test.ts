import { describe, expect, it } from "vitest"
import { kindOf } from "../../src/internal/context/rank/kinds.js"
import * as Terms from "../../src/internal/context/rank/terms.js"
import { type Ask, project, small } from "./project.js"
import { commit, type Files, git, write } from "./tree.js"

/** Small enough to go whole, and large enough that only some fit. */
const padded = (text: string): string => `${text}\n${"total = total + 1\n".repeat(55)}`

const crowd = (text: string, folder = "app"): Files =>
  Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${folder}/p${n}.py`, padded(text)]))

/** The files that go whole. Ties go by name, so a file that should stand out is named to come last. */
const sent = async ({ ask }: ReturnType<typeof project>, instructions: string, more: Ask = {}) => {
  const { receipt } = await ask({ ...small, context: ["."], dry_run: true, instructions, ...more })
  expect(receipt?.searchable.count).toBeGreaterThan(10)
  return receipt?.sent.paths
}

describe("terms", () => {
  it.each([
    ["getUserName", "get_user_name"],
    ["HTTPServer", "http_servers"],
    ["parsing entries", "parser entry"],
    ["validation mapped", "validate maps"],
    ["Кэш", "кэш"]
  ])("of %s are those of %s", (one, other) => {
    expect(Terms.of(one)).toEqual(Terms.of(other))
    expect(Terms.of(one)).not.toEqual(Terms.of("something else"))
  })

  it("are found inside a script without spaces", () => {
    expect(Terms.of("競合状態をlockで防ぐ")).toEqual(expect.arrayContaining(Terms.of("競合 lock")))
  })
})

describe("kinds of file", () => {
  it.each(
    Object.entries({
      source: [
        "src/latest.ts",
        "src/history.ts",
        "lib/locale/format.rb",
        "src/i18n/index.ts",
        "pkg/lang/go/parse.go",
        "src/lock.rs"
      ],
      test: ["a_test.go", "src/a.test.tsx", "src/test/java/A.java", "CartTests.cs", "spec/a_spec.rb", "test_a.py"],
      docs: ["README.md", "docs/guide.rst", "docs/history.md", "docs/releasing.md"],
      changelog: ["CHANGELOG.md", "pkg/CHANGES", ".changeset/a.md"],
      translation: ["po/de.po", "locales/de/app.json", "README.zh-CN.md", "docs/ja/guide.md"],
      lock: ["Cargo.lock", "pnpm-lock.yaml", "go.sum"],
      generated: ["a.min.js", "api.pb.go", "dist/a.js"],
      fixture: ["src/__fixtures__/a.json", "testdata/a.go", "a.test.ts.snap"]
    })
  )("tells %s", (kind, names) => {
    expect(names.filter((name) => kindOf(name) !== kind)).toEqual([])
  })
})

describe("the ranking", () => {
  it("uses the end of a long question", async () => {
    const words = Array.from({ length: 300 }, (_, n) => `word${n}`).join(" ")
    const one = project({ ...crowd(""), "z/z.py": padded("refund = 1") })
    expect(await sent(one, `Help\n${words} refund`)).toContain("z/z.py")
  })

  it("prefers the file that defines a name to those that use it", async () => {
    const one = project({ ...crowd("apply_refund(apply_refund)"), "z/z.py": padded("def apply_refund():\n    pass") })
    expect(await sent(one, "`apply_refund` is wrong")).toContain("z/z.py")
  })

  it.each([
    ["a name", "Is billing wrong?"],
    ["a Python trace", 'It fails\nTraceback (most recent call last):\n  File "/srv/venv/z/billing.py", line 3, in f'],
    ["a Windows trace", "It fails\n    at f (C:\\work\\z\\billing.py:3:7)"]
  ])("finds a file by %s", async (_, question) => {
    expect(await sent(project({ ...crowd("wrong fails"), "z/billing.py": padded("") }), question)).toContain(
      "z/billing.py"
    )
  })

  it("brings what the best match imports, and its test", async () => {
    const linked = { "z/zeta.py": padded(""), "z/test_cart.py": padded("") }
    const one = project({
      ...crowd(""),
      ...crowd("", "z"),
      ...linked,
      "b/cart.py": padded("import z.zeta\nrefund = 1")
    })
    expect(await sent(one, "Is the refund tested?")).toEqual(expect.arrayContaining(Object.keys(linked)))
  })

  it("goes by recent commits, and by what is not committed", async () => {
    const one = project(crowd(""))
    // In one folder, the third would come too, as their neighbour.
    commit(one.root, "Start", { "z/1/a.py": padded(""), "z/2/b.py": padded(""), "z/3/c.py": padded("") })
    commit(one.root, "Round refunds down", { "z/1/a.py": padded("x") })
    write(one.root, { "z/2/b.py": padded("y") })
    const paths = await sent(one, "Why are refunds off?")
    expect(paths?.filter((path) => path.startsWith("z/"))).toEqual(["z/1/a.py", "z/2/b.py"])
  })

  it("takes a priority diff as part of the question", async () => {
    const diff = "--- a/z/z.py\n+++ b/z/z.py\n@@ -1 +1 @@\n-old\n+new\n"
    const one = project({ ...crowd(""), "z/z.py": padded("new"), "my.diff": diff })
    expect(await sent(one, "Review this.", { priority_context: ["my.diff"] })).toContain("z/z.py")
  })

  it.each([
    ["a/de.po", "", "Is the translation of refund right?"],
    ["a/yarn.lock", "", "Which refund does the lock file have?"],
    ["a/fixtures/refund.json", "", "Is the refund fixture stale?"],
    ["a/client.py", "# Code generated by protoc. DO NOT EDIT.\n", "What does a/client.py do with a refund?"]
  ])("puts %s last, unless asked about", async (name, banner, question) => {
    const one = project({ ...crowd(""), [name]: banner + padded("refund refund refund") })
    expect(await sent(one, "Why is the refund wrong?")).not.toContain(name)
    expect(await sent(one, question)).toContain(name)
  })

  it("puts a nested work tree last", async () => {
    const one = project({ ...crowd(""), "z/refund.py": padded("refund") })
    commit(one.root, "Start")
    git(one.root, ["worktree", "add", "-q", "a/copy"])
    const paths = await sent(one, "Why is refund.py wrong?")
    expect(paths?.filter((path) => path.includes("refund") || path.startsWith("a/"))).toEqual(["z/refund.py"])
  })
})
