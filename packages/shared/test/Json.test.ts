import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { ExactNumber } from "../src/ExactNumber.js"
import * as Json from "../src/Json.js"

const exact = [
  "9007199254740992",
  "9007199254740993",
  "-1234567890123456789",
  "1000000000000000000000",
  "0.1234567890123456789012",
  "0.10000000000000001",
  "9007199254740993.0",
  "1e400",
  "-1E-400",
  "1e99999999999999999999"
]
const respelled = ["1.0", "19.90", "-0", "-0.0", "1e3", "1E+3", "0.0000001", "1e-07", "1e21"]
const usual = ["0", "-1", "9007199254740991", "0.30000000000000004", "0.000001", "1e-7", "1e+21", "1234567.12345678"]

const objectOf = (text: string) => Json.parseJson(text) as Json.JsonObject

describe("numbers", () => {
  it.each([...exact, ...respelled, ...usual])("%s is written as it was read", (literal) => {
    const text = `{"a":${literal},"b":[1,${literal},{"__proto__":${literal}}],"c":"${literal}"}`
    expect(Json.printJson(Json.parseJson(text))).toBe(text)
  })

  it.each(exact)("%s is an ExactNumber", (literal) => {
    expect(Json.parseJson(literal)).toBeInstanceOf(ExactNumber)
    expect(Json.asText(Json.parseJson(literal))).toBe(literal)
    expect(Json.isObject(Json.parseJson(literal))).toBe(false)
  })

  it.each([...respelled, ...usual])("%s is a plain number", (literal) => {
    expect(Json.parseJson(`{"a":${literal}}`)).toStrictEqual({ a: Number(literal) })
  })

  it("keeps any literal, among any strings", () => {
    const literal = fc.stringMatching(/^-?(0|[1-9]\d{0,20})(\.0{0,7}\d{1,20})?([eE][-+]?\d{1,3})?$/)
    const string = fc.stringMatching(/^["\\\d.:,[a]{0,9}$/).map((text) => JSON.stringify(text))
    const property = fc.property(fc.array(fc.oneof(literal, string)), (items) => {
      const text = `[${items.join(",")}]`
      expect(Json.printJson(Json.parseJson(text))).toBe(text)
    })
    fc.assert(property, { seed: 1, numRuns: 500 })
  })

  it("takes the last of two equal keys, as JSON.parse does", () => {
    expect(Json.printJson(Json.parseJson('{"a":1e400,"a":2,"b":{"c":1.0},"b":3.0}'))).toBe('{"a":2,"b":3.0}')
  })

  it("indents as JSON.stringify does", () => {
    const text = JSON.stringify({ a: [7, {}], b: [], c: null }, null, 2).replace("7", "1e400")
    expect(Json.printJson({ ...objectOf(text), left: undefined }, 2)).toBe(text)
  })

  it("takes no object for a number, whatever its keys", () => {
    const text = '{"isLosslessNumber":true,"toJSON":1.0,"toString":1e400,"text":"1"}'
    expect(Json.printJson(Json.parseJson(text))).toBe(text)
  })

  it("forgets the spelling of a number that was changed", () => {
    expect(Json.printJson(Object.assign(objectOf('{"a":1.0,"b":2.0}'), { a: 5 }))).toBe('{"a":5,"b":2.0}')
  })

  it("keeps numbers through a merge patch", () => {
    const merged = Json.mergePatch(objectOf('{"a":1.0,"b":1e400,"c":{"d":1}}'), objectOf('{"c":1e999,"e":2.50}'))
    expect(Json.printJson(merged)).toBe('{"a":1.0,"b":1e400,"c":1e999,"e":2.50}')
  })

  it("gives equal values, and only those, the same canonical text", () => {
    const of = (text: string) => Json.canonical(Json.parseJson(text))
    expect(of('{"b":[1.0,1e400],"a":1000000000000000000000}')).toBe(of('{"a":1e21,"b":[1,10E+399]}'))
    expect(of("[9007199254740993]")).not.toBe(of("[9007199254740992]"))
    expect(Json.printSorted(Json.parseJson('{"b":[1.0],"a":1e400}'))).toBe('{"a":1e400,"b":[1.0]}')
  })

  it("is the nearest double to code that knows no better", () => {
    const number = new ExactNumber("0.10000000000000001")
    expect(JSON.stringify([number, structuredClone(number), Number(number) * 2])).toBe("[0.1,0.1,0.2]")
  })

  it("refuses text that is no number", () => {
    expect(() => new ExactNumber('1,"admin":true')).toThrow("as JSON writes it")
  })
})
