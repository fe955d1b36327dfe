import * as fc from "effect/FastCheck"
import { RE2JS } from "re2js"
import { describe, expect, it } from "vitest"
import { Pattern } from "../../src/internal/rules/Pattern.js"
import { runs } from "../mutants.js"

/** What RE2JS's own matcher finds. */
const expected = (source: string, text: string) => {
  const spans = []
  for (const matcher = RE2JS.compile(source).matcher(text); matcher.find(); ) {
    if (matcher.end() > matcher.start()) spans.push({ start: matcher.start(), end: matcher.end() })
  }
  return spans
}

const atoms = String.raw`a b K é 🙂 1 - \n . \w \W \d \s \pL [ab] [^a] [a-é] \b \B ^ $ \A \z (?:)`.split(" ")
const repeats = ["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}"]

const { node } = fc.letrec<{ node: string }>((tie) => ({
  node: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...atoms),
    fc.array(tie("node"), { minLength: 2, maxLength: 3 }).map((parts) => parts.join("")),
    fc.array(tie("node"), { minLength: 2, maxLength: 3 }).map((parts) => `(${parts.join("|")})`),
    fc.tuple(tie("node"), fc.constantFrom(...repeats)).map(([inner, repeat]) => `(?:${inner})${repeat}`)
  )
}))
const sources = fc.tuple(fc.constantFrom("", "(?i)", "(?m)", "(?s)", "(?U)"), node).map((parts) => parts.join(""))
const texts = fc.string({ unit: fc.constantFrom(..."aaabAkK\u212aéÉ🙂1- \n"), maxLength: 24, size: "max" })

describe("Pattern", () => {
  it("finds what RE2JS finds", () => {
    const property = fc.property(sources, fc.array(texts, { minLength: 4, maxLength: 4 }), (source, some) => {
      const pattern = new Pattern(source)
      for (const text of some) expect(pattern.findAll(text)).toEqual(expected(source, text))
    })
    fc.assert(property, runs(600))
  })

  it("finds the same across the ends of its blocks", () => {
    const property = fc.property(sources, texts, fc.integer({ min: 1000, max: 1030 }), (source, text, gap) => {
      const long = text + "\n".repeat(gap) + text
      expect(new Pattern(source).findAll(long)).toEqual(expected(source, long))
    })
    fc.assert(property, runs(25))
  })

  it("takes half of a surrogate pair for a character", () => {
    const text = "\ude42a\ud83d🙂\ude42\ud83d"
    for (const source of [".", "[^a]+", "🙂.", String.raw`\PL`]) {
      expect(new Pattern(source).findAll(text)).toEqual(expected(source, text))
    }
  })

  it("finds the same when it has more states than it keeps", () => {
    const [text = ""] = fc.sample(
      fc.string({ unit: fc.constantFrom("a", "b"), minLength: 20_000, maxLength: 20_000 }),
      {
        seed: 1,
        numRuns: 1
      }
    )
    expect(new Pattern("[ab]{18}a").findAll(text)).toEqual(expected("[ab]{18}a", text))
  })

  // Reading on to the end for each match would take hours.
  it("does not read the rest of the text again for each match", () => {
    expect(new Pattern("a.*z|a").findAll("a".repeat(300_000))).toHaveLength(300_000)
  })
})
