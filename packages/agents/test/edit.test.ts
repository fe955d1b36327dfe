import * as Either from "effect/Either"
import { parse as parseToml } from "smol-toml"
import { describe, expect, it } from "vitest"
import { jsonc } from "../src/internal/edit/jsonc.js"
import { type Document, type Path, type Syntax, update as updateAll, valueAt } from "../src/internal/edit/Syntax.js"
import { toml } from "../src/internal/edit/toml.js"
import { encodeLike } from "../src/internal/files.js"

const open = (syntax: Syntax, text: string) => ({ text, value: Either.getOrThrow(syntax.parse(text)) })

const update = (syntax: Syntax, document: Document, path: Path, value: unknown) =>
  updateAll(syntax, document, [{ path, value }])

const layouts: ReadonlyArray<readonly [Syntax, string]> = [
  [jsonc, '{"s":{"a":{"command":"x","args":["1"]}}}'],
  [jsonc, '{ "s": { "a": { "command": "x" } } }'],
  [jsonc, '{ "s": { "a": { "command": "x", "args": [], }, }, }'],
  [jsonc, '{\n  "s": {\n    "a": {\n      "command": "x" // C1, C2\n    } /* C3 */\n    // C4\n  }\n}\n'],
  [
    jsonc,
    '{\r\n\t"s": {\r\n\t\t"a": { "command": "x", "args": [ // C1\r\n\t\t\t// C2\r\n\t\t\t"1",\r\n\t\t] },\r\n\t},\r\n}'
  ],
  [jsonc, '{\r  "s": {\r    "a": {\r      "command": "x"\r    }\r  }\r}\r'],
  [toml, '[s.a]\ncommand = "x" # C1\nargs = [\n  # C2\n  "1", # C3\n]\n\n[s.a.env]\nA = "b"\n\n[other]\nb = 1\n'],
  [toml, '[s."a"]\r\n  command = "x"\r\n'],
  [toml, '[s]\na.command = "x" # C1\n'],
  [toml, 's.a.command = "x"\n\n[[other]]\nwhen = 1979-05-27\n'],
  [toml, '[s]\na = { command = "x", args = ["1"] }\n'],
  [toml, 's = { a = { command = "x" } } # C1\n']
]

describe.each(layouts.map(([syntax, text]) => ({ syntax, text })))("$text", ({ syntax, text }) => {
  const original = open(syntax, text)
  const entry = valueAt(original.value, ["s", "a"]) as { args?: Array<string> }
  const wrapped = { ...entry, command: 'C:\\new "x"', args: ["--", "x", ...(entry.args ?? [])] }
  const own = { command: "é", args: ["serve"], env: { "A.B": "c" } }
  const edited = update(syntax, update(syntax, original, ["s", "a"], wrapped), ["s", "own"], own)

  it("takes edits, and keeps its comments and line ends", () => {
    const reread = syntax === toml ? parseToml(edited.text) : open(jsonc, edited.text).value
    expect(valueAt(reread, ["s"])).toEqual({ a: wrapped, own })
    expect(edited.text.match(/C\d/g)).toEqual(text.match(/C\d/g))
    expect(new Set(edited.text.match(/\r\n?|\n/g))).toEqual(new Set(text.match(/\r\n?|\n/g)))
  })

  it("is as it was once they are edited out", () => {
    expect(update(syntax, update(syntax, edited, ["s", "own"], undefined), ["s", "a"], entry).text).toBe(text)
  })
})

it.each([
  [jsonc, "", '{\n  "s": {\n    "a": {\n      "b": 1\n    }\n  }\n}\n'],
  [jsonc, "// note", '// note\n{\n  "s": {\n    "a": {\n      "b": 1\n    }\n  }\n}\n'],
  [jsonc, '{\n\t"s": {}\n}', '{\n\t"s": {\n\t\t"a": {\n\t\t\t"b": 1\n\t\t}\n\t}\n}'],
  [toml, "", "[s.a]\nb = 1\n"],
  [toml, "x = 1 # note", "x = 1 # note\n\n[s.a]\nb = 1\n"]
])("adds a first server, case %#", (syntax, text, expected) => {
  expect(update(syntax, open(syntax, text), ["s", "a"], { b: 1 }).text).toBe(expected)
})

it.each([
  [jsonc, '{ "a": {\n "h": { // why\n "k": 1 },\n "u": 2 } }'],
  [toml, "[a]\nu = 2\n[a.h] # why\nk = 1\n"]
])("keeps the comments of what it removes, case %#", (syntax, text) => {
  expect(update(syntax, open(syntax, text), ["a"], { u: 2 }).text).toMatch(/^[^k]*why[^k]*$/)
})

it("refuses an edit that does not read back", () => {
  const careless = { ...jsonc, set: () => "{}" }
  expect(() => update(careless, open(jsonc, '{"a": 1}'), ["b"], 2)).toThrow("cannot edit safely")
})

it("writes a file back in its own encoding, or not at all", () => {
  const windows = Buffer.from([0x22, 0xe9, 0x80, 0x22])
  expect(encodeLike(windows, '"é€" ')).toEqual(Buffer.concat([windows, Buffer.from(" ")]))
  expect(encodeLike(Buffer.from([0xfe, 0xff, 0, 0x61]), "b")).toEqual(Buffer.from([0xfe, 0xff, 0, 0x62]))
  expect(() => encodeLike(windows, '"é日"')).toThrow("Save it as UTF-8")
})

it("leaves long values around an edit as they are written", () => {
  const long = (word: string) => `[ /* ${word} */\n${`"${word}$&",`.repeat(100)} ]`
  const withCommand = (command: string) =>
    `{ "x": ${long("x")}, "s": { "y": ${long("y")}, "a": { "command": "${command}", "args": ${long("a")} } }, "z": ${long("z")} }`
  expect(update(jsonc, open(jsonc, withCommand("1")), ["s", "a", "command"], "2").text).toBe(withCommand("2"))
})

it.each(["[__proto__]\na = 1", '"__proto__".a = 1', 'b = [{ "\\u005f_proto__".a = 1 }]', "[[b.__proto__.a]]"])(
  "refuses the TOML %j, which would reach every object's prototype",
  (text) => {
    expect(toml.parse(text)).toMatchObject({ left: { message: "A key cannot be '__proto__'. Rename it." } })
    expect({}).not.toHaveProperty("a")
  }
)
