// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's own references
import { Cause, Effect, Exit, FastCheck } from "effect"
import { describe, expect, it } from "vitest"
import { mutantsOf } from "../../core/test/mutants.js"
import * as Load from "../src/config/Load.js"

const valid = {
  mcpServers: {
    db: { command: "node", args: ["db.js", 1], env: { KEY: "${KEY:-none}" }, cwd: ".", timeout: "1m", include: ["a*"] },
    docs: { type: "http", url: "https://example.com/mcp", headers: { a: "${env:KEY}" }, prefix: false }
  },
  rules: [
    { name: "cap", when: "tool == 'a'", action: "modify", args: { limit: 100 }, phase: "request", method: "*" },
    { name: "ask", when: "true", action: "pause", timeout: "10m", onTimeout: "reject" }
  ],
  models: {
    default: "o3",
    tools: ["o3"],
    custom: { mine: { provider: "openai", like: "gpt-4.1", contextWindow: 32000 } },
    endpoints: { local: { url: "http://127.0.0.1:1/v1", apiKey: "${KEY}" } }
  },
  roots: ["."],
  limits: { maxClients: 10, sessionIdleTimeout: "1h" },
  allowedHosts: ["example.com"],
  history: { keep: "7d" },
  store: "postgres://me@example.com/team"
}

const secret = "sk-never-shown"

/** Says whether the text loaded. If not, the error must name the file, and hold nothing from the environment. */
const loads = async (text: string): Promise<boolean> => {
  const exit = await Effect.runPromiseExit(Effect.suspend(() => Load.fromText(text, "/c.json", { KEY: secret })))
  if (Exit.isSuccess(exit)) return true
  const message = exit.cause._tag === "Fail" ? exit.cause.error.message : Cause.pretty(exit.cause)
  expect(message, text).toMatch(/^\/c\.json[:\s]/m)
  expect(message, text).not.toMatch(/sk-never|\[object Object\]|undefined/)
  return false
}

describe("the config loader loads or explains", () => {
  it("wrong types in every field", async () => {
    expect(await loads(JSON.stringify(valid))).toBe(true)
    for (const [key, value] of Object.entries(valid)) {
      for (const mutant of mutantsOf({ [key]: value })) await loads(JSON.stringify(mutant))
    }
    expect({}).not.toHaveProperty("polluted")
  })

  it("text that is spoilt at random", async () => {
    const text = `// Mine\n${JSON.stringify(valid, undefined, 1)}`
    const scraps = [
      '"',
      "\\",
      "\\u",
      "{",
      "}",
      "[",
      "]",
      ",",
      ":",
      "/*",
      "//",
      "${",
      "${KEY}",
      "\r",
      "\0",
      "1e999",
      "-"
    ]
    const edit = FastCheck.tuple(FastCheck.nat(text.length), FastCheck.nat(20), FastCheck.constantFrom("", ...scraps))
    const seed = Number(process.env.FUZZ_SEED ?? 1)
    for (const edits of FastCheck.sample(FastCheck.array(edit, { minLength: 1, maxLength: 3 }), {
      seed,
      numRuns: 500
    })) {
      await loads(edits.reduce((spoilt, [at, cut, put]) => spoilt.slice(0, at) + put + spoilt.slice(at + cut), text))
    }
  })

  it.each([
    ["deep arrays", "[".repeat(500_000)],
    ["deep objects", `{"rules":[{"args":${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}}]}`],
    ["many wrong items", JSON.stringify({ roots: Array(5000).fill(0) })],
    ["many open references", JSON.stringify({ store: "${A:-".repeat(5000) })]
  ])("%s", async (_, text) => {
    expect(await loads(text)).toBe(false)
  })
})
