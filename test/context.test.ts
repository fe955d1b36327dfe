/** File context through the built command, judged by what reaches the providers. */
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import {
  connectToSignalbox,
  mockProviders,
  type Providers,
  run,
  type Sandbox,
  sandbox,
  type TestClient,
  textOf
} from "./support/index.js"

const png = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex")
const body = "export const value = compute(alpha, beta)\n".repeat(60)
const tooLong = {
  message: "Your input exceeds the context window.",
  type: "invalid_request_error",
  code: "context_length_exceeded"
}

let providers: Providers
let box: Sandbox
let client: TestClient

beforeAll(async () => {
  const lookUps = [
    { name: "search_files", arguments: { query: "lease_renewal" } },
    { name: "read_file", arguments: { path: "src/huge.ts", start_line: 3001 } },
    { name: "read_file", arguments: { path: "src/.env" } },
    { name: "read_file", arguments: { path: "src/f59.ts" } }
  ]
  providers = await mockProviders([
    { match: { userMessage: "Look it up", hasToolResult: false }, response: { toolCalls: lookUps } },
    { match: { userMessage: "Squeeze", sequenceIndex: 0 }, response: { error: tooLong, status: 400 } },
    { match: {}, response: { content: "An answer." } }
  ])
  box = sandbox({
    env: providers.env,
    config: {
      models: {
        endpoints: { desk: { url: `${providers.url}/v1` } },
        custom: {
          narrow: { provider: "openai", like: "gpt-4.1", contextWindow: 32_000, maxOutputTokens: 4_000 },
          dear: { provider: "openai", like: "gpt-4.1", price: { input: 100, output: 1 } },
          home: { provider: "desk", contextWindow: 16_000 }
        }
      },
      files: { restrict: [{ paths: ["customer/**"], only: ["desk"] }] },
      rules: [
        { name: "dear", method: "signalbox/consult", when: "cost > 2.0", action: "block", reason: "Over $2" },
        {
          name: "plans",
          method: "signalbox/consult",
          when: "'plans.md' in files",
          action: "block",
          reason: "No plans"
        },
        {
          name: "reads",
          when: "origin == 'model' && tool == 'read_file' && args.path == 'src/f59.ts'",
          action: "block",
          reason: "Not that one"
        }
      ]
    }
  })
  for (let n = 0; n < 60; n++) box.write(`src/f${n}.ts`, `// marker${n}\n${body}`)
  box.write("src/race.ts", `function acquireSessionLock() {}\n${body}`)
  // In the middle and as long as its neighbours, so that no excerpt favours it.
  const padding = "let padding = compute(1)\n"
  box.write("src/huge.ts", `${padding.repeat(3_000)}const leaseRenewal = 42;\n${padding.repeat(200)}`)
  box.write("src/.env", "KEY=HUSH")
  box.write("src/out/built.js", "HUSH")
  box.write(".gitignore", "out/")
  box.write("my.diff", Buffer.from("\ufeff+ the café change\r\n", "utf16le"))
  box.write("customer/acme.csv", "PRIVATE-ROW")
  box.write("plans.md", "plans")
  box.write("shot.png", png)
  client = await connectToSignalbox(box)
})

afterAll(async () => {
  await box.close()
  await providers.close()
})

/** The result of a call, and the bodies that it sent. */
const chat = async (args: Record<string, unknown>, through = client) => {
  const before = providers.requests.length
  const result = await through.callTool("chat", { model: "narrow", instructions: "Review this.", ...args })
  const bodies = providers.requests.slice(before).flatMap((sent) => (sent.method === "POST" ? [sent.body] : []))
  const sent = bodies.map((one) => JSON.stringify(one))
  return { result, text: textOf(result), bodies: bodies as Array<{ input: Array<unknown> }>, sent }
}

describe("a second opinion on a repository larger than the window", () => {
  const ask = {
    session_id: "race",
    instructions: "Can acquire_session_lock race?",
    context: ["src"],
    priority_context: ["my.diff"]
  }
  let firstInput: unknown

  it("reports a mistyped path and sends nothing", async () => {
    const { result, text, sent } = await chat({ ...ask, context: ["src", "src/rase.ts"] })
    expect([result.isError, sent]).toEqual([true, []])
    expect(text).toContain(`Tried ${box.cwd}/src/rase.ts. Did you mean 'src/race.ts'?`)
  })

  it("previews the files, tokens and price", async () => {
    const { text, sent } = await chat({ ...ask, dry_run: true })
    expect(sent).toEqual([])
    expect(text).toMatch(
      /Files sent \(\d+\): my\.diff, .*src\/race\.ts\nSent in excerpts \(1\): src\/huge\.ts:.*\nNot sent, but searchable/
    )
    expect(text).toMatch(
      /Withheld, ignored by git \(1\): src\/out\/\nWithheld, secret \(1\): src\/\.env\nNote, not UTF-8, so read as utf-16 \(1\): my\.diff\nnarrow: \d+ tokens in.*\$0\.\d+/
    )
  })

  it("sends the diff and the relevant file, and no secret", async () => {
    const { result, text, sent, bodies } = await chat(ask)
    expect(sent).toHaveLength(1)
    expect(sent[0]).toMatch(/1\|function acquireSessionLock.*1\|\+ the café change\\n<\/file-.*"search_files"/)
    expect(sent[0]).not.toContain("HUSH")
    expect(text.length).toBeLessThan(1_200)
    expect(result.structuredContent).toMatchObject({
      answer: "An answer.",
      receipt: { withheld: [{ reason: "ignored by git" }, { reason: "secret", paths: ["src/.env"] }] }
    })
    firstInput = bodies[0]?.input[0]
  })

  it("after an edit and a restart, keeps the earlier prompt and adds that file alone", async () => {
    box.write("src/race.ts", "function acquireSessionLock() { EDITED }\n")
    const other = await connectToSignalbox(box, { era: "2026-07-28", transport: "http" })
    const { text, bodies } = await chat({ session_id: "race", instructions: "And now?" }, other)
    expect(bodies[0]?.input[0]).toEqual(firstInput)
    expect(JSON.stringify(bodies[0]?.input.at(-1)).match(/path=\\"[^\\]+|EDITED/g)).toEqual([
      'path=\\"src/race.ts',
      "EDITED"
    ])
    expect(text).toContain("Files sent (1): src/race.ts")
  })

  it("gives Gemini everything, and a small local model a compacted history", async () => {
    const gemini = await chat({ session_id: "race", model: "gemini-3.8-flash" })
    expect(gemini.sent[0]?.match(/marker\d+/g)).toHaveLength(60)
    const local = await chat({ session_id: "race", model: "home", instructions: "Is acquireSessionLock fine?" })
    expect(local.text).toContain("outgrew the window of home and was compacted")
    expect(local.sent[0]).toMatch(
      /Can acquire_session_lock race.*EDITED.*the café change|Can acquire_session_lock race.*the café change.*EDITED/
    )
    expect(local.sent[0]?.length).toBeLessThan(16_000 * 3)
  })
})

it("lets the model search and read, under the guards and the rules", async () => {
  const { text, sent } = await chat({ instructions: "Look it up", context: ["src"] })
  expect(sent[0]).not.toContain("leaseRenewal = 42")
  expect(sent[1]?.match(/3001\|const leaseRenewal = 42/g)).toHaveLength(2)
  expect(sent[1]).toMatch(/is withheld: secret.*Not that one/)
  expect(sent[1]).not.toContain("HUSH")
  expect(text).toContain("Looked into by the model (1): src/huge.ts")
})

it("packs tighter once when the provider says too long", async () => {
  const { text, sent } = await chat({ instructions: "Squeeze", context: ["src"] })
  expect(sent).toHaveLength(2)
  expect(sent[1]?.length).toBeLessThan((sent[0]?.length ?? 0) * 0.7)
  expect(text).toContain("packed tighter")
})

it("keeps customer files to the local endpoint, also when the model changes", async () => {
  const cloud = await chat({ session_id: "customer", context: ["customer", "my.diff"] })
  expect(cloud.sent[0]).not.toMatch(/PRIVATE-ROW|acme/)
  expect(cloud.text).toContain("Withheld, barred from this provider (1): customer/acme.csv")
  expect((await chat({ session_id: "customer", model: "home" })).sent[0]).toContain("PRIVATE-ROW")
  const back = await chat({ session_id: "customer" })
  expect([back.result.isError, back.sent]).toEqual([true, []])
  expect(back.text).toContain("continue with a model of desk")
})

it.each([
  [{ model: "dear", context: ["src"] }, "Over $2"],
  [{ context: ["*.md"] }, "No plans"]
])("shows rules the cost and the files: %j", async (args, reason) => {
  const { text, sent } = await chat(args)
  expect([text, sent]).toEqual([expect.stringContaining(reason), []])
})

it.each(["gpt-4.1", "gemini-3.8-flash", "grok-4.7", "claude-haiku-5-5"])(
  "sends a file and an image to %s",
  async (model) => {
    const { sent } = await chat({ model, context: ["my.diff"], images: ["shot.png"] })
    expect(sent[0]).toContain("1|+ the café change")
    expect(sent[0]).toContain(png.toString("base64"))
  }
)

it("resolves paths against the configured root, and follows the config", async () => {
  const away = sandbox({ env: providers.env, config: { roots: [`${box.cwd}/src`] } })
  box.defer(away.close)
  away.write("here.txt", "not under a root")
  const other = await connectToSignalbox(away)
  const ask = (path: string) => chat({ model: "gpt-4.1", context: [path] }, other)
  expect((await ask("here.txt")).text).toContain(`Tried ${box.cwd}/src/here.txt`)
  expect((await ask(`${away.cwd}/here.txt`)).text).toContain("outside the roots")
  expect(await ask(".env")).toMatchObject({ sent: [], text: expect.stringContaining("Withheld, secret: .env") })
  away.configure({ roots: [`${box.cwd}/src`], files: { allowSecrets: [".env"] } })
  await expect.poll(async () => (await ask(".env")).sent[0], { timeout: 30_000, interval: 250 }).toContain("KEY=HUSH")
})

it("leaves a secret's hunks out of a diff, and names files in a transcript as in the receipt", async () => {
  const hunk = (name: string, line: string) => `--- a/${name}\n+++ b/${name}\n@@ -0,0 +1 @@\n+${line}\n`
  box.write("both.diff", hunk(".env", "KEY=HUSH") + hunk("a.ts", "SHOWN"))
  const { sent, text } = await chat({ session_id: "both", priority_context: ["both.diff"] })
  expect([sent[0]?.includes("SHOWN"), sent[0]?.includes("HUSH")]).toEqual([true, false])
  expect(text).toContain("Left out of both.diff, secret (1): .env")
  expect((await run(box, ["conversations", "show", "both"])).stdout).toMatch(
    /## Question 1\n.*Attached: both\.diff\n\n## Answer 1 \(\d{4}-/s
  )
})

it("does not take the whole disk for its root", async () => {
  const other = await connectToSignalbox({ ...box, cwd: "/" })
  expect((await chat({ context: [`${box.cwd}/my.diff`] }, other)).text).toContain("no roots")
})
