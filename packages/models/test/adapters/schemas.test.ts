import { describe, expect, it } from "vitest"
import { isRecursive, toolParameters } from "../../src/adapters/common/schemas.js"

describe("a gateway tool's schema", () => {
  it("gets the properties and items that providers insist on", () => {
    expect(toolParameters({ $schema: "draft" })).toEqual({ type: "object", properties: {} })
    expect(toolParameters({ properties: { tags: { type: ["array", "null"] } } }).properties).toEqual({
      tags: { type: ["array", "null"], items: {} }
    })
  })

  it("becomes one object when its root is a union", () => {
    const branch = (kind: string, field: string) => ({
      properties: { kind: { const: kind }, [field]: { type: "string" } },
      required: ["kind", field]
    })
    const $defs = { "by/id": branch("id", "id") }
    const allOf = [{ properties: { limit: { type: "number" } }, required: ["limit"] }]
    expect(toolParameters({ $defs, allOf, oneOf: [{ $ref: "#/$defs/by~1id" }, branch("name", "name")] })).toEqual({
      $defs,
      type: "object",
      properties: {
        limit: { type: "number" },
        kind: { anyOf: [{ const: "id" }, { const: "name" }] },
        id: { type: "string" },
        name: { type: "string" }
      },
      required: ["limit", "kind"]
    })
  })

  it("keeps example values and properties that are named like keywords", () => {
    const text = '{"type":"object","properties":{"__proto__":{"type":"string"},"anyOf":{"default":{"type":"array"}}}}'
    expect(JSON.stringify(toolParameters(JSON.parse(text)))).toBe(text)
  })
})

it("tells recursion from reuse", () => {
  const to = (name: string) => ({ $ref: `#/$defs/${name}` })
  expect(isRecursive({ properties: { a: to("a"), b: to("b") }, $defs: { a: { items: to("b") }, b: {} } })).toBe(false)
  expect(isRecursive({ properties: { a: to("a") }, $defs: { a: { items: to("b") }, b: { items: to("a") } } })).toBe(
    true
  )
})
