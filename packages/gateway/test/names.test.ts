import * as FastCheck from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { ToolRanker } from "../src/internal/rank.js"
import { isServed } from "../src/internal/toolFilter.js"
import { prefixed, prefixesOf, prefixOf } from "../src/Names.js"
import { concealer } from "../src/Secrets.js"

describe("a published name", () => {
  it("is server__tool wherever that is safe and fits", () => {
    expect(prefixed("my_db", "run-query")).toBe("my_db__run-query")
    expect(prefixed("s".repeat(40), "query")).toBe(`${"s".repeat(40)}__query`)
  })

  it("stays readable otherwise, and the same in every version, since rules name it", () => {
    expect(prefixed("io.github/acme", "files.read")).toMatchInlineSnapshot(`"io_github_acme__files_read_4b239f"`)
    expect(prefixed("a-server-with-a-long-name", "list_all_the_pull_request_review_comments")).toMatchInlineSnapshot(
      `"a-server-with-a-__list_all_the_pull_reque_f4af69"`
    )
  })

  it("is safe, short and distinct, and leads back to its server", () => {
    const part = FastCheck.array(FastCheck.constantFrom("a", "_", "__", "-", ".", "/", "é", "🎉", "x".repeat(20)), {
      minLength: 1,
      maxLength: 5
    }).map((parts) => parts.join(""))
    const pairs = FastCheck.sample(FastCheck.tuple(part, part), { seed: 4, numRuns: 3000 })
    const names = pairs.map(([server, tool]) => prefixed(server, tool))
    expect(names.filter((name) => !/^[\w-]{1,48}$/.test(name))).toEqual([])
    expect(new Set(names).size).toBe(new Set(pairs.map((pair) => JSON.stringify(pair))).size)
    expect(pairs.filter(([server, tool]) => !prefixesOf(server).has(prefixOf(prefixed(server, tool))))).toEqual([])
  })
})

it.each([
  [{ include: ["read_*"] }, ["read_file", "read_dir"]],
  [{ include: ["*_file"], exclude: ["write*"] }, ["read_file"]],
  [{ exclude: ["fs__write_file", "r*d*r"] }, ["read_file", "f.s"]],
  [{ include: ["f.s", "read", "read_file*file"] }, ["f.s"]],
  [{ include: [] }, []]
])("the filter %j serves %j", (filter, served) => {
  const tools = ["read_file", "read_dir", "write_file", "f.s"]
  expect(tools.filter((tool) => isServed({ name: "fs", ...filter }, tool))).toEqual(served)
})

describe("ranking", () => {
  const ranker = new ToolRanker()
  const tools = Object.entries({
    gh__createIssue: "Open a new issue in a repository",
    gh__list_issues: "List the issues of a repository",
    gh__merge_pull_request: "Merge a pull request",
    db__query: "Run SQL against the database. Use it to list rows, or to look into an issue with the data",
    mail__send: "メールを送信する"
  }).map(([name, description]) => ({ name, description, inputSchema: {} }))

  it.each([
    ["create an issue", "gh__createIssue"],
    ["listing issues", "gh__list_issues"],
    ["how do I run some SQL?", "db__query"],
    ["merge PR", "gh__merge_pull_request"],
    ["datab", "db__query"],
    ["送信", "mail__send"],
    ["list issues, db__query", "db__query"],
    ["weather", undefined]
  ])("puts first, for '%s', %s", (query, name) => {
    expect(ranker.rank(tools, query)[0]?.name).toBe(name)
  })

  it("follows a list that changes, and gives the tools as they now are", () => {
    const edited = tools.map((tool) => (tool.name === "db__query" ? { ...tool, description: "The weather" } : tool))
    expect(ranker.rank(tools, "weather")).toEqual([])
    expect(ranker.rank(edited, "weather")).toEqual([edited[3]])
    const retyped = tools.map((tool) => ({ ...tool, inputSchema: { type: "object" } }))
    expect(ranker.rank(retyped, "merge")).toEqual([retyped[2]])
  })
})

it.each([
  ["PGDATABASE", "orders", false, false],
  ["AWS_REGION", "us-east-1", false, false],
  ["SSH_AUTH_SOCK", "/run/user/1000/keyring/ssh", false, false],
  ["GITHUB_SHA", "0a1b2c3d".repeat(5), false, false],
  ["GIT_BRANCH", "feature/fix-the-cart-2", true, false],
  ["GIT_AUTHOR_NAME", "Ada Lovelace", true, false],
  ["LICENCE", "hunter22", true, false],
  ["PGPASSWORD", "orders", true, true],
  ["DB_PASSWORD_PROD", "letmein", true, true],
  ["MYSQL_PWD", "letmein", true, true],
  ["HOOK", "https://hooks.example/T0/a1B2c3D4e5F6g7H8i9J0", true, true],
  ["CONNECTION", "Server=db;Password=letmein", true, true]
])("%s=%s is secret: %s in a server's own env, %s when inherited", (name, value, own, inherited) => {
  const hides = (names: Array<string>) => concealer({ command: "db", env: { [name]: value }, inherited: names })(value)
  expect([hides([]), hides([name])]).toEqual([own, inherited].map((is) => (is ? "[redacted]" : value)))
})

it("only the secret parts of an inherited URL are concealed", () => {
  const env = { DATABASE_URL: "postgres://me:letmein@db/orders?sslmode=require&token=abcdef" }
  const conceal = concealer({ command: "db", env, inherited: ["DATABASE_URL"] })
  expect(conceal("letmein abcdef orders require")).toBe("[redacted] [redacted] orders require")
})

it("a URL's pwd is a password, though the environment's PWD is a folder", () => {
  const env = { PWD: "/srv/app", DB: "mysql://db/orders?pwd=letmein" }
  expect(concealer({ command: "db", env, inherited: ["PWD", "DB"] })("/srv/app letmein")).toBe("/srv/app [redacted]")
  expect(concealer({ url: "https://db.example/mcp?pwd=letmein" })("letmein")).toBe("[redacted]")
})

it("a server's secrets are concealed, whole or in part", () => {
  const program = concealer({
    command: "db",
    args: [
      "--api-key",
      "key-in-args",
      "--token=tok-in-args",
      "postgres://me:p%40ss&word@db/main",
      "--folder",
      "/srv/data"
    ],
    env: { PEM: "first-line\nsecond-line", DEBUG: "1" }
  })
  expect(program("key-in-args tok-in-args p@ss&word second-line /srv/data 1")).toBe(
    `${"[redacted] ".repeat(4)}/srv/data 1`
  )
  const remote = concealer({
    url: "https://example.com/mcp?key=in-the-query",
    headers: { Authorization: "Bearer in-a-header" }
  })
  expect(remote("in-a-header in-the-query")).toBe("[redacted] [redacted]")
})
