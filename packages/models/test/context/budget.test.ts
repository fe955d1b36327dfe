import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import * as Tokens from "../../src/internal/context/tokens.js"
import { PromptTooLong } from "../../src/ModelError.js"
import { type Ask, filler, png, project, small, textOf, withheld } from "./project.js"
import { write } from "./tree.js"

describe("the budget", () => {
  it("sends 200,000 tokens to a million-token model, without an index or tools", async () => {
    const { ask, indexed, requests } = project(filler(300))
    const { receipt } = await ask({ context: ["src"], max_input_tokens: 900_000, can: { contextWindow: 1_000_000 } })
    expect(receipt).toMatchObject({
      sent: { count: 300, paths: [], folders: [{ path: "src/", count: 300 }] }
    })
    expect([indexed, requests[0]?.tools]).toEqual([[], []])
  })

  it("sends priority files, then the relevant, within the window, and accounts for the rest", async () => {
    const files = {
      ...filler(40),
      "src/zz.ts": `${filler(1)["src/f0.ts"]}function acquire_session_locks() {}`,
      "src/a.png": png
    }
    const { ask, prompt, inner, turns } = project(files, small)
    const answer = await ask({
      instructions: "Why does acquireSessionLock race?",
      context: ["src"],
      priority_context: ["src/f39.ts"]
    })
    expect(prompt()).toMatch(/acquire_session_locks.*marker39.*Attached but not shown/s)
    expect(Tokens.estimate(prompt())).toBeLessThan(14_000 * 0.9)
    expect(answer.receipt?.sent.count).toBeGreaterThan(5)
    expect((answer.receipt?.sent.count ?? 0) + (answer.receipt?.searchable.count ?? 0)).toBe(41)
    expect(withheld(answer)).toEqual({ binary: ["src/a.png"] })
    expect(inner[0]?.params.files).toHaveLength(41)
    expect((await turns())[0]?.receipt).toEqual(answer.receipt)
  })

  it("leaves the room that max_tokens asks for", async () => {
    const { ask } = project(filler(10), { ...small, context: ["src"], dry_run: true })
    expect((await ask()).receipt?.searchable.count).toBe(0)
    expect((await ask({ max_tokens: 9_000 })).usage.inputTokens).toBeLessThan(7_000)
  })

  it("fails when the priority files do not fit", async () => {
    const { refusal, requests } = project(filler(40), small)
    expect(await refusal({ priority_context: ["src"] })).toMatch(/priority files do not fit the window of 'small'/)
    expect(requests).toEqual([])
  })

  it("names what is left out for a model that cannot search", async () => {
    const { ask, requests } = project(filler(20))
    const answer = await ask({ context: ["src"], can: { ...small.can, supportsTools: false } })
    expect(Object.keys(withheld(answer))).toEqual(["no room in the window, and this model cannot search"])
    expect(requests[0]?.tools).toEqual([])
  })

  it("previews the same receipt in a dry run, which sends and stores nothing", async () => {
    const { ask, requests, turns, inner } = project(filler(40), { ...small, context: ["src"] })
    const preview = await ask({ dry_run: true })
    expect([requests, inner, await turns()]).toEqual([[], [], []])
    expect(preview.receipt?.searchable.paths).toHaveLength(preview.receipt?.searchable.count ?? -1)
    expect((await ask()).receipt?.sent.count).toBe(preview.receipt?.sent.count)
    expect(inner[0]?.params.cost).toBe(preview.cost)
  })

  it("indexes a tree once for calls that arrive together", async () => {
    const { ask, indexed } = project(filler(300), { ...small, context: ["src"], dry_run: true })
    await Promise.all([ask(), ask(), ask()])
    expect(indexed).toHaveLength(300)
  })

  it("indexes a file again only when it has changed", async () => {
    const { ask, indexed, root } = project(filler(40), { ...small, context: ["src"], dry_run: true })
    await ask()
    expect(indexed.splice(0)).toHaveLength(40)
    write(root, { "src/f7.ts": "changed" })
    await ask()
    expect(indexed).toEqual([`${root}/src/f7.ts`])
  })
})

describe("a provider that says too long", () => {
  const refusing = (characters: number, limit?: number): Ask => ({
    replies: ({ messages }) =>
      textOf(messages).length > characters
        ? Effect.fail(new PromptTooLong({ provider: "p", message: "Too long.", limit }))
        : "Fine."
  })

  it("gets one tighter prompt, and the caller is told", async () => {
    const { ask, requests } = project(filler(40))
    const answer = await ask({ context: ["src"], ...refusing(20_000, 9_000) })
    expect(requests).toHaveLength(2)
    expect(answer.notices[0]).toContain("packed tighter")
    expect(answer.receipt?.searchable.count).toBeGreaterThan(30)
  })

  it.each([
    ["is asked twice at most", { context: ["src"] }, 2],
    ["is not sent the same again", {}, 1],
    ["never gets part of the priority files", { priority_context: ["src"] }, 1]
  ])("%s", async (_, ask, count) => {
    const { refusal, requests } = project(filler(40))
    expect(await refusal({ ...ask, ...refusing(1) })).toBe("Too long.")
    expect(requests).toHaveLength(count)
  })
})
