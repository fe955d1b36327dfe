import { parseJson, printJson } from "@signalbox/shared/Json"
import { Effect, Either, Schema } from "effect"
import { describe, expect, it } from "vitest"
import { decodeJson, decodeJsonEither } from "../src/internal/decodeJson.js"

const Tagged = Schema.Union(Schema.Struct({ kind: Schema.Literal("a") }), Schema.Struct({ kind: Schema.Literal("b") }))

const byEffect: typeof decodeJsonEither = (schema) => (value) =>
  Effect.runSync(Effect.either(decodeJson(schema)(value)))

describe.each([
  ["as an Either", decodeJsonEither],
  ["as an Effect", byEffect]
])("decoding %s", (_, decoder) => {
  it.each([[{ toString: 0 }], [[{ toString: 0 }]]])("refuses %j as the tag of a union", (kind) => {
    expect(Either.isLeft(decoder(Tagged)({ kind }))).toBe(true)
  })

  it("rounds a long number only where the Schema asks for a number", () => {
    const decode = decoder(Schema.Struct({ a: Schema.Number, b: Schema.Array(Schema.Number), id: Schema.Unknown }))
    const decoded = decode(parseJson('{"a":0.10000000000000001,"b":[1.00000000000000000001],"id":9007199254740993}'))
    expect(printJson(Either.getOrThrow(decoded))).toBe('{"a":0.1,"b":[1],"id":9007199254740993}')
    expect(Either.isLeft(decoder(Schema.Int)(parseJson("9007199254740993")))).toBe(true)
  })

  it("keeps such a value where another member of the union takes it", () => {
    const decoded = decoder(Schema.Union(Tagged, Schema.Struct({ kind: Schema.Object })))({ kind: { toString: 0 } })
    expect(JSON.stringify(Either.getOrThrow(decoded))).toBe('{"kind":{"toString":0}}')
  })

  it("does not hide a Schema's own crash", () => {
    const crashing = Schema.filter<typeof Schema.String>(() => {
      throw new Error("A bug")
    })(Schema.String)
    expect(() => decoder(crashing)("")).toThrow("A bug")
  })
})
