/** `signalbox ask` and `signalbox review`, as a person runs them. */
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { text as bodyOf } from "node:stream/consumers"
import { Validator } from "@cfworker/json-schema"
import { expect, it, onTestFinished } from "vitest"
import { onTerminal } from "./setup/terminal.js"
import { root, run, sandbox, signalbox, until } from "./support/index.js"

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`

const event = (content: string, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`

/** A repository with an edit, and an endpoint whose models say these things. One that ends in … never finishes. */
const setUp = async (says: Readonly<Record<string, string>>, config: object = {}) => {
  const asked: Array<{ readonly body: string; readonly reply: ServerResponse }> = []
  const server = createServer(async (request, reply) => {
    const body = await bodyOf(request)
    if (!request.url?.endsWith("/chat/completions")) return reply.writeHead(404).end()
    asked.push({ body, reply })
    const text = says[JSON.parse(body).model] ?? ""
    reply.writeHead(200, { "content-type": "text/event-stream" }).write(event(text))
    return text.endsWith("…") || reply.end(`${event("", "stop")}data: [DONE]\n\n`)
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  const model = { provider: "local", contextWindow: 100_000, maxOutputTokens: 1000, price: { input: 1, output: 1 } }
  const custom = Object.fromEntries(Object.keys(says).map((id) => [id, model]))
  const box = sandbox({ config: { models: { endpoints: { local: { url } }, custom }, ...config } })
  box.defer(() => server.close().closeAllConnections())
  onTestFinished(box.close)

  const git = (...args: Array<string>) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd: box.cwd,
      env: box.env,
      encoding: "utf8"
    })
  box.write("src/a b.ts", "one\ntwo\n")
  box.write("docs/page.md", "Words\n")
  box.write(".env", "A=1\n")
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "First"]
  ])
    git(...args)
  box.write("src/a b.ts", "one\nedited\n")
  box.write(".env", "A=hunter2\n")
  return { box, asked, git, inDocs: { ...box, cwd: join(box.cwd, "docs") } }
}

it("ask screens piped input, prints the answer alone, and continues", async () => {
  const { box, inDocs, asked, git } = await setUp({ a: "See src/a b.ts:2 and gone.ts:4." })
  const first = await run(inDocs, ["ask", "Is", "it safe?", "-f", "page.md"], { input: git("diff") })
  expect(first, first.stderr).toMatchObject({ code: 0, stdout: "See src/a b.ts:2 and gone.ts:4.\n" })
  expect(first.stderr).toMatch(/do not exist: gone\.ts:4 \(no such file\)\..*docs\/page\.md.*secret \(1\): \.env.*\$/s)
  expect(asked[0]?.body).toMatch(/\+edited.*Is it safe\?/s)
  expect(asked[0]?.body).not.toContain("hunter2")

  const second = await run(inDocs, ["ask", "--continue", "--json", "Sure?"])
  expect(JSON.parse(second.stdout).references[0]).toEqual({ path: "src/a b.ts", line: 2, status: "shown" })
  expect(asked[1]?.body).toMatch(/\+edited.*Sure\?/s)
  expect(asked[1]?.body).not.toContain("Changed or gone")

  const secret = await run(box, ["ask"], { input: `key = ${TOKEN}\n` })
  expect([secret.code, secret.stderr, asked.length]).toEqual([1, expect.stringContaining("holds an access token"), 2])
})

it("call warns of piped input that it does not send", async () => {
  const { box } = await setUp({ a: "Fine." })
  expect((await run(box, ["call", "chat", "instructions=Why?"], { input: "a diff" })).stderr).toMatch(
    /^signalbox: warning/
  )
  expect((await run(box, ["call", "list_models"])).stderr).toBe("")
})

it("review gates on severity and on an unreadable answer, and writes SARIF that its schema accepts", async () => {
  const findings =
    "## [medium] src/a b.ts:2 Wrong {word}\nWhy.\n## [low] src/a b.ts:9 Far\nWhy.\n## [low] Nowhere\nWhy."
  const { box, inDocs } = await setUp({ a: findings, b: "No findings.", c: "Hm." })
  const passed = await run(inDocs, ["review", "-m", "a", "-m", "b", "--fail-on", "high"])
  expect(passed, passed.stderr).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^3 findings: 1 medium, 2 low/)
  })
  const unread = await run(box, ["review", "-m", "c", "--fail-on", "high"])
  expect([unread.code, unread.stderr]).toEqual([1, expect.stringContaining("The review is incomplete")])

  const failed = await run(inDocs, ["review", "uncommitted", "-m", "a,c", "--fail-on", "medium", "--sarif"])
  expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining("1 finding at or above medium")])
  const log = JSON.parse(failed.stdout)
  const schema = readFileSync(
    join(root, "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
    "utf8"
  )
  const validator = new Validator(JSON.parse(schema), "4")
  expect(validator.validate(log).errors).toEqual([])
  expect(validator.validate({ ...log, runs: [{ ...log.runs[0], results: [{}] }] }).valid).toBe(false)
  const artifactLocation = { uri: "src/a%20b.ts", uriBaseId: "%SRCROOT%" }
  expect(log.runs[0].results.map(({ locations }: { locations: unknown }) => locations)).toEqual([
    [{ physicalLocation: { artifactLocation, region: { startLine: 2 } } }],
    [],
    [{ physicalLocation: { artifactLocation } }]
  ])
  expect(log.runs[0].invocations[0].executionSuccessful).toBe(false)
})

it("streams to a terminal, and Ctrl-C closes the request", async () => {
  const { box, asked } = await setUp({ a: "So far \u001b[2J…" })
  const terminal = onTerminal(box, signalbox("ask", "Why?"))
  await terminal.answer("So far \\u001b[2J…", "\u0003")
  expect((await terminal.ended).code).toBe(130)
  await until(() => asked[0]?.reply.closed)
  expect((await run(box, ["call", "list_conversations"])).stdout).toContain("No conversations")
})

it("shows a streamed review once, and streams nothing past a rule on answers", async () => {
  const says = { a: "## [high] src/a b.ts:7 Wrong\nThe codename is Falcon." }
  const { stdout } = await onTerminal((await setUp(says)).box, signalbox("review")).ended
  expect(stdout.match(/Falcon/g)).toHaveLength(1)
  expect(stdout).toMatch(/1 finding: 1 high.*This place does not exist/s)

  const rules = [
    { name: "names", method: "signalbox/consult", phase: "response", action: "redact", patterns: ["Falcon"] }
  ]
  const ruled = await onTerminal((await setUp(says, { rules })).box, signalbox("review")).ended
  expect(ruled.stdout).toContain("The codename is [redacted]")
  expect(ruled.stdout).not.toContain("Falcon")
})
