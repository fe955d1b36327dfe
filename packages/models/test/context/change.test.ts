import * as Fs from "node:fs"
import * as Path from "node:path"
import { afterEach, describe, expect, it, vi } from "vitest"
import { hunksOf } from "../../src/internal/context/change/patch.js"
import { type Ask, filler, png, project, small } from "./project.js"
import { commit, type Files, git, seeded, write } from "./tree.js"

afterEach(() => vi.unstubAllEnvs())

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`
const padding = (name: string) => Array.from({ length: 200 }, (_, n) => `const ${name}${n} = ${n}\n`).join("")
const price = (body: string) => `${padding("a")}export function totalPrice(items) {\n  ${body}\n}\n`

const shop: Files = {
  LICENSE: "Permission is hereby granted\n",
  "src/price.ts": price("return sum(items)"),
  "src/cart.ts": `import { totalPrice } from "./price"\n${padding("b")}function checkout(cart) {\n  return totalPrice(cart.items)\n}\n`,
  "src/other.ts": "export const unrelated = 1\n",
  "test/price.test.ts": "it('adds', () => {})\n"
}

const repository = (files: Files = shop, defaults: Ask = {}) => {
  const one = project({}, defaults)
  commit(one.root, "First", files)
  git(one.root, ["branch", "-M", "main"])
  return one
}

/** The results of these tool calls, made once the prompt is sent. */
const looking = async (one: ReturnType<typeof project>, ask: Ask, ...calls: Array<readonly [string, object]>) => {
  const toolCalls = calls.map(([name, args]) => ({ name, arguments: args }))
  await one.ask({ ...ask, replies: ({ messages }) => (messages.at(-1)?.role === "tool" ? "Done." : { toolCalls }) })
  const last = one.requests.at(-1)?.messages.at(-1)
  return last?.role === "tool" ? last.results.map(({ text }) => text) : []
}

describe("diff", () => {
  it("sends the change under real line numbers, with its message, file, callers and tests", async () => {
    const one = repository()
    commit(one.root, "Round the total\n\nCents were lost.", { "src/price.ts": price("return round(sum(items))") })
    const { receipt } = await one.ask({ diff: "HEAD" })
    expect(one.prompt()).toContain(
      "201| export function totalPrice(items) {\n|-  return sum(items)\n202|+  return round("
    )
    expect(one.prompt()).toContain("Cents were lost.")
    expect(one.prompt()).toContain("203|  return totalPrice(cart.items)")
    expect(one.prompt()).not.toMatch(/hereby|unrelated/)
    expect(receipt).toMatchObject({
      change: { added: 1, removed: 1, files: { paths: ["src/price.ts"] } },
      sent: { paths: ["src/price.ts", "test/price.test.ts"] },
      excerpts: { paths: ["src/cart.ts"] },
      searchable: { paths: ["LICENSE", "src/other.ts"] }
    })
  })

  it("adds what the new lines call, and not the tests of a namesake or all of a long test", async () => {
    const one = repository({
      ...shop,
      "src/money.ts": `${padding("c")}export function roundCents(amount) {\n  return half(amount)\n}\n`,
      "admin/price.ts": "export const other = 1\n",
      "admin/price.test.ts": "it('is of the other', () => {})\n",
      "test/long.test.ts": ["d", "e", "f", "g", "h", "i"].map(padding).join("")
    })
    Fs.appendFileSync(Path.join(one.root, "test/long.test.ts"), "check()\n")
    write(one.root, { "src/price.ts": price("return roundCents(sum(items))") })
    const { receipt } = await one.ask({ diff: "uncommitted" })
    expect(receipt?.excerpts?.lines).toMatchObject({ "src/money.ts": "201-203", "test/long.test.ts": "1-40,1161-1201" })
    expect(one.prompt()).not.toContain("is of the other")
  })

  it("reads the repository as it is on the reviewed side", async () => {
    const one = repository()
    commit(one.root, "Second", { "src/price.ts": price("return second") })
    Fs.rmSync(Path.join(one.root, "src/other.ts"))
    commit(one.root, "Third", { "src/price.ts": price("return third"), "src/later.ts": "unrelated\n" })
    const [read, found, later, log, blame] = await looking(
      one,
      { diff: "HEAD~1" },
      ["read_file", { path: "src/other.ts" }],
      ["search_files", { query: "unrelated" }],
      ["read_file", { path: "src/later.ts" }],
      ["file_log", { path: "src/price.ts" }],
      ["file_blame", { path: "src/price.ts", start_line: 202, end_line: 202 }]
    )
    expect(one.prompt()).not.toMatch(/third/i)
    expect(read).toContain("1|export const unrelated")
    expect(found).toContain("1 line in 1 file")
    expect(later).toContain("not one of the attached files")
    expect([log, blame]).toEqual([expect.stringContaining("Second"), expect.stringContaining("Second")])
  })

  it("tells what is staged from what is uncommitted, and leaves out what was only touched", async () => {
    const one = repository({ ...shop, ".gitignore": "*.log\n" })
    write(one.root, { "src/price.ts": price("return staged") })
    git(one.root, ["add", "-A"])
    write(one.root, { "src/price.ts": price("return edited"), "new file.ts": "fresh\n", "a.log": "noise\n" })
    Fs.utimesSync(Path.join(one.root, "LICENSE"), 1, 1)
    const [blame] = await looking(one, { diff: "staged" }, ["file_blame", { path: "src/price.ts", start_line: 202 }])
    expect(blame).toContain("[not committed]\n202|  return staged")
    expect(one.prompt()).not.toMatch(/edited|fresh/)
    const { receipt } = await one.ask({ diff: "uncommitted", session: "other" })
    expect(receipt?.change?.files.paths).toEqual(["new file.ts", "src/price.ts"])
    expect(one.prompt()).toMatch(/1\|\+fresh.*202\|\+ {2}return edited/s)
  })

  it("compares a branch from where it began, and warns of what two dots undo", async () => {
    const one = repository()
    git(one.root, ["checkout", "-qb", "feature"])
    commit(one.root, "On the branch", { "a.ts": "ours\n" })
    git(one.root, ["checkout", "-q", "main"])
    commit(one.root, "On main", { "b.ts": "theirs\n" })
    expect((await one.ask({ diff: "main...feature" })).receipt?.change?.files.paths).toEqual(["a.ts"])
    expect(one.prompt()).not.toMatch(/On main|theirs/)
    expect((await one.ask({ diff: "main..feature" })).notices.join()).toContain("also undoes 1 commit")
  })

  it("describes renames, deletions, binaries, modes, links, submodules and line ends", async () => {
    const one = repository({ ...shop, "run.sh": "go\n", "dos.txt": "a\nb\n" })
    git(one.root, ["mv", "src/cart.ts", "src/basket.ts"])
    Fs.rmSync(Path.join(one.root, "src/other.ts"))
    Fs.chmodSync(Path.join(one.root, "run.sh"), 0o755)
    write(one.root, { "logo.png": png, "dos.txt": "a\r\nb\r\n", link: { link: "../outside" }, "../outside": "private" })
    git(one.root, ["add", "-A"])
    git(one.root, ["update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor/lib`])
    await one.ask({ diff: "staged" })
    expect(
      Array.from(one.prompt().matchAll(/path="(.*)" status="(.*)"/g), ([, path, status]) => `${path} ${status}`)
    ).toEqual([
      "dos.txt modified: only in line ends, encoding or other bytes that are not shown",
      "link added: a link to ../outside",
      "logo.png added: binary",
      "run.sh modified: made executable",
      "src/basket.ts renamed from src/cart.ts",
      "src/other.ts deleted",
      "vendor/lib added: a submodule at 1111111111"
    ])
    expect(one.prompt()).toContain("|-export const unrelated")
    await one.ask({ diff: "uncommitted", session: "other" })
    expect(one.prompt()).toContain("a link to ../outside")
    expect(one.prompt()).not.toContain("private")
  })

  it("sees a move that git has not been told of, and reads other encodings", async () => {
    const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")
    const one = repository({ ...shop, "wide.txt": utf16("one\r\ntwo\r\n") })
    Fs.renameSync(Path.join(one.root, "src/other.ts"), Path.join(one.root, "src/moved.ts"))
    write(one.root, { "wide.txt": utf16("one\r\nzwölf\r\n") })
    await one.ask({ diff: "uncommitted" })
    expect(one.prompt()).toContain('status="renamed from src/other.ts"')
    expect(one.prompt()).toContain("1| one\n|-two\n2|+zwölf\n")
  })

  it("works before the first commit, on the first commit, and in a linked work tree", async () => {
    const one = project({ "a.ts": "one\n" })
    git(one.root, ["init", "-q"])
    expect((await one.ask({ diff: "uncommitted" })).receipt?.change?.added).toBe(1)
    expect(await one.refusal({ diff: "HEAD" })).toContain("no commit yet")
    commit(one.root, "First")
    expect((await one.ask({ diff: "HEAD" })).receipt?.change?.added).toBe(1)
    git(one.root, ["worktree", "add", "-q", "../linked"])
    write(one.root, { "../linked/a.ts": "two\n" })
    await one.ask({ diff: "uncommitted", session: "other", access: { roots: [Path.join(one.root, "../linked")] } })
    expect(one.prompt()).toContain("|-one\n1|+two")
  })

  it("refuses no change, no git, an unknown revision and an option, before anything is sent", async () => {
    const one = repository()
    commit(one.root, "Second", { "a.ts": "a\n" })
    expect(await one.refusal({ diff: "uncommitted" })).toContain("There is no change")
    expect(await one.refusal({ diff: "mian...HEAD" })).toContain('Unknown revision "mian"')
    for (const diff of ["--output=written", "HEAD..--output=written", "HEAD:LICENSE", "^HEAD"]) {
      expect(await one.refusal({ diff })).toContain("Unknown revision")
    }
    expect(Fs.existsSync(Path.join(one.root, "written"))).toBe(false)
    git(one.root, ["clone", "-q", "--depth=1", `file://${one.root}`, "../shallow"])
    expect(await one.refusal({ diff: "HEAD", access: { roots: [Path.join(one.root, "../shallow")] } })).toContain(
      "shallow"
    )
    expect(await project(shop).refusal({ diff: "HEAD" })).toContain("is not in a git repository")
    vi.stubEnv("PATH", one.root)
    expect(await one.refusal({ diff: "HEAD" })).toContain("Git is not installed")
    expect(one.requests).toEqual([])
  })

  it("starts no program that the repository names", async () => {
    const one = repository({ ...shop, ".gitattributes": "* diff=x filter=x\n" })
    const mark = Path.join(one.root, "../mark")
    for (const key of ["diff.external", "diff.x.textconv", "filter.x.clean", "filter.x.smudge", "core.fsmonitor"]) {
      git(one.root, ["config", key, `touch '${mark}'`])
    }
    write(one.root, { "src/other.ts": "edited\n" })
    for (const diff of ["uncommitted", "HEAD"]) await one.ask({ diff })
    expect(Fs.existsSync(mark)).toBe(false)
  })

  it("holds secrets and restrictions for old versions, old names and commit messages", async () => {
    const access = { restrict: [{ paths: ["customer"], only: ["local"] }] }
    const files = {
      ".env": "PASSWORD=hunter2\n",
      "key.ts": `const key = "${TOKEN}"\n`,
      "customer/acme.ts": padding("acme")
    }
    const one = repository({ ...shop, ...files }, { access })
    git(one.root, ["mv", ".env", "settings.txt"])
    git(one.root, ["mv", "customer/acme.ts", "src/moved.ts"])
    commit(one.root, "Tidy up for Acme", { "key.ts": "const key = process.env.KEY\n" })
    commit(one.root, `Use ${TOKEN}`, { "src/price.ts": price("return 0") })
    await looking(
      one,
      { diff: "HEAD~2..HEAD" },
      ["read_file", { path: "settings.txt" }],
      ["read_file", { path: "src/moved.ts" }],
      ["search_files", { query: "hunter" }]
    )
    expect(one.prompt()).not.toMatch(/hunter2|ghp_|acme/i)
    expect(one.prompt()).toContain("1|const key = process.env.KEY")
    expect(
      (await one.turns())[0]?.receipt?.withheld.map(({ diff, paths, reason }) => [diff, reason, ...paths])
    ).toEqual([
      ["the change", "secret: holds an access token", "key.ts"],
      ["the change", "secret", "settings.txt"],
      ["the change", "barred from this provider", "src/moved.ts"]
    ])

    await one.ask({ diff: "HEAD~1", model: "local", session: "shared" })
    expect(await one.refusal({ session: "shared" })).toContain("keeps from the provider")
    write(one.root, { ".env": "PASSWORD=again\n" })
    expect(await one.refusal({ diff: "uncommitted" })).toContain("No file of the uncommitted change can be shown")
  })

  it("withholds the message of a merge of restricted files, however git is set to show merges", async () => {
    const one = repository(shop, { access: { restrict: [{ paths: ["customer"], only: ["local"] }] } })
    git(one.root, ["config", "log.diffMerges", "combined"])
    git(one.root, ["checkout", "-qb", "side"])
    commit(one.root, "Add a customer", { "customer/a.ts": "1\n", "src/price.ts": price("return 0") })
    git(one.root, ["checkout", "-q", "main"])
    git(one.root, ["merge", "--no-ff", "-m", "Bring in Acme", "side"])
    await one.ask({ diff: "HEAD" })
    expect(one.prompt()).toContain("return 0")
    expect(one.prompt()).not.toContain("Acme")
  })

  it("keeps to the roots", async () => {
    const one = repository()
    commit(one.root, "About the licence", { LICENSE: "Outside\n" })
    commit(one.root, "Both", { LICENSE: "Still outside\n", "src/other.ts": "inside\n" })
    const access = { roots: [Path.join(one.root, "src")] }
    expect((await one.ask({ diff: "HEAD~2..", access })).notices.join()).toContain("1 file outside the roots")
    expect(one.prompt()).not.toMatch(/outside|licence/i)
    expect(await one.refusal({ diff: "HEAD~1", access })).toContain("except in 1 file outside the roots")
  })

  it("cuts a change that is too large, code last, and says what is left out", async () => {
    const one = repository(shop, small)
    write(one.root, { ...filler(30), "a.lock": padding("pinned") })
    const { receipt, usage } = await one.ask({ diff: "uncommitted", dry_run: true })
    expect(usage.inputTokens).toBeLessThan(14_000)
    expect(receipt?.change?.leftOut?.count).toBe(31 - (receipt?.sent.count ?? 0))
    await one.ask({ diff: "uncommitted" })
    expect(one.prompt()).toMatch(/marker0.*left out in whole or in part for lack of room/s)
    expect(one.prompt()).not.toContain("pinned")
    expect(await one.refusal({ diff: "uncommitted", session: "other", max_input_tokens: 500 })).toContain(
      "it would fit"
    )
  })

  it("sends nothing twice in a follow-up, and the change anew once it is edited", async () => {
    const one = repository()
    write(one.root, { "src/price.ts": price("return first") })
    await one.ask({ diff: "uncommitted" })
    const [found] = await looking(one, { instructions: "Sure?" }, ["search_files", { query: "hereby" }])
    expect(found).toContain("LICENSE")
    expect(one.prompt().match(/return first/g)).toHaveLength(2)
    commit(one.root, "Fixed", { "src/price.ts": price("return fixed") })
    await one.ask({ instructions: "And now?" })
    expect(one.prompt()).toContain("|-  return sum(items)\n202|+  return fixed")
  })

  it("reads a file from the disk when a follow-up to a commit names it", async () => {
    const one = repository()
    commit(one.root, "Second", { "src/price.ts": price("return committed") })
    await one.ask({ diff: "HEAD" })
    write(one.root, { "src/price.ts": price("return fixed") })
    expect((await one.ask({ instructions: "Fixed?" })).notices.join()).toContain("still reads the files as of commit")
    expect(one.prompt()).not.toContain("return fixed")
    await one.ask({ context: ["src/price.ts"] })
    expect(one.prompt()).toContain("202|  return fixed")
    expect((await one.ask()).receipt?.sent.count).toBe(0)
  })

  it("marks an appended function from its own start", () => {
    const rows = hunksOf(["old", "f {", "}"], ["new", "f {", "}", "", "g {", "}"]).flat()
    expect(rows.map(({ mark, text }) => mark + text)).toEqual(["-old", "+new", " f {", " }", "+", "+g {", "+}"])
  })

  it("writes hunks that turn one version into the other", () => {
    const random = seeded(18)
    const textOf = (number: number) => (number === 1 ? "" : `${number}`)
    const lines = () => Array.from({ length: Math.floor(random() * 40) }, () => textOf(Math.floor(random() ** 3 * 30)))
    for (let round = 0; round < 300; round++) {
      const [before, after] = [lines(), lines()]
      const rows = hunksOf(before, after).flat()
      const rebuilt = before.filter((_, index) => !rows.some((row) => row.mark === "-" && row.before === index + 1))
      for (const row of rows.filter(({ mark }) => mark === "+")) rebuilt.splice(row.after - 1, 0, row.text)
      expect(rebuilt).toEqual(after)
    }
  })
})

describe("references", () => {
  const statuses = async (one: ReturnType<typeof project>, answer: string, ask: Ask) => {
    const { references = [] } = await one.ask({ replies: [answer], ...ask })
    return references.map(({ line, path, status }) => `${path}:${line} ${status}`)
  }

  it("are shown, unseen or missing, in the answer, its notes and the turn", async () => {
    const one = project(shop)
    const text = "See src/price.ts:5, src/price.ts:150, src/price.ts:9999, src/other.ts:1 and src/nope.ts:3."
    const answer = await one.ask({ context: ["src/price.ts:1-10"], replies: [text] })
    expect(answer.references?.map(({ status }) => status)).toEqual(["shown", "unseen", "missing", "unseen", "missing"])
    expect(answer.notices).toEqual([
      "The answer cites places that do not exist: src/price.ts:9999 (the file has 203 lines), src/nope.ts:3 (no such file).",
      "The answer cites lines that the model never saw: src/price.ts:150, src/other.ts:1."
    ])
    expect((await one.turns())[0]?.references).toEqual(answer.references)
  })

  it("are found as models write them, and hosts, times and images are not", async () => {
    const one = project({ ...shop, "app/(shop)/[id]/my page.tsx": "a\nb\n", Makefile: "all:\n" })
    const text = `**price.ts:1** (\`src/price.ts:2-4\`), [here](src/price.ts#L5-L6), ${one.root}/src/price.ts:7:12, b/src/price.ts:8,10
      \`src/price.ts\` line 11, 见src/price.ts:12。 app/(shop)/[id]/my page.tsx:2, Makefile:1, cart.ts:3, src/price.ts:200-300.
      Not localhost:3000, example.com:8080, https://x.dev/app.js:1, 12:30, node:20, 127.0.0.1:80, {a:1} or the line 3.`
    expect(await statuses(one, text, { context: ["src/price.ts", "app"] })).toEqual([
      ...[1, 2, 5, 7, 8, 10, 11, 12].map((line) => `src/price.ts:${line} shown`),
      "app/(shop)/[id]/my page.tsx:2 shown",
      "Makefile:1 unseen",
      "src/cart.ts:3 unseen",
      "src/price.ts:200 missing"
    ])
  })

  it("count what the model looked up, saw earlier, or had in an attached diff", async () => {
    const one = project({ ...shop, "my.diff": "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -50,2 +50,2 @@\n a\n-b\n+c\n" })
    const replies = [{ toolCalls: [{ name: "search_files", arguments: { query: "a150 " } }] }, "Fine."]
    await one.ask({ context: ["src/price.ts:1-10", "my.diff"], replies })
    expect(await statuses(one, "src/price.ts:151 src/price.ts:152 src/cart.ts:51 src/cart.ts:52", {})).toEqual([
      "src/price.ts:151 shown",
      "src/price.ts:152 unseen",
      "src/cart.ts:51 shown",
      "src/cart.ts:52 unseen"
    ])
  })

  it("are checked on the reviewed side, and tell nothing of secrets or of the rest of the disk", async () => {
    const one = repository({ ...shop, ".env": "A=1\n", "../outside.ts": "a\n" })
    Fs.rmSync(Path.join(one.root, "src/other.ts"))
    commit(one.root, "Second")
    commit(one.root, "Third", { "src/later.ts": "a\n", LICENSE: "a\nb\nc\n" })
    const text = "src/other.ts:1 src/later.ts:1 LICENSE:3 .env:99 ../outside.ts:1"
    expect(await statuses(one, text, { diff: "HEAD~1" })).toEqual([
      "src/other.ts:1 shown",
      "src/later.ts:1 missing",
      "LICENSE:3 missing",
      ".env:99 unseen",
      "../outside.ts:1 missing"
    ])
  })
})
