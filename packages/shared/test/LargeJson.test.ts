import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import * as Fiber from "effect/Fiber"
import { runs, spoilt } from "../../core/test/mutants.js"
import { parseJson, printJson } from "../src/Json.js"
import { inTurns, parseInSteps, printInSteps } from "../src/LargeJson.js"

const finish = <A>(steps: Generator<void, A>): A => {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value
}

const joinedBy = (separator: string, ...parts: ReadonlyArray<fc.Arbitrary<string>>) =>
  fc.tuple(...parts).map((each) => each.join(separator))

const space = fc.constantFrom("", "", "", " ", "\r\n\t")
const units = [
  "a",
  "é",
  "🙂",
  "\ud83d",
  ",",
  "]",
  "}",
  "1.0",
  ...String.raw`\\ \" \n \u0041 \ud83d\ude42 \ude42`.split(" ")
]
const strings = fc.string({ unit: fc.constantFrom(...units) }).map((inside) => `"${inside}"`)
const keys = fc.oneof(strings, fc.constantFrom('"a"', '"b"', '"7"', '"__proto__"', '"toJSON"', '"length"'))
const scalars = fc.constantFrom(..."null true false 0 1 1.0 -0 1e3 0.5 1e400 9007199254740993".split(" "))

const { json } = fc.letrec<{ json: string }>((tie) => {
  const padded = joinedBy("", space, tie("json"), space)
  return {
    json: fc.oneof(
      { maxDepth: 4 },
      scalars,
      strings,
      fc.array(padded, { maxLength: 5 }).map((items) => `[${items}]`),
      fc.array(joinedBy(":", keys, padded), { maxLength: 5 }).map((members) => `{${members}}`)
    )
  }
})
const pieces = fc.integer({ min: 6, max: 80 })

describe("JSON in pieces", () => {
  it("reads what parseJson reads, and refuses the rest", () => {
    const property = fc.property(fc.oneof(json, spoilt(json, [...'[]{}",:\\ -e.\n'])), pieces, (text, piece) => {
      const outcome = (read: () => unknown) => Either.getOrUndefined(Either.try(() => printJson(read())))
      expect(outcome(() => finish(parseInSteps(text, 99, piece)))).toBe(outcome(() => parseJson(text)))
    })
    fc.assert(property, runs(1500))
  })

  it("writes what printJson writes", () => {
    const property = fc.property(json, pieces, (text, piece) => {
      const value = { read: parseJson(text), odd: [undefined, new Date(0), () => 1, Number.NaN], left: undefined }
      const printed = finish(printInSteps(value, piece))
      expect(printed.text).toBe(printJson(value))
      expect(Buffer.concat(printed.bytes).toString()).toBe(printed.text)
    })
    fc.assert(property, runs(500))
  })

  it.each([6, 20, 1000])("has the same limit on depth with pieces of %i", (piece) => {
    const nested = (depth: number) => `${"[1,".repeat(depth)}1${"]".repeat(depth)}`
    expect(finish(parseInSteps(nested(12), 12, piece))).toEqual(JSON.parse(nested(12)))
    expect(() => finish(parseInSteps(nested(13), 12, piece))).toThrow(RangeError)
  })

  it("refuses to write a value that holds itself", () => {
    const loop: Array<unknown> = []
    loop.push(loop)
    expect(() => finish(printInSteps(loop))).toThrow()
  })

  it.effect("lets timers run between its turns, and stops when it is interrupted", () =>
    Effect.gen(function* () {
      let count = 0
      function* endless(): Generator<void, never> {
        for (; ; count++) yield
      }
      const nextTimer = Effect.promise(() => new Promise((resolve) => setTimeout(resolve)))
      const fiber = yield* Effect.fork(inTurns(endless()))
      while (count === 0) yield* nextTimer
      yield* Fiber.interrupt(fiber)
      const reached = count
      yield* Effect.repeatN(nextTimer, 2)
      expect(count).toBe(reached)
    })
  )
})
