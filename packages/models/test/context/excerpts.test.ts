import { describe, expect, it } from "vitest"
import * as Receipt from "../../src/internal/context/Receipt.js"
import * as Tokens from "../../src/internal/context/tokens.js"
import { treeMap } from "../../src/internal/context/treeMap.js"
import { type Ask, filler, project, small, textOf, withheld } from "./project.js"
import { write } from "./tree.js"

const method = (name: string, body = "value") => `  ${name}(value) {\n${`    check(${body})\n`.repeat(8)}  }\n`
const methods = (from: number) => Array.from({ length: 250 }, (_, n) => method(`step${from + n}`)).join("")
/** `applyRefund` has lines 2502 to 2511. */
const large = `class Shop {\n${methods(0)}${method("applyRefund", "voucher")}${methods(250)}}\n`
const files = { ...filler(30), "src/shop.js": large }
const refund: Ask = { ...small, context: ["src"], instructions: "Why does applyRefund ignore the voucher?" }

const framesOf = (prompt: string) =>
  [...prompt.matchAll(/path="src\/shop.js">\n(.*?)<\/file/gs)].map(([, body = ""]) => body)

describe("a large file", () => {
  it("goes as its relevant lines, with their true numbers and an outline, as the receipt says", async () => {
    const { ask, prompt } = project(files)
    const { receipt } = await ask(refund)
    const [frame = ""] = framesOf(prompt())
    expect(frame).toContain("2502|  applyRefund(value) {\n")
    expect(frame).toMatch(/^… \d+-\d+ not shown, with .*step\d+ \d+/m)

    const numbered = [...frame.matchAll(/^(\d+)\|(.*)$/gm)].map(([, number, text]) => [Number(number), text] as const)
    const lines = large.split("\n")
    expect(numbered.filter(([number, text]) => lines[number - 1] !== text)).toEqual([])
    const ranges = receipt?.excerpts?.lines["src/shop.js"] ?? ""
    const told = ranges.split(",").flatMap((range) => {
      const [first = 0, last = first] = range.split("-").map(Number)
      return Array.from({ length: last - first + 1 }, (_, n) => first + n)
    })
    expect(told).toEqual(numbered.map(([number]) => number))
    expect(receipt && Receipt.lines(receipt)).toContain(`Sent in excerpts (1): src/shop.js:${ranges}`)
    expect((receipt?.sent.count ?? 0) + (receipt?.searchable.count ?? 0)).toBe(30)
  })

  it("is cut when it is named and cannot fit, and the rest can be read", async () => {
    const { ask, prompt, requests } = project(files)
    await ask({ ...refund, context: ["src/shop.js"] })
    expect(prompt()).toContain("2502|")
    expect(Tokens.estimate(prompt())).toBeLessThan(14_000)
    expect(requests[0]?.tools.map(({ name }) => name)).toContain("read_file")
  })

  it("is never cut as a priority file", async () => {
    const { refusal } = project(files)
    expect(await refusal({ ...refund, priority_context: ["src/shop.js"] })).toContain("do not fit")
  })

  it("is not called withheld when the model cannot search", async () => {
    const answer = await project(files).ask({ ...refund, dry_run: true, can: { ...small.can, supportsTools: false } })
    expect(answer.receipt?.excerpts?.paths).toEqual(["src/shop.js"])
    expect(Object.values(withheld(answer)).flat()).not.toContain("src/shop.js")
  })

  it("gives away nothing, in excerpt, outline or map, when it is barred or holds a secret", async () => {
    const token = `ghp_${"aB3dE6gH9".repeat(4)}`
    const { ask, prompt } = project({ ...filler(30), "src/acme/shop.js": large, "src/keys.js": `${large}// ${token}` })
    await ask({ ...refund, access: { restrict: [{ paths: ["acme"], only: [] }] } })
    expect(prompt()).not.toMatch(/acme|shop\.js|step\d|check\(|ghp_/)
  })
})

describe("excerpts in later turns", () => {
  it("stay in the prefix, and are not sent twice", async () => {
    const { ask, prompt, requests } = project(files, refund)
    const first = await ask()
    const second = await ask({ instructions: "Are you sure?" })
    expect(requests[1]?.messages[0]).toEqual(requests[0]?.messages[0])
    expect(requests[1]?.tools).toEqual(requests[0]?.tools)
    expect(framesOf(prompt())).toHaveLength(1)
    expect(second.receipt?.excerpts).toEqual(first.receipt?.excerpts)
  })

  it("are sent anew after an edit, with the new numbers", async () => {
    const { ask, prompt, requests, root } = project(files, {
      ...refund,
      can: { contextWindow: 34_000, maxOutputTokens: 2_000 }
    })
    await ask()
    write(root, { "src/shop.js": `// one\n// two\n${large}` })
    await ask({ instructions: "And now?" })
    expect(framesOf(prompt()).at(-1)).toContain("2504|  applyRefund")
    expect(requests[1]?.messages[0]).toEqual(requests[0]?.messages[0])
  })

  it("add up when other lines are asked for", async () => {
    const { ask } = project(files, small)
    await ask({ context: ["src/shop.js:1-5"] })
    expect((await ask({ context: ["src/shop.js:20-25"] })).receipt?.excerpts?.lines).toEqual({
      "src/shop.js": "1-5,20-25"
    })
  })

  it("give way to the whole file once it is a priority", async () => {
    const { ask, prompt } = project(files)
    await ask(refund)
    const { receipt } = await ask({ priority_context: ["src/shop.js"] })
    expect(receipt?.excerpts).toBeUndefined()
    expect(framesOf(prompt()).at(-1)).not.toContain("not shown")
  })
})

describe("the map", () => {
  const names = ["src/pay/refund.ts", "README.md", "src/pay/card.ts", "src/a.ts", "docs/en/a.md", "docs/en/b\n<c>.md"]

  it("names every file when there is room", () => {
    expect(treeMap(names)(100).split("\n")).toEqual([
      "./ (6 files): README.md",
      '  docs/en/: a.md, "b\\n\\u003cc\\u003e.md"',
      "  src/ (3 files): a.ts",
      "    pay/: card.ts, refund.ts"
    ])
  })

  it("keeps the first names, and counts the others, when there is little", () => {
    expect(treeMap(names)(2).split("\n")).toEqual([
      "./ (6 files)",
      "  src/ (3 files)",
      "    pay/ (2 files): refund.ts, and 1 more"
    ])
  })
})

describe("token estimates", () => {
  const reporting = (ratio: number): Ask => ({
    replies: ({ messages }) => ({
      text: "Fine.",
      usage: { inputTokens: Math.round(Tokens.estimate(textOf(messages)) * ratio) }
    })
  })
  const estimate = async ({ ask }: ReturnType<typeof project>, more: Ask = {}) =>
    (await ask({ dry_run: true, session: "other", ...more })).usage.inputTokens

  it.each([1.5, 0.7])("follow a provider that counts %s times as many, for that model alone", async (ratio) => {
    const one = project(filler(10), { context: ["src"] })
    const before = await estimate(one)
    const { usage } = await one.ask(reporting(ratio))
    expect((await estimate(one)) / usage.inputTokens).toSatisfy((over: number) => over > 1 && over < 1.2)
    expect(await estimate(one, { model: "another" })).toBe(before)
  })

  it("keep the next prompt within its limit by the provider's count", async () => {
    const { ask } = project(filler(40), { context: ["src"], max_input_tokens: 10_000, ...reporting(1.5) })
    await ask()
    expect((await ask({ session: "other" })).usage.inputTokens).toSatisfy(
      (count: number) => count > 6_000 && count < 10_000
    )
  })

  it.each([
    ["that no tokenizer would give", filler(10), 0.05],
    ["of a short prompt", { "src/a.ts": "a" }, 2],
    ["of another script", { "src/a.md": "競合状態を防ぐ\n".repeat(500) }, 0.6]
  ])("ignore a count %s", async (_, some, ratio) => {
    const one = project(some, { context: ["src"] })
    const before = await estimate(one)
    await one.ask(reporting(ratio))
    expect(await estimate(one)).toBe(before)
  })
})
