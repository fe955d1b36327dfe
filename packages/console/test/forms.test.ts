/** What the page makes of schemas and of pasted text. */
import { type JsonObject, parseJson, printSorted } from "@signalbox/shared/Json"
import { Ajv2020 } from "ajv/dist/2020.js"
import formats from "ajv-formats"
import { describe, expect, it } from "vitest"
import { z } from "zod"
import { visible } from "../src/page/lib/format.js"
import { tokenIn } from "../src/page/lib/token.js"
import { blankOf } from "../src/page/views/pauses/mock.js"
import { argumentsOf, fieldsOf, typedOf } from "../src/page/views/try/fields.js"

describe("a mock's template", () => {
  const ajv = formats.default(new Ajv2020({ strict: false }))
  const node = {
    type: "object",
    required: ["next"],
    properties: { next: { anyOf: [{ $ref: "#" }, { type: "null" }] } }
  }

  it.each<JsonObject>([
    z.toJSONSchema(z.object({ a: z.string().min(2), b: z.int(), c: z.boolean(), d: z.enum(["x"]), e: z.literal(3) })),
    z.toJSONSchema(z.object({ a: z.email(), b: z.uuid(), c: z.iso.datetime(), d: z.url(), e: z.iso.date() })),
    z.toJSONSchema(z.object({ a: z.int().positive(), b: z.number().gt(0).lt(1), c: z.int().max(-3).multipleOf(2) })),
    z.toJSONSchema(z.object({ a: z.array(z.object({ b: z.number() })).min(2), c: z.tuple([z.string(), z.null()]) })),
    {
      allOf: [{ $ref: "#/$defs/a" }, { required: ["b"] }],
      $defs: { a: { required: ["a"], properties: { a: { type: ["integer", "null"] } } } }
    },
    node
  ])("fits its schema: %#", (schema) => {
    ajv.validate(schema, blankOf(schema))
    expect(ajv.errors).toBeNull()
  })

  it("stays small for a schema that nothing small fits", () => {
    const endless = { type: "array", minItems: 1e9, items: { $ref: "#" } }
    expect(JSON.stringify(blankOf(endless)).length).toBeLessThan(200_000)
  })
})

it.each([
  '{"text": "a", "count": 9007199254740993, "paths": ["a", "b"], "flag": false, "any": {"a": [1]}}',
  '{"text": "", "count": "3", "paths": ["a\\nb"], "flag": null, "unknown": 1}',
  '{"text": "a\\r\\nb", "count": null, "paths": [], "any": null}',
  '{"text": 5, "paths": "a"}'
])("takes arguments from JSON to the form and back unchanged: %s", (text) => {
  const fields = fieldsOf({
    properties: {
      text: { type: "string" },
      count: { type: "integer" },
      paths: { type: "array", items: { type: "string" } },
      flag: { type: "boolean" },
      any: {}
    }
  })
  const args = parseJson<JsonObject>(text)
  const { typed, rest } = typedOf(fields, args)
  expect(printSorted({ ...argumentsOf(fields, typed), ...rest })).toBe(printSorted(args))
})

it.each([
  ["Console: http://127.0.0.1:7777/console/#token=a-b_c. Press Ctrl+C", "a-b_c"],
  ["<http://127.0.0.1:7777/console/#token=abc>", "abc"],
  ['export TOKEN="sbx_abc"', "sbx_abc"],
  ["authorization: bearer a.b.c\n", "a.b.c"],
  ["\ufeff “a.b.c” ", "a.b.c"],
  ["http://127.0.0.1:7777/console/#/traffic", undefined],
  ["half \ud83d", undefined],
  ["", undefined]
])("finds the token in %j", (pasted, token) => expect(tokenIn(pasted)).toBe(token))

it("leaves an emoji whole, and shows the same selectors and joiners anywhere else", () => {
  expect(visible("⚠️ 1️⃣ 👩🏽‍💻 ❤️‍🔥")).toBe("⚠️ 1️⃣ 👩🏽‍💻 ❤️‍🔥")
  expect(visible("a\ufe0f 1\ufe0f ⚠\ufe0f\ufe0f 😀\u200db")).toBe("a\\ufe0f 1\\ufe0f ⚠\ufe0f\\ufe0f 😀\\u200db")
})
