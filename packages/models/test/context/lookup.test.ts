import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import * as Tokens from "../../src/internal/context/tokens.js"
import { lookUp, type ToolCall, unframed } from "./looking.js"
import { commit, git, write } from "./tree.js"

const long = (ending: string) => `${"let padding = 1\n".repeat(2_000)}${ending}\n`

const search = (query: string, more: object = {}): ToolCall => ["search_files", { query, ...more }]

describe("search_files", () => {
  const code = {
    "src/lock.ts": "export function acquireLock(id) {\n  return locks.get(id)\n}\n",
    "src/deep/user.py": `${"pass\n".repeat(3_000)}held = acquireLock(1)\nacquireLockTwice()\n`,
    "src/deep/notes.md": "acquire the lock\nACQUIRELOCK\na.b(c)\n"
  }

  it.each<[ToolCall, ReadonlyArray<string>]>([
    [search("acquireLock"), ["-F", "acquireLock"]],
    [search("acquirelock", { ignore_case: true }), ["-Fi", "acquirelock"]],
    [search("a.b(c)"), ["-F", "a.b(c)"]],
    [search("^(held|export) .*Lock\\(", { regex: true }), ["-E", "^(held|export) .*Lock\\("]],
    [search("acquire", { path: "src/deep" }), ["acquire", "src/deep"]],
    [search("acquire", { path: "deep/" }), ["acquire", "src/deep"]],
    [search("acquire", { path: "*.{ts,md}" }), ["acquire", "*.ts", "*.md"]],
    [search("marker1", { path: null, offset: "" }), ["marker1"]]
  ])("%j finds what git grep does, in the prompt or not", async (call, grep) => {
    const { results, root } = await lookUp(code, [call], { window: 30_000 })
    const expected = git(root, ["grep", "--no-index", "-n", ...grep])
      .trimEnd()
      .split("\n")
    expect(unframed(results[0]).sort()).toEqual(expected.sort())
    expect(results[0]).toMatch(new RegExp(`^Matches: ${expected.length} lines? in`))
  })

  it("puts source before tests, and translations last", async () => {
    const { results } = await lookUp({ "src/a.po": "hit", "src/b.test.ts": "hit", "src/c.ts": "hit" }, [search("hit")])
    expect(unframed(results[0])).toEqual(["src/c.ts:1:hit", "src/b.test.ts:1:hit", "src/a.po:1:hit"])
  })

  it("pages without a gap, and says where most matches are", async () => {
    const files = { "src/a.log": "hit\n".repeat(3), "src/b.log": "hit\n".repeat(70) }
    const { results } = await lookUp(files, [
      search("hit"),
      search("hit", { offset: 50 }),
      search("hit", { offset: 73 })
    ])
    expect(results[0]).toMatch(/73 lines in 2 files.*Continue with offset 50.*Most are in "src\/b.log" \(70\)/s)
    expect(new Set(results.flatMap(unframed)).size).toBe(73)
    expect(results[1]).not.toContain("Continue")
    expect(results[2]).toContain("past the last")
  })

  it("says that nothing matches before it offers other spellings", async () => {
    const { results } = await lookUp({ "src/big.ts": long("class HTTPRetryBudget {} // 競合状態を防ぐ") }, [
      search("retry_budget"),
      search("budget class"),
      search("競合"),
      search("retry padding"),
      search("Retry|Budget")
    ])
    expect(results).toEqual([
      expect.stringMatching(/^No file holds a match, of 41 searched\. In another spelling.*2001\|class HTTP/s),
      expect.stringContaining("2001|class"),
      expect.stringMatching(/^Matches: 1 line in 1 file/),
      "No file holds a match, of 41 searched.",
      expect.stringContaining("set 'regex'")
    ])
  })

  it("finishes an expression that would make a backtracking engine hang, and refuses what has no bound", async () => {
    const { results } = await lookUp({ "src/a.txt": `${"a".repeat(40_000)}!\n` }, [
      search("(a+)+$", { regex: true }),
      search("a!$", { regex: true }),
      search("(a)\\1", { regex: true }),
      search("a{900}b{900}", { regex: true }),
      search("a".repeat(1_001))
    ])
    const expected = ["No file holds", "aa!", "without lookaround or backreferences", "1,000 steps", "1,000 characters"]
    expect(results).toEqual(expected.map((text) => expect.stringContaining(text)))
  })
})

it("find_symbol shows a definition's body and the uses of the whole name", async () => {
  const files = {
    "src/cart.py": "class Cart:\n    def save(self):\n        return 1\n",
    "src/order.py": "class Order:\n    def save(self):\n        return 2\n\n    def other(self):\n        autosave()\n",
    "src/use.py": `${"pass\n".repeat(3_000)}order.save()\nsave_all()\n`
  }
  const { results } = await lookUp(files, [
    ["find_symbol", { name: "Order.save" }],
    ["find_symbol", { name: "autosave()" }]
  ])
  expect(unframed(results[0])).toEqual([
    "src/order.py:2:    def save(self):",
    "src/order.py:3:        return 2",
    "src/cart.py:2:    def save(self):",
    "src/cart.py:3:        return 1",
    "src/use.py:3001:order.save()"
  ])
  expect(results[1]).toMatch(/^No definition was recognised.*6\| +autosave/s)
})

it("list_files shows one level, or a glob's files, of what is attached", async () => {
  const files = {
    "src/x/y/a.ts": "",
    "src/x/y/b.md": "b",
    "src/x/c.ts": "",
    "src/x/.env": "",
    "src/x/customer/d.ts": ""
  }
  const { results } = await lookUp(files, [
    ["list_files", { path: "src/x" }],
    ["list_files", { path: "**/*.md" }],
    ["list_files", { offset: 40 }],
    ["list_files", { path: "*.go" }]
  ])
  expect(results).toEqual([
    'Attached here: 3 files.\n"src/x/y/" 2 files\n"src/x/c.ts" 0 KB',
    'Attached here: 1 file.\n"src/x/y/b.md" 1 KB',
    'Attached here: 43 files.\n"src/f9.ts" 3 KB',
    'No attached file matches "*.go".'
  ])
})

describe("the receipt", () => {
  const files = { "src/a.ts": long("needle"), "src/b.ts": long("needle") }
  const calls: Array<ToolCall> = [
    search("needle"),
    ["read_file", { path: "src/a.ts", start_line: 1990, end_line: "1995" }],
    ["read_file", { path: "src/a.ts", tail: 2 }]
  ]

  it("tells lines that were read from files that only matched", async () => {
    const { answer, inner } = await lookUp(files, calls)
    expect(answer.receipt?.consulted).toEqual({
      count: 1,
      paths: ["src/a.ts"],
      lines: { "src/a.ts": "1990-1995,2000-2001" }
    })
    expect(answer.receipt?.glimpsed?.paths).toEqual(["src/b.ts"])
    expect(inner.map(({ method }) => method)).toEqual(["signalbox/consult", ...Array(3).fill("tools/call")])
  })
})

describe("search_files and read_file", () => {
  it("show only the part of a long line that matches", async () => {
    const { results } = await lookUp({ "src/min.js": `${"a=1;".repeat(9_000)}needle` }, [
      ["search_files", { query: "needle" }]
    ])
    expect(results[0]).toMatch(/1\|….{1,200}needle\n/)
  })

  it("page long files and long lines, and stop before the window is full", async () => {
    const read: ToolCall = ["read_file", { path: "src/big.ts" }]
    const { results, prompt } = await lookUp(
      { "src/big.ts": long(""), "src/min.js": `${"a=1;".repeat(9_000)}needle` },
      [["read_file", { path: "src/min.js" }], ...Array(12).fill(read)]
    )
    expect(results[0]).toMatch(/Continue with start_line 1 and start_column \d+\.$/)
    expect(results[1]).toMatch(/The file has 2,001 lines\. Continue with start_line \d+\.$/)
    expect(results.at(-1)).toContain("The context window is full")
    expect(Tokens.estimate(prompt())).toBeLessThan(14_500)
  })

  it("reach nothing but the attached files", async () => {
    const hidden = ["src/.env", "src/customer/a.ts", "src/ignored.ts", "other.ts", "../outside.ts"]
    const files = { ...Object.fromEntries(hidden.map((name) => [name, "HUSH"])), ".gitignore": "ignored.ts" }
    const calls = hidden.map((path): ToolCall => ["read_file", { path }])
    const { results, prompt } = await lookUp(files, [...calls, ["search_files", { query: "hush" }]])
    expect(prompt()).not.toContain("HUSH")
    expect(results.map((text) => /withheld: [^.]+|not one of the attached|No file/.exec(text)?.[0])).toEqual([
      "withheld: secret",
      "withheld: barred from this provider",
      "withheld: ignored by git",
      "not one of the attached",
      "not one of the attached",
      "No file"
    ])
  })

  it("check a file again when it is read", async () => {
    const calls: Array<ToolCall> = [
      ["read_file", { path: "src/big.ts" }],
      ["search_files", { query: "padding" }]
    ]
    const { prompt, results } = await lookUp({ "src/big.ts": long(""), "../outside.ts": "padding HUSH" }, calls, {
      meanwhile: (root) => {
        Fs.rmSync(`${root}/src/big.ts`)
        write(root, { "src/big.ts": { link: "../../outside.ts" } })
      }
    })
    expect(results).toHaveLength(2)
    expect(prompt()).not.toContain("HUSH")
  })

  it("explain bad arguments", async () => {
    const { results } = await lookUp({}, [
      ["read_file", {}],
      ["read_file", { path: "src/f1.ts", start_line: 0 }],
      ["read_file", { path: "src/f1.ts", start_line: 99 }],
      ["read_file", { path: "src/f1.js" }],
      ["search_files", { query: "(", regex: true }]
    ])
    const expected = [
      "'path' is required",
      "whole number from 1",
      "has 61 lines",
      "Did you mean 'src/f1.ts'?",
      "missing closing )"
    ]
    expect(results).toEqual(expected.map((text) => expect.stringContaining(text)))
  })
})

describe("history", () => {
  // In pieces, so that secret scanners leave this file alone.
  const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_")
  const path = "src/a.ts"
  const history = (root: string) => {
    commit(root, "Add a", { [path]: "one\ntwo\nthree\n" })
    commit(root, "Shout\n\nBecause nobody heard.", { [path]: "one\nTWO\nthree\n", "src/.env": "HUSH" })
    commit(root, "Import HUSH Ltd", { [path]: "one\nTWO\nthree\nfour\n", "customer/HUSH.csv": "HUSH" })
    commit(root, `Use ${token}`, { [path]: `one\nTWO\nthree\nfour\n${token} HUSH\n` })
    commit(root, "Remove the key", { [path]: "one\nTWO\nthree\nfour\n" })
    write(root, { [path]: "zero\none\nTWO\nthree\nfour\n" })
  }
  const idOf = (root: string, back: number) => git(root, ["rev-parse", "--short", `HEAD~${back}`]).trim()
  const body = (text = "") =>
    text
      .replace(/[0-9a-f]{7} \d{4}-\d\d-\d\d/g, "ID")
      .split("\n")
      .slice(1, -2)

  it("gives a file's log and blame, without the messages that a guard stops", async () => {
    const calls: Array<ToolCall> = [
      ["file_log", { path }],
      ["file_blame", { path }]
    ]
    const { prompt, results } = await lookUp({}, calls, { prepare: history, context: [path] })
    expect(body(results[0])).toEqual([
      "ID Tester: Remove the key",
      "ID: (message withheld: secret: holds an access token)",
      "ID: (message withheld: barred from this provider)",
      "ID Tester: Shout",
      "ID Tester: Add a"
    ])
    expect(body(results[1]).join(" ")).toBe(
      "[not committed] 1|zero [ID Tester: Add a] 2|one [ID Tester: Shout] 3|TWO [ID Tester: Add a] 4|three " +
        "[ID: (message withheld: barred from this provider)] 5|four"
    )
    expect(prompt()).not.toMatch(/HUSH|example\.com/)
  })

  it("shows what a commit did to that file alone, unless a version holds a secret", async () => {
    const calls = (root: string) =>
      [idOf(root, 3), idOf(root, 4), idOf(root, 0), "HEAD", "--all"].map(
        (id): ToolCall => ["file_log", { path, commit: id }]
      )
    const { prompt, results } = await lookUp({}, calls, { prepare: history, context: [path] })
    expect(body(results[0]).join("/")).toBe(
      "ID Tester/    Shout/    /    Because nobody heard./@@ -1,3 +1,3 @@/ one/-two/+TWO/ three"
    )
    expect(results[1]).toContain("+one\n+two\n+three")
    expect(results[2]).toBe("That version of the file is withheld: secret: holds an access token.")
    expect(results.slice(3)).toEqual(Array(2).fill(expect.stringContaining("not the id of a commit")))
    expect(prompt()).not.toContain("HUSH")
  })

  it.each(["file_log", "file_blame"])("%s reaches nothing but the attached files", async (tool) => {
    const prepare = (root: string) => {
      commit(root, "HUSH", {
        "src/.env": "HUSH",
        "src/customer/a.ts": "HUSH",
        "other.ts": "HUSH",
        "src/gone.ts": "HUSH"
      })
      Fs.rmSync(`${root}/src/gone.ts`)
      write(root, { "src/new.ts": "new" })
    }
    const paths = ["src/.env", "src/customer/a.ts", "other.ts", "src/gone.ts", "src", "src/new.ts"]
    const { prompt, results } = await lookUp(
      {},
      paths.map((path): ToolCall => [tool, { path }]),
      { prepare, window: 100_000 }
    )
    expect(prompt()).not.toContain("HUSH")
    expect(results.map((text) => /withheld|not one of|no (?=history|commits)/.exec(text)?.[0])).toEqual([
      ...["withheld", "withheld", "not one of", "not one of", "not one of", "no "]
    ])
  })

  it("binds the conversation to a provider that read the message of a commit on a restricted file", async () => {
    const { refusal, results } = await lookUp({}, [["file_log", { path }]], {
      prepare: history,
      context: [path],
      model: "other"
    })
    expect(results[0]).toContain("Import HUSH Ltd")
    expect(await refusal({ model: "small" })).toContain("keeps from the provider")
  })

  it("is all that is offered when every file is in the prompt, and only in a repository", async () => {
    const names = async (options: object) => (await lookUp({}, [], options)).requests[0]?.tools.map(({ name }) => name)
    expect(await names({ prepare: history, context: [path] })).toEqual(["file_log", "file_blame"])
    expect(await names({ context: ["src/f1.ts"] })).toEqual([])
    expect(await names({})).toEqual(["search_files", "read_file", "find_symbol", "list_files"])
  })
})
