import { execFileSync } from "node:child_process"
import { describe, expect, it } from "vitest"
import { lines } from "../../src/internal/context/Receipt.js"
import { filler, project, small } from "./project.js"
import { write } from "./tree.js"

const access = { restrict: [{ paths: ["customer/**"], only: ["local"] }] }
const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_")
const change = (name: string, line: string) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-old\n+${line}\n`

describe("a diff that git made", () => {
  const before = {
    ".env": "A=HUSH\n",
    "a.ts": "old\n",
    "customer/é b.csv": "HUSH\n",
    "moved.key": "HUSH\n".repeat(9),
    "z.ts": "old\n"
  }
  const after = {
    ".env": "A=HUSH\n\n-- a/x\n++ b/x\nB=HUSH",
    "a.ts": "FIRST\n",
    "customer/é b.csv": "HUSH,2\n",
    "id.p12": Buffer.from("\0HUSH"),
    "plain.txt": `${"HUSH\n".repeat(9)}more\n`,
    "z.ts": "LAST\n"
  }

  it.each([[[]], [["--no-prefix"]], [["--color=always"]], [["--binary", "-U0"]], [["--word-diff"]]])(
    "with %j loses the hunks of secret and barred files",
    async (flags) => {
      const { ask, prompt, root } = project(before, { access })
      const git = (...args: Array<string>) =>
        execFileSync("git", args, { cwd: root, env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" } }).toString()
      git("init", "-q")
      git("add", "-A")
      const tree = git("write-tree").trim()
      git("rm", "-qf", "moved.key")
      write(root, after)
      git("add", "-A")
      write(root, { "my.diff": git("diff", "--cached", ...flags, tree) })
      const { receipt } = await ask({ priority_context: ["my.diff"] })
      expect(prompt()).toMatch(/withheld: secret.*FIRST.*withheld: barred.*LAST/s)
      expect(prompt()).not.toMatch(/HUSH|customer|literal/)
      expect(receipt && lines(receipt)).toEqual([
        "Files sent (1): my.diff",
        "Left out of my.diff, barred from this provider (1): customer/é b.csv",
        "Left out of my.diff, secret (3): .env, id.p12, moved.key"
      ])
    }
  )
})

describe("a diff", () => {
  it("is found in any text, which stays, and loses the hunks that hold a token", async () => {
    const unified = "--- old/.env\t2026-01-01\n+++ new/.env\t2026-01-02\n@@ -1 +1 @@\n+HUSH\n"
    const { ask, prompt } = project({ "mail.txt": `Dear all\n${unified}${change("ci.yml", token)}Kind regards\n` })
    expect((await ask({ context: ["mail.txt"] })).receipt?.withheld).toMatchObject([
      { diff: "mail.txt", reason: "secret" },
      { diff: "mail.txt", reason: "secret: holds an access token", paths: ["ci.yml"] }
    ])
    expect(prompt()).toMatch(/1\|Dear all\n2\|\[4 lines.*\n3\|\[5 lines.*\n4\|Kind regards/)
  })

  it("is withheld when nothing is left of it, and whole where the config allows", async () => {
    const { ask, prompt, refusal } = project({ "my.diff": change(".env", "HUSH") })
    expect(await refusal({ context: ["my.diff"] })).toContain("Withheld, secret: my.diff")
    for (const allowed of [".env", "my.diff"]) {
      await ask({ context: ["my.diff"], session: allowed, access: { allowSecrets: [allowed] } })
      expect(prompt()).toContain("HUSH")
    }
  })

  it("does not take one file's allowance for another's of the same name", async () => {
    const files = { "demo/my.diff": change(".env", "HUSH") + change("demo/.env", "SHOWN") }
    const { ask, prompt } = project(files, { access: { allowSecrets: ["demo/.env"] } })
    await ask({ context: ["demo/my.diff"] })
    expect(prompt()).toContain("SHOWN")
    expect(prompt()).not.toContain("HUSH")
  })

  it("keeps a token in an allowed file's hunks, and is withheld for one in the text around them", async () => {
    const files = { "my.diff": change("fake.ts", token), "mail.txt": `${token}\n${change("a.ts", "new")}` }
    const { ask, prompt } = project(files, { access: { allowSecrets: ["fake.ts"] } })
    const { receipt } = await ask({ context: ["my.diff", "mail.txt"] })
    expect(prompt()).toContain(token)
    expect(receipt?.withheld).toMatchObject([{ reason: "secret: holds an access token", paths: ["mail.txt"] }])
  })

  it("ends at a backtick only if it is quoted, since a word diff's own lines may begin with one", async () => {
    const head =
      "diff --git a/customer/a.md b/customer/a.md\n--- a/customer/a.md\n+++ b/customer/a.md\n@@ -1,3 +1,3 @@\n"
    const files = {
      "words.diff": `${head}~~~\n{+HUSH+}\n~~~\n${change("a.ts", "new")}`.replaceAll("~", "`"),
      "notes.md": `~~~diff\n${head}+HUSH\n~~~\nAFTER\n`.replaceAll("~", "`")
    }
    const { ask, prompt } = project(files, { access })
    await ask({ context: ["words.diff", "notes.md"] })
    expect(prompt()).toContain("AFTER")
    expect(prompt()).not.toContain("HUSH")
  })

  it("is screened when it was made above the root, and when the model reads it", async () => {
    const text = change("project/customer/a.csv", "HUSH") + change("a.ts", "padding\n+".repeat(9000))
    const { ask, prompt } = project({ ...filler(2), "my.diff": text }, { ...small, access })
    const toolCalls = [{ name: "read_file", arguments: { path: "my.diff" } }]
    const { receipt } = await ask({ context: ["."], replies: [{ toolCalls }, "Fine."] })
    expect(prompt()).toContain("withheld: barred")
    expect(prompt()).not.toContain("HUSH")
    expect(receipt?.withheld).toMatchObject([{ diff: "my.diff", count: 1 }])
  })

  it("binds the conversation once an allowed provider has seen its restricted hunks", async () => {
    const { ask, prompt, refusal } = project(
      { "my.diff": change("customer/a.csv", "HUSH") + change("a.ts", "new") },
      { access }
    )
    await ask({ context: ["my.diff"] })
    await ask({ model: "local" })
    expect(prompt()).toContain("HUSH")
    expect(await refusal({})).toContain("holds 'customer/a.csv'")
  })
})
