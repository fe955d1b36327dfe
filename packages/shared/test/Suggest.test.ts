import { expect, it } from "vitest"
import * as Suggest from "../src/Suggest.js"

const names = ["mcpServers", "models", "rules", "roots", "reasoning_effort", "url"]

it.each([
  ["mcp_servers", "mcpServers"],
  ["MODELS", "models"],
  ["rulse", "rules"],
  ["ulr", "url"],
  ["effort", "reasoning_effort"],
  ["banana", undefined],
  ["x".repeat(1000), undefined]
])("takes %s for %s", (typed, meant) => expect(Suggest.nearest(typed, names)).toBe(meant))

it("words the suggestion, or says nothing", () => {
  expect(Suggest.didYouMean("rule", names)).toBe(" Did you mean 'rules'?")
  expect(Suggest.didYouMean("banana", names)).toBe("")
})
