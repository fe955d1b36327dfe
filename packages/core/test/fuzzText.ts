/** Tests a reader of text with texts made from its own vocabulary. */
import { FastCheck } from "effect"
import { describe, expect, it } from "vitest"
import { runs, soupOf, spoilt } from "./mutants.js"

export interface Reader {
  readonly pieces: ReadonlyArray<string>
  /** Well-formed texts, to be spoilt. */
  readonly samples: ReadonlyArray<string>
  /** Throws only for a fault. */
  readonly read: (text: string) => unknown
  /** How many of the usual texts to try, for a reader that is slow. */
  readonly share?: number
}

const shortRun = 8000
/** Linear time grows 4 times, and quadratic 16 times. Under `noiseMillis` neither can be told. */
const [factor, allowedGrowth, noiseMillis] = [4, 10, 15]

const cpuMillis = async (work: () => unknown): Promise<number> => {
  const before = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

/** The inputs, each with one stretch repeated, whose time grows faster than their length. */
const findSlow = async ({ pieces, samples, read, share = 1 }: Reader): Promise<ReadonlyArray<string>> => {
  const piece = FastCheck.constantFrom(...pieces)
  const units = FastCheck.array(piece, { minLength: 1, maxLength: 3 }).map((some) => some.join(""))
  const around = FastCheck.oneof(FastCheck.constantFrom(...samples), soupOf(pieces, 4))
  const slow: Array<string> = []
  const cases = FastCheck.tuple(around, FastCheck.nat(), FastCheck.oneof(piece, units))
  for (const [text, place, unit] of FastCheck.sample(cases, runs(Math.ceil(20 * share)))) {
    const [start, end] = [text.slice(0, place % (text.length + 1)), text.slice(place % (text.length + 1))]
    const timeAt = (length: number) => cpuMillis(() => read(start + unit.repeat(length / unit.length) + end))
    const short = await timeAt(shortRun)
    if (short < noiseMillis) continue
    const [first, second] = [Math.min(short, await timeAt(shortRun)), await timeAt(factor * shortRun)]
    if (second > allowedGrowth * Math.max(first, noiseMillis)) {
      slow.push(`${JSON.stringify([start, unit, end])} took ${first} ms, then ${second} ms`)
    }
    if (slow.length === 3) break
  }
  return slow
}

/** Time is measured only in a long run, which `FUZZ_SCALE` asks for. */
export const fuzzText = (name: string, reader: Reader): void => {
  const { pieces, samples, read, share = 1 } = reader
  describe(name, () => {
    it("reads any text", async () => {
      const texts = FastCheck.oneof(soupOf(pieces), spoilt(FastCheck.constantFrom(...samples), pieces))
      const property = FastCheck.asyncProperty(texts, async (text) => void (await read(text)))
      await FastCheck.assert(property, { ...runs(Math.ceil(200 * share)), examples: samples.map((text) => [text]) })
    })

    it.runIf(process.env.FUZZ_SCALE)("takes linear time", async () => expect(await findSlow(reader)).toEqual([]))
  })
}

/** Words, and the white space that a list of words cannot hold. */
export const piecesOf = (words: string): ReadonlyArray<string> => [
  ...words.trim().split(/\s+/),
  " ",
  "\n",
  "\t",
  "a",
  "1"
]
