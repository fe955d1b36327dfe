import * as Older from "@modelcontextprotocol/sdk/types.js"
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv"
import { type JsonObject, parseJson } from "@signalbox/shared/Json"
import { describe, expect, it } from "vitest"
import { makeCompiler } from "../src/internal/compile.js"
import { type Kind, listingOf } from "../src/internal/PublishedList.js"
import { repair } from "../src/internal/repair.js"

const icons = [{ src: "data:,", mimeType: "image/png", sizes: ["any"], theme: "dark" }]
const described = { name: "n", title: "t", description: "d", icons, _meta: { a: 1 }, unknown: null }
const schema = {
  $schema: "x",
  type: "object",
  properties: { a: { type: "array", items: { properties: {} } } },
  required: ["a"]
}
const annotations = { audience: ["user"], priority: 0.5, lastModified: "2024-02-29T03:04:05.6+01:00" }

const samples: ReadonlyArray<readonly [Kind, JsonObject, { parse(item: unknown): unknown }]> = [
  [
    "tools/list",
    {
      ...described,
      inputSchema: schema,
      outputSchema: schema,
      annotations: {
        title: "t",
        readOnlyHint: true,
        destructiveHint: false,
        idempotentHint: true,
        openWorldHint: true
      },
      execution: { taskSupport: "optional" }
    },
    // An output schema that is not an object's is taken out for this client's revision, by the Server.
    {
      parse: (tool: { outputSchema?: JsonObject }) =>
        Older.ToolSchema.parse({ ...tool, outputSchema: tool.outputSchema && { ...tool.outputSchema, type: "object" } })
    }
  ],
  ["prompts/list", { ...described, arguments: [{ name: "a", description: "d", required: true }] }, Older.PromptSchema],
  ["resources/list", { ...described, uri: "a:b", mimeType: "m", size: 1, annotations }, Older.ResourceSchema],
  ["resources/templates/list", { ...described, uriTemplate: "a:{b}", annotations }, Older.ResourceTemplateSchema]
]

const wrong = [
  undefined,
  null,
  true,
  false,
  -1,
  2,
  "",
  "string",
  "2026-02-30T00:00:00Z",
  "2026-01-01T00:00",
  [],
  [null],
  {}
]

/** Copies of `value`, each with one part at any depth replaced by something wrong. */
const mutantsOf = (value: unknown): ReadonlyArray<unknown> => {
  if (typeof value !== "object" || value === null) return []
  return Object.entries(value).flatMap(([key, part]) =>
    [...wrong, ...mutantsOf(part)].map((mutant) => Object.assign(structuredClone(value), { [key]: mutant }))
  )
}

describe.each(samples)("an item of %s", (kind, sample, official) => {
  it("is left as it is when nothing is wrong", () => {
    expect(repair(kind, sample, "key").item).toBe(sample)
  })

  it("is taken by the official client once it is mended, whichever field was wrong", () => {
    const { key } = listingOf(kind)
    const mutants = parseJson<Array<JsonObject>>(JSON.stringify(mutantsOf(sample))).filter(
      (each) => each[key] === sample[key]
    )
    const repairs = mutants.map((given) => ({ given, ...repair(kind, given, "key") }))
    for (const { given, item, faults } of repairs) {
      if (item !== undefined) expect(() => official.parse(item), JSON.stringify(given)).not.toThrow()
      expect(faults.length > 0).toBe(item !== given)
    }
    expect(repairs.filter(({ item }) => item === undefined).length).toBeLessThan(repairs.length / 8)
  })
})

it.each([
  [{ properties: [] }, { properties: {} }],
  [
    { properties: { a: true, b: false, c: "string" } },
    { properties: { a: {}, b: { not: {} }, c: { type: "string" } } }
  ],
  [{ properties: { a: { items: { properties: [] } } } }, { properties: { a: { items: { properties: {} } } } }],
  [{ required: "a", $schema: 7 }, { required: ["a"] }],
  ['{"required":["a"]}', { required: ["a"] }],
  [{ properties: [{ name: "a" }] }, undefined]
])("the input schema %j keeps its meaning, or its tool is left out", (inputSchema, mended) => {
  const { item } = repair("tools/list", { name: "t", inputSchema }, "t")
  expect(item?.inputSchema).toEqual(mended && { ...mended, type: "object" })
})

it.each([
  [{ properties: { a: { type: "string", format: "unheard-of", pattern: "^\\p{L}+$" } } }, true],
  [{ $id: "urn:test:a", $defs: { a: { $ref: "#" } }, properties: { a: { $ref: "#/$defs/a" } } }, true],
  [{ $schema: "http://json-schema.org/draft-07/schema#", items: [{}] }, true],
  [{ properties: { a: { $ref: "#/$defs/gone" } } }, false],
  [{ properties: { a: { type: "int" } } }, false],
  [{ properties: { a: { pattern: "(?i)a" } } }, false],
  [{ properties: { a: { type: "number", exclusiveMinimum: true } } }, false],
  [{ properties: { a: { nullable: true } } }, false],
  [{ properties: { a: { enum: [] } } }, false]
])("output schema %# compiles or not, as in the official client", (schema, compiles) => {
  const compile = makeCompiler()
  const official = expect(() => new AjvJsonSchemaValidator().getValidator(schema as object))
  if (compiles) official.not.toThrow()
  else official.toThrow()
  // Twice, since an `$id` must not be remembered.
  for (const _ of [1, 2]) expect(compile(JSON.stringify(schema)) === undefined).toBe(compiles)
})
