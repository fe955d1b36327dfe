import { expect, it } from "vitest"
import { inWords, outline } from "../../src/internal/context/outline.js"
import { lines } from "../../src/internal/context/Receipt.js"
import { filler, project } from "./project.js"

it("lists only paths, with counts for the rest", () => {
  const [inFolder, loose] = [Object.keys(filler(30)), ["a", "b\n", "c", "d"]]
  expect(outline([...inFolder, "src/lib/a.ts"], 3)).toEqual({
    count: 31,
    paths: [],
    folders: [{ path: "src/", count: 31 }]
  })
  expect(outline(loose, 3)).toEqual({ count: 4, paths: ["a", "b\n"], more: 2 })
  expect(inWords(outline(loose, 3))).toBe('"b\\n", a, and 2 more')
})

it("tells a remote caller that paths are the server's", async () => {
  const { ask, refusal } = project({ "a.txt": "in" }, { access: { remote: true } })
  const { receipt } = await ask({ context: ["a.txt"], principal: "ann" })
  expect(receipt && lines(receipt)[0]).toBe("These files were read on the server, not on your machine.")
  expect(await refusal({ context: ["/home/ann/a.txt"], principal: "ann" })).toContain("not on your machine")
  expect((await ask({ context: ["a.txt"] })).receipt).not.toHaveProperty("onServer")
})

it("counts as sent what a model gets for the first time", async () => {
  const { ask } = project({ "a.txt": "in" })
  await ask({ context: ["a.txt"] })
  expect((await ask({ model: "other" })).receipt).toMatchObject({ sent: { count: 1 }, unchanged: { count: 0 } })
  expect((await ask({ model: "other" })).receipt).toMatchObject({ sent: { count: 0 }, unchanged: { count: 1 } })
  expect((await ask()).receipt).toMatchObject({ sent: { count: 0 }, unchanged: { count: 1 } })
})

it("asks nobody when all that a call names is withheld, whatever earlier turns attached", async () => {
  const { ask, refusal, requests } = project({ "a.txt": "in", ".env": "HUSH", "a.bin": "\0\0\0" })
  await ask({ context: ["a.txt"] })
  expect(await refusal({ context: [".env", "a.bin"] })).toMatch(
    /nothing was sent\.\nWithheld, binary: a\.bin\nWithheld, secret: \.env\n.*allowSecrets/
  )
  expect(requests).toHaveLength(1)
})

it("points out an empty priority file", async () => {
  const { notices } = await project({ "my.diff": "" }).ask({ priority_context: ["my.diff"] })
  expect(notices).toEqual(["Empty priority files: my.diff."])
})
