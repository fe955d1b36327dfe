import { expect, it } from "vitest"
import { resolveRef } from "../src/JsonSchema.js"

const root = { $defs: { "a/b~c": 1, "a b": 2, "100%": 3 }, anyOf: [{ items: 4 }] }

it.each([
  ["#", root],
  ["#/$defs/a~1b~0c", 1],
  ["#/%24defs/a%20b", 2],
  ["#/$defs/100%", 3],
  ["#/anyOf/0/items", 4],
  ["#/anyOf/1", undefined],
  ["#/constructor", undefined],
  ["#anchor", undefined],
  ["other.json#/anyOf/0", undefined]
])("follows the reference %s", (ref, found) => {
  expect(resolveRef(root, ref)).toBe(found)
})
