import { encode } from "iconv-lite"
import { describe, expect, it } from "vitest"
import * as Text from "../src/Text.js"

const text = "const café = “€5”\r\n"
const utf16 = (value: string) => Buffer.from(value, "utf16le")

describe("decoding", () => {
  it.each([
    ["UTF-8", Buffer.from(text), "utf-8"],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`), "utf-8"],
    ["UTF-16LE", utf16(`\ufeff${text}`), "utf-16"],
    ["UTF-16BE", utf16(`\ufeff${text}`).swap16(), "utf-16"],
    ["UTF-16LE without a mark", utf16(text), "utf-16-le"],
    ["UTF-16BE without a mark", utf16(text).swap16(), "utf-16-be"],
    ["Windows-1252", Buffer.from("const caf\xe9 = \x93\x805\x94\r\n", "latin1"), "windows-1252"]
  ])("reads %s", (_, bytes, encoding) => {
    expect(Text.decodeWithEncoding(bytes)).toEqual({ text, encoding, damaged: false })
    expect(Text.isBinary(bytes)).toBe(false)
  })

  it.each(["{}", "1,2,3\r\n4,5,6\r\n7,8,9\r\n", "\ufeffa", "\ufeff日本語"])("reads %j in UTF-16", (short) => {
    const expected = short.replace("\ufeff", "")
    expect([Text.decode(utf16(short)), Text.decode(utf16(short).swap16())]).toEqual([expected, expected])
  })

  it.each([
    "é",
    "Größe",
    "cœur à l'été",
    "„groß“ und schön",
    "Þórður",
    "// Alterações na API C\n",
    "\x1b[31mcafé\x1b[0m\n".repeat(9)
  ])("reads %j in Windows-1252", (western) => expect(Text.decode(encode(western, "windows-1252"))).toBe(western))

  it.each([
    ["shift_jis", "// 競合状態を防ぐためにロックを取得する\nlock()\n"],
    ["euc-jp", "// 競合状態を防ぐためにロックを取得する\nlock()\n"],
    ["gbk", "// 读取配置文件并返回结果\nread()\n"],
    ["euc-kr", "// 설정 파일을 읽습니다\nread()\n"]
  ])("reads %s", (encoding, code) => expect(Text.decode(encode(code, encoding))).toBe(code))

  it.each([0x80, 0xe9, 0xff])("lets the stray byte %i spoil one character", (byte) => {
    for (const word of ["café", "競合状態", "“€5”"]) {
      const bytes = Buffer.concat([Buffer.from(`${word} `), Buffer.of(byte), Buffer.from(" end")])
      expect(Text.decodeWithEncoding(bytes)).toEqual({ text: `${word} \ufffd end`, encoding: "utf-8", damaged: true })
    }
  })

  it("takes a replacement character that was written for clean", () => {
    expect(Text.decodeWithEncoding(Buffer.from("\ufffd"))).toEqual({
      text: "\ufffd",
      encoding: "utf-8",
      damaged: false
    })
  })

  it("reads nothing as empty text", () => expect(Text.decode(new Uint8Array())).toBe(""))

  it("keeps UTF-8 with a stray NUL as UTF-8, and calls it binary", () => {
    const stray = `const größe = "\0"\n${"total = total + 1\n".repeat(10)}`
    expect(Text.decodeWithEncoding(Buffer.from(stray))).toEqual({ text: stray, encoding: "utf-8", damaged: false })
    expect(Text.isBinary(Buffer.from(stray))).toBe(true)
  })

  it("reads Cyrillic in UTF-16 without a mark, although its bytes are valid UTF-8", () => {
    const russian = "Привет, это длинное предложение на русском языке.\n".repeat(5)
    expect(Text.decode(utf16(russian))).toBe(russian)
  })

  it("knows a PNG for binary", () => {
    expect(Text.isBinary(Buffer.from("one\0two\0three\0"))).toBe(true)
    expect(Text.isBinary(Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"))).toBe(true)
  })
})

it("treats LF, CRLF and CR as line ends", () => {
  expect(Text.normalizeNewlines("a\r\nb\rc\n")).toBe("a\nb\nc\n")
  expect(Text.position("a\r\nb\rc\nxyz", 9)).toEqual({ line: 4, column: 3 })
})
