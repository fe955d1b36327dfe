import { expect, it } from "vitest"
import { lackOf } from "../scripts/generate/examples.js"

it.each([
  ["", "Tool.make has no doc comment"],
  ["/**\n * @example\n * Tool.make({})\n */", "Tool.make has no doc comment"],
  ["/** Makes a tool with Tool.make. */", "Tool.make has no @example that uses it"],
  ["/**\n * A tool.\n *\n * @example\n * Tool.makeOther({})\n */", "Tool.make has no @example that uses it"],
  ["/**\n * Tools.\n * @example\n * Tool.make({})\n */\n/** A tool. */", "Tool.make has no @example that uses it"],
  ["/**\n * A tool.\n *\n * @example\n * Tool.make({})\n */", undefined]
])("finds what the doc comment %j lacks", (comment, lack) => {
  expect(lackOf("Tool.make", comment)).toBe(lack)
})
