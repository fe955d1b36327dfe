import { describe, expect, it } from "vitest"
import * as Text from "../src/internal/Text.js"

const text = "const café = “€5”\r\n"
const utf16 = (value: string) => Buffer.from(value, "utf16le")

describe("decoding", () => {
  it.each([
    ["UTF-8", Buffer.from(text), "utf-8"],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`), "utf-8"],
    ["UTF-16LE", utf16(`\ufeff${text}`), "utf-16le"],
    ["UTF-16BE", utf16(`\ufeff${text}`).swap16(), "utf-16be"],
    ["UTF-16LE without a mark", utf16(text), "utf-16le"],
    ["UTF-16BE without a mark", utf16(text).swap16(), "utf-16be"],
    ["Windows-1252", Buffer.from("const caf\xe9 = \x93\x805\x94\r\n", "latin1"), "windows-1252"]
  ])("reads %s", (_, bytes, encoding) => {
    expect(Text.decodeWithEncoding(bytes)).toEqual({ text, encoding })
    expect(Text.isBinary(bytes)).toBe(false)
  })

  it("reads nothing as empty text", () => expect(Text.decode(new Uint8Array())).toBe(""))

  it("knows a PNG for binary", () => {
    expect(Text.isBinary(Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"))).toBe(true)
  })
})

it("treats LF, CRLF and CR as line ends", () => {
  expect(Text.normalizeNewlines("a\r\nb\rc\n")).toBe("a\nb\nc\n")
  expect(Text.position("a\r\nb\rc\nxyz", 9)).toEqual({ line: 4, column: 3 })
})
