import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { IndexCache, makeShared } from "../../src/IndexCache.js"
import * as File from "../../src/internal/context/rank/file.js"
import { type Ask, filler, project, small, withheld } from "./project.js"
import { write } from "./tree.js"

describe("a later call about the same tree", () => {
  const refund = "export const refund = () => 1\n"

  /** A project whose files have all been ranked once. Each call starts a conversation of its own. */
  const warm = async () => {
    const one = project(
      { ...filler(100), "src/z/pay.ts": refund },
      { ...small, context: ["."], instructions: "Is `refund` wrong?" }
    )
    await one.ask({ session: "first" })
    expect(one.prompt()).toContain(refund)
    one.fetched.length = 0
    return one
  }

  it("reads nothing from the index, and sends the same", async () => {
    const { ask, fetched, prompt } = await warm()
    const before = prompt()
    await ask()
    expect([fetched, prompt()]).toEqual([[], before])
  })

  it("ranks and sends a file by its new text, although its size is the same", async () => {
    const { ask, fetched, prompt, root } = await warm()
    const path = `${root}/src/f99.ts`
    writeFileSync(path, readFileSync(path, "utf8").replace("marker99", "chargeup"))
    await ask({ instructions: "Is `chargeup` wrong?" })
    expect(prompt()).toContain("1|// chargeup")
    expect(fetched).toEqual([path])
  })

  it("does not offer a file that is gone", async () => {
    const { ask, prompt, root } = await warm()
    rmSync(`${root}/src/z/pay.ts`)
    expect(withheld(await ask())).toEqual({})
    expect(prompt()).not.toContain("pay.ts")
  })

  it("ranks a file by its name under the root of that call", async () => {
    const { ask, prompt, root } = project(filler(100, "fixtures/old"), { ...small, context: ["."] })
    const instructions = "Is `marker99` wrong?"
    await ask({ instructions, session: "first" })
    write(root, filler(90, "fixtures/new"))
    // Under the first root it was a fixture, and so would go after all the new files.
    await ask({ instructions, access: { roots: [`${root}/fixtures`] } })
    expect(prompt()).toContain("1|// marker99")
  })

  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`
  const barred: Ask = { access: { restrict: [{ paths: ["pay.ts"], only: ["other"] }] } }

  it.each([
    ["ignored by git", { ".gitignore": "pay.ts\n" }, {}],
    ["secret: holds an access token", { "src/z/pay.ts": `${refund}// ${token}\n` }, {}],
    ["barred from this provider", {}, barred]
  ])("withholds a file that is now %s", async (reason, files, more) => {
    const { ask, prompt, root } = await warm()
    write(root, files)
    expect(withheld(await ask(more))).toEqual({ [reason]: ["src/z/pay.ts"] })
    expect(prompt()).not.toContain(refund)
  })

  it("withholds a secret once it is no longer allowed", async () => {
    const { ask, root } = await warm()
    write(root, { "src/f9.ts": `// ${token}\n${"total = total + 1\n".repeat(5_000)}` })
    expect(withheld(await ask({ session: "allowed", access: { allowSecrets: ["f9.ts"] } }))).toEqual({})
    expect(withheld(await ask())).toEqual({ "secret: holds an access token": ["src/f9.ts"] })
  })
})

describe("the cache of the index", () => {
  const file = (path: string) =>
    File.make(path, { path, stamp: "1", tokens: 1, withheld: null, profile: new Uint8Array(10_000) })

  it("forgets the oldest files past its limit, and counts a replaced one once", () => {
    const cache = new IndexCache(25_000)
    const kept = () => ["a", "b", "c"].filter((path) => cache.get(path) !== undefined)
    cache.addAll(["a", "b", "a"].map(file))
    expect(kept()).toEqual(["a", "b"])
    cache.addAll([file("c")])
    expect(kept()).toEqual(["a", "c"])
  })

  it.scoped("is dropped after ten minutes without a call", () =>
    Effect.gen(function* () {
      const borrow = Effect.scoped(yield* makeShared)
      const first = yield* borrow
      for (const _ of [1, 2]) {
        yield* TestClock.adjust("9 minutes")
        expect(yield* borrow).toBe(first)
      }
      yield* TestClock.adjust("10 minutes")
      expect(yield* borrow).not.toBe(first)
    })
  )
})
