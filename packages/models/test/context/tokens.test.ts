import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { countTokens } from "gpt-tokenizer/encoding/o200k_base"
import { describe, expect, it } from "vitest"
import * as Frame from "../../src/internal/context/frame.js"
import { inWords, outline } from "../../src/internal/context/outline.js"
import { paced, type Work } from "../../src/internal/context/pace.js"
import * as Tokens from "../../src/internal/context/tokens.js"
import { seeded } from "./tree.js"

const read = (path: string) => Fs.readFileSync(new URL(`../../../../${path}`, import.meta.url), "utf8").slice(0, 60_000)

describe("token estimates, against OpenAI's o200k tokenizer", () => {
  it.each([
    "node_modules/effect/src/Cron.ts",
    "node_modules/ws/README.md",
    "node_modules/preact/dist/preact.mjs",
    "pnpm-lock.yaml"
  ])("are above the count for %s, by less than a quarter", (path) => {
    const text = read(path)
    const ratio =
      Frame.tokens(path, text) /
      countTokens(Frame.around(path, Frame.digest(text), Frame.numbered(Frame.linesOf(text))))
    expect(ratio).toBeGreaterThan(1)
    expect(ratio).toBeLessThan(1.25)
  })

  it.each("ar de el fi he hy id ja ka km ko pl ru ta th tr vi zh-CN".split(" "))(
    "are above it for messages in %s",
    (language) => {
      const messages = read(`node_modules/zod/v4/locales/${language}.js`).match(/`[^`]*`/g) ?? []
      const text = messages.join(" ").replace(/`|\$\{[^}]*\}/g, "")
      expect(text.length).toBeGreaterThan(100)
      expect(Tokens.estimate(text)).toBeGreaterThan(countTokens(text))
    }
  )

  it.each([..."─━═"])("are above it for lines of %s, but not far", (rule) => {
    for (let length = 1; length <= 120; length++) {
      const text = `// ${rule.repeat(length)}\n`
      expect(Tokens.estimate(text)).toBeGreaterThanOrEqual(countTokens(text))
    }
    expect(Tokens.estimate(rule.repeat(80))).toBeLessThan(30)
  })

  const random = seeded(1)
  const bytes = Buffer.from(Array.from({ length: 3_000 }, () => random() * 256))
  it.each([
    ["base64", bytes.toString("base64")],
    ["hex", bytes.toString("hex")],
    ["numbers", bytes.join(", ")],
    ["emoji", "😀👩‍👩‍👧🦩".repeat(100)],
    ["rare Han", String.fromCharCode(...[...bytes].map((byte, n) => 0x4e00 + byte * 80 + (n % 80)))]
  ])("are above it for %s", (_, text) => {
    expect(Tokens.estimate(text)).toBeGreaterThan(countTokens(text))
  })
})

describe("paced work", () => {
  it("lets timers run meanwhile, and can be interrupted", async () => {
    function* endless(): Work<never> {
      while (true) yield
    }
    const fiber = Effect.runFork(paced(endless()))
    await new Promise((resolve) => setTimeout(resolve, 1))
    expect((await Effect.runPromise(Fiber.interrupt(fiber)))._tag).toBe("Failure")
  })
})

describe("an outline", () => {
  const names = ["a.md", "src/x/1", "src/x/2", "src/y/1", "src/y/2", "src/z"]
  it.each([
    [6, names],
    [4, ["a.md", "src/x/ (2 files)", "src/y/ (2 files)", "src/z"]],
    [3, ["a.md", "src/ (5 files)"]],
    [1, ["and 6 more"]]
  ])("of %i entries accounts for every file", (most, expected) => {
    expect(inWords(outline(names, most))).toBe(expected.join(", "))
  })
})
