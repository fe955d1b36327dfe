/** What files, git, models and agents give the readers of a consultation. */
import * as Fs from "node:fs"
import * as Os from "node:os"
import * as Path from "node:path"
import { Effect, Either, FastCheck, Schema } from "effect"
import { afterAll, expect, it } from "vitest"
import { fuzzText, piecesOf } from "../../core/test/fuzzText.js"
import { mutantsOf, oddValues, runs, soupOf } from "../../core/test/mutants.js"
import { claudeCode } from "../src/adapters/agents/claudeCode.js"
import { codex } from "../src/adapters/agents/codex.js"
import { withAcceptedNames } from "../src/adapters/common/toolArguments.js"
import { Finding, merge } from "../src/Findings.js"
import * as Change from "../src/internal/context/change/Change.js"
import { hunksOf } from "../src/internal/context/change/patch.js"
import { definitions } from "../src/internal/context/definitions.js"
import { sections } from "../src/internal/context/diff.js"
import * as Entry from "../src/internal/context/entry.js"
import * as Guard from "../src/internal/context/guard.js"
import * as Lookup from "../src/internal/context/lookup/tool.js"
import * as Notebook from "../src/internal/context/notebook.js"
import * as Ranges from "../src/internal/context/ranges.js"
import { imports } from "../src/internal/context/rank/imports.js"
import * as Question from "../src/internal/context/rank/question.js"
import { checkAll, checker } from "../src/internal/context/references.js"
import * as Review from "../src/internal/review/reading.js"
import { commit, git, homeOf, tree, write } from "./context/tree.js"

const root = Fs.realpathSync(Fs.mkdtempSync(Path.join(Os.tmpdir(), "signalbox-fuzz-")))
afterAll(() => Fs.rmSync(root, { recursive: true }))
write(root, { "src/a.ts": "line\n".repeat(20) })

const guard = Guard.make({ roots: [root] }, "mock")
const checkerOf = (prompt: string) =>
  checker({ guard, paths: new Set([Path.join(root, "src/a.ts")]), deleted: new Map(), lacks: () => false }, [
    { role: "user", parts: [{ type: "text", text: prompt }] }
  ])
const prompt = '<file-1 path="src/a.ts">\n1|line\n2|+++ b/b.ts\n3|@@ -1 +1 @@\n4|+line\n</file-1>'

const notebook = {
  cells: [
    {
      cell_type: "code",
      execution_count: 1,
      source: ["print(1)"],
      outputs: [
        { text: ["1\r2"] },
        { ename: "E", evalue: "v", traceback: ["t"] },
        { data: { "text/plain": "a", "image/png": "b" } }
      ]
    }
  ]
}

it("reads a notebook with anything in it", () => {
  for (const mutant of mutantsOf(notebook)) expect(Notebook.read(JSON.stringify(mutant)).text).toMatch(/\n$|^\{/)
})

fuzzText("a notebook's text", {
  pieces: piecesOf('data: image/png ;base64, AAAA " - \u001b[ \u001b] ; 1m \r \u0007'),
  samples: ["\u001b[1m50%\r100%\n![](data:image/png;base64,AAAA)"],
  read: (text) => [text, JSON.stringify({ cells: [{ source: text, outputs: [{ text }] }] })].map(Notebook.read)
})

fuzzText("outlines and imports", {
  pieces: piecesOf(
    'def class function impl for const export import from it( ( ) { } < > = => : :: . , * # == ``` """ " end'
  ),
  samples: [
    'import { a } from "./a.js"\nexport class A {\n  run(b: B): void {\n    it("c", () => {\n    })\n  }\n}\n',
    "class A:\n  def b(self):\n    pass\n",
    "# Title\n\nPart\n====\n```\n# code\n```\n"
  ],
  read: (text) => {
    imports(text)
    const lines = text.split("\n")
    const found = ["a.ts", "a.md"].flatMap((name) => definitions(name, lines))
    const isAstray = ({ line, end, parent }: (typeof found)[number]) =>
      line > end || end > lines.length || (parent !== undefined && (parent.line >= line || parent.end < end))
    expect(found.filter(isAstray)).toEqual([])
  }
})

fuzzText("a question", {
  pieces: piecesOf("src/ a.ts :12 ` ``` ( ) . / \\ - _ # aB File line , \" ' http://"),
  samples: ['Why does `totalPrice` fail?\n  File "src/a.ts", line 3\n    at run (src/a.ts:12:5)'],
  read: (text) => Question.parse(text, text)
})

fuzzText("a diff in a file", {
  pieces: piecesOf('diff --git --cc --- +++ a/ b/ @@ -1,2 +1,9 + - " \\ \\303 rename from to Index: >'),
  samples: [
    'diff --git "a/\\303\\251" b/b\nrename from a\nrename to b\n--- a/a\n+++ b/b\n@@ -1,2 +1,2 @@\n a\n-b\n+c\nAfter\n'
  ],
  read: (text) =>
    expect(
      sections(text)
        .flatMap(({ lines }) => lines)
        .join("\n")
    ).toBe(text)
})

fuzzText("an entry of context", {
  pieces: piecesOf("a.ts : # L C - – , 0 99999999999999999999 * ** ? [ ] { } ( ! \\"),
  samples: ["a.ts:2-4,9", "a.ts#L2C1-L4", "**/*.{ts,js}"],
  read: async (text) => {
    const outcome = await Entry.parse(guard, `src/${text}`).pipe(
      Effect.tap(({ glob }) => glob && Effect.map(Entry.compile(glob), (fits) => fits("a.ts"))),
      Effect.either,
      Effect.runPromise
    )
    if (Either.isLeft(outcome)) expect(outcome.left._tag).toBe("ContextError")
    else for (const [first, last] of outcome.right.lines ?? []) expect(first >= 1 && first <= last).toBe(true)
  },
  share: 0.5
})

it("treats ranges as sets of lines", () => {
  const range = FastCheck.tuple(FastCheck.integer({ min: 1, max: 30 }), FastCheck.nat(5))
  const ranges = FastCheck.array(range.map(([first, more]): Ranges.Range => [first, first + more]))
  const linesIn = (some: ReadonlyArray<Ranges.Range>) =>
    [...Array(40).keys()].filter((line) => some.some(([first, last]) => first <= line && line <= last))
  const property = FastCheck.property(ranges, ranges, (ours, theirs) => {
    expect(linesIn(Ranges.merge(ours))).toEqual(linesIn(ours))
    const rest = linesIn(ours).filter((line) => !linesIn(theirs).includes(line))
    expect(linesIn(Ranges.without(Ranges.merge(ours), Ranges.merge(theirs)))).toEqual(rest)
  })
  FastCheck.assert(property, runs(100))
})

it("gives hunks that turn the old lines into the new", () => {
  const lines = FastCheck.array(FastCheck.constantFrom("a", "b", "}", ""), { maxLength: 25, size: "max" })
  const property = FastCheck.property(lines, lines, (before, after) => {
    const patched = [...before]
    for (const hunk of hunksOf(before, after).toReversed()) {
      const without = (mark: string) => hunk.filter((row) => row.mark !== mark).map(({ text }) => text)
      expect(patched.splice((hunk[0]?.before ?? 1) - 1, without("+").length, ...without("-"))).toEqual(without("+"))
    }
    expect(patched).toEqual(after)
  })
  FastCheck.assert(property, runs(200))
})

it("reads from git the changes of files with any name", async () => {
  const pieces = piecesOf(String.raw`" ' \ : - -- * ? [ ] ( ! # R100 :100644 0 => { } 日本`)
  const written = FastCheck.sample(soupOf(pieces, 4), runs(30)).slice(0, 300)
  const names = written.map((name, index) => `${name.replace(/[\0\ud800]/g, "")}${index}`)
  const folder = tree({})
  const each = (content: string) => Object.fromEntries(names.map((name) => [name, `${content} ${name}`]))
  commit(folder, "First", each("old"))
  write(folder, each("new"))
  const steps = { uncommitted: [], staged: ["add", "-A"], HEAD: ["commit", "-qm", "Second"] }
  for (const [diff, step] of Object.entries(steps)) {
    if (step.length > 0) git(folder, step)
    const { pairs } = await Effect.runPromise(Change.ofDiff({ roots: [folder], home: homeOf(folder) }, diff))
    const side = (key: "before" | "after") =>
      Object.fromEntries(
        pairs.map((pair) => [Path.relative(folder, pair[key]?.path ?? ""), String(pair[key]?.content)])
      )
    expect([side("before"), side("after")]).toEqual([each("old"), each("new")])
  }
})

const citing = "src/ a.ts b.ts : :1 #L - , . ` ( ) [ ] line lines 999999999"

fuzzText("citations", {
  pieces: piecesOf(`${citing} <file-1 path=" " \\ \\u00 | 1| +++ @@`),
  samples: ["See `src/a.ts:2-4,9`, (a.ts, line 3) and b.ts#L1.", prompt],
  read: (text) => checkAll(checkerOf(text), text),
  share: 0.5
})

const expectFindings = (text: string) => {
  const findings = ["one", "two"].flatMap((model) => Review.read(model, text, checkerOf(prompt))?.findings ?? [])
  const merged = merge(findings)
  expect(merged.filter((finding) => !Schema.is(Finding)(finding))).toEqual([])
  expect(merged.flatMap(({ models }) => models)).toHaveLength(findings.length)
}

fuzzText("a review", {
  pieces: [
    ...piecesOf(`${citing} ## # [high] High ** * _ | — \`\`\` summary no findings { "findings":`),
    "\n## [low] a.ts:1 Wrong"
  ],
  samples: ["## [high] `src/a.ts:1` Wrong\nWhy.\n\n**Low**: b.ts - Odd\n\n## Summary\nFine.", "No findings."],
  read: expectFindings,
  share: 0.5
})

// Each took minutes or hours while its time grew with the square of its length.
it.each([
  ["\n", 600_000],
  ["—", 600_000],
  ["\n## [low] a.ts:1 Wrong", 2000]
])("reads a review in which a model repeats %j", (unit, count) =>
  expectFindings(`## [high] A${unit.repeat(count)} title`)
)

it("reads a review in JSON with anything in it", () => {
  const finding = { path: "src/a.ts", line: 1, severity: "high", title: "Wrong", detail: "Why" }
  for (const mutant of mutantsOf({ findings: [finding], summary: "Fine" })) expectFindings(JSON.stringify(mutant))
  expectFindings(`[{"title":${"[".repeat(20_000)}${"]".repeat(20_000)}}]`)
})

const usage = { input_tokens: 1, output_tokens: 1, output_tokens_details: { thinking_tokens: 1 } }

it.each([
  [claudeCode, { type: "result", result: "a", stop_reason: "end_turn", usage }],
  [claudeCode, { type: "result", is_error: true, errors: ["a"], api_error_status: 429 }],
  [claudeCode, { type: "system", subtype: "init", tools: ["a"], mcp_servers: [{ name: "a" }] }],
  [claudeCode, { event: { delta: { type: "text_delta", text: "a" } } }],
  [codex, { type: "turn.completed", usage }],
  [codex, { type: "turn.failed", error: { message: "status 429" } }],
  [codex, { type: "item.completed", item: { type: "agent_message", text: "a" } }]
])("reads an agent's output with anything in it, case %#", (agent, event) => {
  for (const mutant of mutantsOf(event, 10)) {
    const { piece = "", text = "", stopReason = "", fault, usage: used = {} } = agent.read(mutant)
    expect([piece, text, stopReason, fault?.detail ?? ""].filter((each) => typeof each !== "string")).toEqual([])
    expect(Object.values(used).filter((count) => typeof count !== "number" || count < 0)).toEqual([])
  }
})

it("takes anything as an argument of a tool that looks at files", () => {
  for (const odd of oddValues) {
    expect(Lookup.flag({ odd }, "odd")).toBe(odd === true)
    expect(Effect.runSync(Effect.orElseSucceed(Lookup.whole({ odd }, "odd", 1), () => 1))).toBeGreaterThanOrEqual(1)
  }
})

it("offers a tool with any schema under names that providers take", () => {
  const inner = { type: "object", properties: { "c d": { $ref: "#/properties/a b" } } }
  const schema = { type: "object", properties: { "a b": { anyOf: [{ items: inner }] } }, required: ["a b"] }
  for (const inputSchema of mutantsOf(schema)) {
    const tools = [{ name: "tool", description: "", inputSchema }]
    const offered = withAcceptedNames({ tools, execute: () => Effect.never, executeBatch: () => Effect.never })
    expect(Object.keys(offered.tools[0]?.inputSchema.properties ?? {})).not.toContain("a b")
    expect(Effect.isEffect(offered.execute({ id: "1", name: "tool", arguments: { a_b: [{ c_d: [] }] } }))).toBe(true)
  }
})
