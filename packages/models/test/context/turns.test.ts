import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import * as Tokens from "../../src/internal/context/tokens.js"
import { filler, project, small, textOf, withheld } from "./project.js"
import { write } from "./tree.js"

describe("later turns", () => {
  it("keep the earlier prompt and add only what changed, without being told again", async () => {
    const { ask, requests, root } = project({ "src/a.ts": "alpha", "src/b.ts": "beta", "src/c.ts": "gamma" })
    await ask({ context: ["src"] })
    write(root, { "src/a.ts": "alpha", "src/b.ts": "edited", "src/d.ts": "delta" })
    Fs.rmSync(`${root}/src/c.ts`)
    const answer = await ask()
    const [first, second] = requests.map(({ messages }) => messages)
    expect(second?.[0]).toEqual(first?.[0])
    expect(answer.receipt).toMatchObject({
      sent: { paths: ["src/b.ts", "src/d.ts"] },
      unchanged: { paths: ["src/a.ts"] }
    })
    expect(withheld(answer)).toEqual({ "no longer exists": ["src/c.ts"] })
    expect(textOf(second?.slice(-1) ?? [])).toContain("Changed or gone since you were shown them (1 path): src/c.ts")

    write(root, { "src/b.ts": "beta" })
    expect((await ask({ context: ["src"] })).receipt?.sent.paths).toEqual(["src/b.ts"])
  })

  it("add nothing from what did not fit, unless it is named or newly attached", async () => {
    const { ask } = project({ ...filler(40), "docs/a.md": "notes" }, small)
    const first = await ask({ context: ["src"] })
    const second = await ask({ context: ["src"], instructions: "And marker39?" })
    expect(second.receipt).toMatchObject({ sent: { count: 0 }, searchable: first.receipt?.searchable })
    const third = await ask({ context: ["docs", "src/f39.ts"] })
    expect([third.receipt?.sent.paths, third.notices]).toEqual([["docs/a.md", "src/f39.ts"], []])
  })

  it("give a model that joins all that it has room for", async () => {
    const { ask, prompt } = project(filler(40))
    await ask({ ...small, context: ["src"] })
    await ask()
    expect(
      prompt()
        .match(/marker\d+/g)
        ?.sort()
    ).toEqual(Array.from({ length: 40 }, (_, n) => `marker${n}`).sort())
  })
})

describe("compaction", () => {
  it("keeps the priority files of earlier turns in the prompt", async () => {
    const { ask, prompt } = project({ ...filler(40), "spec/rules.md": `RULES ${"and so on ".repeat(900)}` })
    await ask({ context: ["src"], priority_context: ["spec"] })
    expect((await ask(small)).notices).toHaveLength(1)
    expect(prompt()).toContain("RULES")
  })

  it("repacks the files for a smaller model, and leaves a larger one its history", async () => {
    const { ask, prompt, requests } = project(filler(40))
    await ask({ context: ["src"], instructions: "First question", replies: ["First answer"] })
    const answer = await ask({ ...small, instructions: "What about marker33?" })
    expect(answer.notices).toEqual([expect.stringMatching(/outgrew the window of small and was compacted/)])
    expect(prompt()).toMatch(/^First question\n\[The reply[^\n]*\nFirst answer\n.*\/\/ marker33/s)
    expect(Tokens.estimate(prompt())).toBeLessThan(14_000)

    await ask(small)
    expect(requests[2]?.messages.slice(0, 3)).toEqual(requests[1]?.messages)
    expect((await ask()).notices).toEqual([])
    expect(requests[3]?.messages[0]).toEqual(requests[0]?.messages[0])
  })

  it("excerpts the oldest turns of a long talk, and only now and then", async () => {
    const { ask, prompt, requests } = project({}, small)
    const notices: Array<string> = []
    for (let turn = 0; turn < 20; turn++) {
      notices.push(
        ...(await ask({ instructions: `Question ${turn}.`, replies: ["A long answer. ".repeat(250)] })).notices
      )
      expect(Tokens.estimate(prompt())).toBeLessThan(14_000)
    }
    expect(notices.at(-1)).toMatch(/only excerpts of the first \d+ turns/)
    expect(prompt()).toMatch(/^To fit your window.*Question: Question \d+\..*Question 18\..*Question 19\.$/s)
    expect(new Set(requests.map(({ messages }) => textOf(messages.slice(0, 1)))).size).toBeLessThan(5)
  })

  it("makes room for priority files, and for files that changed", async () => {
    const { ask, root } = project({ ...filler(10), ...filler(8, "lib") }, small)
    await ask({ context: ["src"] })
    const second = await ask({ priority_context: ["lib"] })
    expect(second.notices).toHaveLength(1)
    expect(second.receipt?.sent.folders).toContainEqual({ path: "lib/", count: 8 })
    write(root, Object.fromEntries(Object.entries(filler(8, "lib")).map(([name, text]) => [name, `${text}// new`])))
    expect((await ask()).receipt?.sent.folders).toContainEqual({ path: "lib/", count: 8 })
  })
})

describe("paths barred from providers", () => {
  const files = { "customer/acme.csv": "HUSH", "src/a.ts": "open" }
  const access = { restrict: [{ paths: ["customer/**"], only: ["local"] }] }

  it.each([["customer/**"], ["customer"], ["./Customer/"], ["*.csv"], ["clients/**"], ["~/customer/*"]])(
    "are withheld under the pattern %s, by any route and even by name",
    async (pattern) => {
      const links = { clients: { link: "customer" }, "src/b.ts": { link: "../customer/acme.csv" } }
      const { ask, prompt, root } = project({ ...files, ...links })
      const answer = await ask({
        context: [".", "clients"],
        access: { home: root, restrict: [{ paths: [pattern], only: [] }] }
      })
      expect(answer.receipt?.sent.paths).toEqual(["src/a.ts"])
      expect(withheld(answer)["barred from this provider"]).toContain("customer/acme.csv")
      expect(prompt()).not.toMatch(/HUSH|acme/)
    }
  )

  it("honour negation, and the folder of the config", async () => {
    const { ask, root } = project({ ...files, "customer/README.md": "" })
    const restrict = [{ paths: ["project/customer/**", "!README.md"], only: [] }]
    const answer = await ask({ context: ["customer"], access: { restrict, base: `${root}/..` } })
    expect(answer.receipt?.sent.paths).toEqual(["customer/README.md"])
  })

  it("reach the allowed provider when it joins, and then bind the conversation", async () => {
    const { ask, prompt, refusal, requests, root } = project({ ...files, "../elsewhere/a": "" }, { access })
    await ask({ context: ["."] })
    await ask()
    await ask({ model: "local" })
    expect(prompt()).toContain("HUSH")
    expect(await refusal({})).toMatch(/holds 'customer\/acme.csv'.*'big'.*continue with a model of local/)
    expect(await refusal({ access: { ...access, roots: [`${root}/../elsewhere`] } })).toContain("acme.csv")
    expect(requests).toHaveLength(3)
  })

  it("bind it too when the files were only searchable, or were barred afterwards", async () => {
    const { ask, refusal } = project({ ...files, "customer/acme.csv": "1,2\n".repeat(9_000) })
    await ask({ ...small, model: "local", context: ["."], access })
    expect(await refusal({ access })).toContain("customer/acme.csv")
    expect(await refusal({ access: { restrict: [{ paths: ["src"], only: [] }] } })).toContain("src/a.ts")
  })
})
