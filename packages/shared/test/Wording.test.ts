import { execFileSync } from "node:child_process"
import { describe, expect, it } from "vitest"
import { escapeRegExp, shellWord } from "../src/Quoting.js"
import { counted, shorten } from "../src/Wording.js"

describe("wording", () => {
  it("never cuts a character in half", () => {
    expect(["a😀b", "ab😀", "ab"].map((text) => shorten(text, 2))).toEqual(["a…", "ab…", "ab"])
  })

  it("counts in the singular and the plural", () => {
    const counts = [counted(1, "file"), counted(0, "file"), counted(1200, "entry", "entries")]
    expect(counts).toEqual(["1 file", "0 files", "1,200 entries"])
  })
})

describe("quoting", () => {
  const words = ["/plain/a-b.c", "two words", "it's", "back\\slash", "$HOME", "*", "a|b(c)[d]{1}^.+?", ""]

  it.skipIf(process.platform === "win32")("gives a shell each word as it is", () => {
    const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${words.map(shellWord).join(" ")}`], { encoding: "utf8" })
    expect(printed).toBe(`${words.join("\n")}\n`)
  })

  it.each(words)("makes a pattern that matches %j alone", (word) => {
    const pattern = new RegExp(`^${escapeRegExp(word)}$`, "u")
    expect(words.filter((each) => pattern.test(each))).toEqual([word])
  })
})
