import { expect, it } from "vitest"
import * as Output from "../src/Output.js"

it("shows control characters instead of obeying them", () => {
  expect(Output.harmless("a\u001b[2J\rb\u009b\u202e\r\n\tc")).toBe("a\\u001b[2J\\u000db\\u009b\\u202e\n\tc")
})

it("keeps JSON the same value", () => {
  const value = { text: "\u001b\u009b\u2028\r\n" }
  expect(JSON.parse(Output.harmless(JSON.stringify(value, null, 2)))).toEqual(value)
})

const rows = [
  { id: "a-long-identifier", note: "one\ntwo and a good deal more than that" },
  { id: "b", note: undefined }
]
const columns: Output.Columns<(typeof rows)[number]> = { id: (row) => row.id, note: (row) => row.note }

it("aligns a table, with one line to a row", () => {
  expect(Output.renderTable(rows, columns).split("\n")).toEqual([
    "ID                 NOTE",
    "a-long-identifier  one two and a good deal more than that",
    "b                  -"
  ])
})

it("cuts a table to the terminal, but never its first column", () => {
  expect(Output.renderTable(rows, columns, 32).split("\n")[1]).toBe("a-long-identifier  one two and …")
})

it("writes a time short and local on a terminal, and whole into a pipe", () => {
  const date = new Date(2020, 0, 2, 3, 4, 5)
  const columns = { at: () => date.toISOString() }
  expect(Output.renderTable([0], columns, 80)).toBe("AT\n2020-01-02 03:04")
  expect(Output.renderTable([0], columns)).toBe(`AT\n${date.toISOString()}`)
  expect(Output.localTime(date, date)).toBe("03:04:05")
})
