import { expect, it } from "@effect/vitest"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as FileAccess from "../src/FileAccess.js"
import type { Finding } from "../src/Findings.js"
import { ProviderError } from "../src/ModelError.js"
import { textOf } from "./context/project.js"
import { commit, git, tree, write } from "./context/tree.js"
import { modelServer, type Options } from "./modelServer.js"

const source = (word: string) =>
  Array.from({ length: 80 }, (_, n) => `const ${n === 9 ? word : `v${n}`} = ${n}\n`).join("")

type Replies = Readonly<Record<string, MockAdapter.Options["replies"]>>

/** A repository with one uncommitted edit, and a model for each of the replies. */
const reviewing = Effect.fnUntraced(function* (replies: Replies, options: Options = {}) {
  const root = tree({})
  commit(root, "First", {
    "src/a.ts": source("before"),
    "AGENTS.md": "Money is in cents.\n",
    "docs/AGENTS.md": "Not this.\n"
  })
  git(root, ["branch", "-M", "main"])
  write(root, { "src/a.ts": source("after") })
  const mocks = Object.entries(replies).map(([provider, own = []]) => MockAdapter.make({ provider, replies: own }))
  const made = yield* Effect.provide(
    modelServer(
      mocks.map(({ adapter }) => adapter),
      options
    ),
    FileAccess.layer({ roots: [root] })
  )
  const review = (args: object = {}) =>
    Effect.map(made.call("review", { ...args }), (result) => ({
      ...result,
      findings: result.data.findings as ReadonlyArray<Finding>
    }))
  return { ...made, root, review, mocks, prompt: () => textOf(mocks[0]?.requests.at(-1)?.messages ?? []) }
})

const brief = ({ line, models, path, severity, status }: Finding) =>
  `${severity} ${path}:${line} ${status} ${models.join("+")}`

it.scoped("merges what several models find, keeps their disagreement, and marks a place that does not exist", () =>
  Effect.gen(function* () {
    const { review, conversations } = yield* reviewing({
      a: [
        "## [medium] src/a.ts:10 The total overflows for large carts\nAdding prices overflows.\n\n## [low] src/a.ts:10 Unclear constant name\nRename it.\n\n## Summary\nNearly ready."
      ],
      b: [
        "## [high] src/a.ts:11 Overflow of the total\nLarge carts overflow it.\n## [critical] src/a.ts:900 Password is logged\nSee it.\n## [low] src/a.ts:60 The total is unused\nNothing reads it."
      ],
      c: ["No findings.\n\n## Summary\nReady."]
    })
    const { data, findings, text } = yield* review({ models: ["a", "b", "c"], session_id: "r" })
    expect(findings.map(brief)).toEqual([
      "critical src/a.ts:900 missing b",
      "high src/a.ts:11 shown b+a",
      "low src/a.ts:10 shown a",
      "low src/a.ts:60 shown b"
    ])
    expect(findings[1]?.others).toMatchObject([{ model: "a", severity: "medium", detail: "Adding prices overflows." }])
    expect(text).toMatch(/^4 findings: 1 critical, 1 high, 2 low\.\n/)
    expect(text).toContain("Raised by b, but not by a, c. This place does not exist: the file has 80 lines.")
    expect(text).toContain("a rates it medium, at src/a.ts:10")
    expect(text).toContain("## Summary by a\nNearly ready.")
    expect(data.incomplete).toBeUndefined()
    const [turn] = yield* conversations.read({ principal: "local", project: "/app", id: "r/a" })
    expect(turn?.findings?.map(brief)).toEqual(["medium src/a.ts:10 shown a", "low src/a.ts:10 shown a"])
  })
)

it.scoped.each([
  ["### 1. **[High]** `src/a.ts:10` - Wrong sum\nWhy.", "high src/a.ts:10 shown a", "Wrong sum"],
  ["**High**: Wrong sum (src/a.ts:10-12)\nWhy.", "high src/a.ts:10 shown a", "Wrong sum"],
  ["## [P1] Wrong sum\nAt a.ts:10.\n```\n# [low] not a heading\n```", "high src/a.ts:10 shown a", "Wrong sum"],
  ["## High-level view\nFine.\n## [bug] src/a.ts Wrong sum", "medium src/a.ts:0 shown a", "Wrong sum"],
  ["## [low] No tests at all\nAdd some.", "low :0 missing a", "No tests at all"],
  [
    '```json\n{"findings":[{"path":"b.ts","line":3,"severity":"HIGH","title":"Wrong sum","detail":"Why."}]}\n```',
    "high b.ts:3 missing a",
    "Wrong sum"
  ]
] as const)("reads the finding in %j", ([reply, expected, title]) =>
  Effect.gen(function* () {
    const { review } = yield* reviewing({ a: [reply] })
    const { findings } = yield* review()
    expect(findings.map((finding) => [brief(finding), finding.title])).toEqual([[expected, title]])
  })
)

it.scoped("does not let a failed, unreadable or cut answer pass for a clean one", () =>
  Effect.gen(function* () {
    const { review } = yield* reviewing({
      a: () => new ProviderError({ provider: "a", reason: "Unavailable", message: "Down" }),
      b: ["The sum looks wrong to me."],
      c: [{ text: "No findings", stopReason: "length" }]
    })
    const { data, text } = yield* review({ models: ["a", "b", "c"] })
    expect(data.incomplete).toEqual(["a failed", "the findings of b could not be read", "the answer of c was cut off"])
    expect(text).toContain("The sum looks wrong to me.")
    expect(yield* review({ models: ["a"] })).toMatchObject({ failed: true, text: expect.stringContaining("Down") })
  })
)

it.scoped("adds the repository's guidelines, the config's and the caller's, and can be followed up", () =>
  Effect.gen(function* () {
    const options = { review: { models: ["b"], instructions: "Mind the time zones." } }
    const { review, chat, prompt, call } = yield* reviewing({ b: ["No findings.", "Yes."], a: [] }, options)
    const { data } = yield* review({ instructions: "It renames a constant." })
    expect(prompt()).toMatch(
      /Money is in cents.*10\|\+const after.*conventions are in "AGENTS.md".*time zones.*It renames a constant\.$/s
    )
    expect(prompt()).not.toContain("Not this")
    expect((yield* chat({ session_id: data.session_id })).data.answer).toBe("Yes.")
    expect(prompt()).not.toContain("Changed or gone")
    expect((yield* call("list_conversations")).text).toContain("Review the uncommitted change.")
  })
)

it.scoped("reviews the branch when nothing is uncommitted, and refuses before anything is billed", () =>
  Effect.gen(function* () {
    const { review, root, mocks, call } = yield* reviewing({ a: [], b: [] })
    const models = ["a", "b"]
    expect((yield* review({ models, max_cost: 0.0001 })).text).toContain("it would fit")
    expect((yield* review({ models: ["a", "nope"] })).text).toContain("Unknown model 'nope'")
    expect((yield* review({ temperature: 1 })).text).toContain("A review does not take 'temperature'")
    git(root, ["checkout", "-qb", "feature"])
    commit(root, "Second")
    const dry = yield* review({ models, dry_run: true })
    expect(dry.text).toMatch(/^Dry run.*Diff of main\.\.\.HEAD .*All models: \d+ tokens in, about \$/s)
    git(root, ["checkout", "-q", "main"])
    expect(yield* review()).toMatchObject({ failed: true, text: expect.stringContaining("There is no change") })
    expect((yield* call("consult_panel", { instructions: "Why?", models, diff: "nope" })).text).toMatch(
      /^Unknown revision "nope"/
    )
    expect(mocks.flatMap(({ requests }) => requests)).toEqual([])
  })
)

it.scoped("gives a panel the change, and checks the combined answer against what its members saw", () =>
  Effect.gen(function* () {
    const { call, mocks } = yield* reviewing({ a: () => "src/a.ts:10", b: () => "src/a.ts:99" })
    const { data } = yield* call("consult_panel", {
      instructions: "Why?",
      models: ["a", "b"],
      combine_with: "a",
      diff: "uncommitted"
    })
    for (const { requests } of mocks) expect(textOf(requests[0]?.messages ?? [])).toContain("10|+const after")
    expect(data.references).toEqual([
      { path: "src/a.ts", line: 10, status: "shown" },
      { path: "src/a.ts", line: 99, status: "missing" }
    ])
  })
)

it.scoped("refuses to start with a reviewer that is no model", () =>
  Effect.gen(function* () {
    const { message } = yield* Effect.flip(reviewing({ a: [] }, { review: { models: ["nope"] } }))
    expect(message).toContain("models.review.models: unknown model 'nope'")
  })
)

it.scoped("is a prompt too", () =>
  Effect.gen(function* () {
    const { request } = yield* reviewing({ a: [] })
    const { messages } = yield* request("prompts/get", {
      name: "review",
      arguments: { diff: "staged", models: "a, b" }
    })
    expect(messages).toMatchObject([
      { content: { text: expect.stringContaining('{"diff":"staged","models":["a","b"]}') } }
    ])
  })
)
