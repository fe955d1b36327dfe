import { canonical, mergePatch } from "@signalbox/shared/Json"
import { Either, FastCheck, Schema } from "effect"
import { describe, expect, it } from "vitest"
import { envelopeOf } from "../src/Envelope.js"
import { LineSplitter } from "../src/Framing.js"
import * as Headers from "../src/Headers.js"
import * as JsonRpc from "../src/JsonRpc.js"
import * as Mcp from "../src/Mcp.js"
import * as Meta from "../src/Meta.js"
import { lacking } from "../src/Method.js"

const seeded = { seed: 11, numRuns: 300 }
const bytesOf = (text: string) => new TextEncoder().encode(text)

const split = (bytes: Uint8Array, sizes: ReadonlyArray<number>, limit: number) => {
  const splitter = new LineSplitter(limit)
  const frames = []
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const end = start + (sizes[turn % sizes.length] ?? 1)
    frames.push(...splitter.push(bytes.subarray(start, end)))
    start = end
  }
  return [...frames, ...splitter.end()]
}

describe("framing", () => {
  const chunkSizes = FastCheck.array(FastCheck.integer({ min: 1, max: 40 }), { minLength: 1 })
  const message = FastCheck.string({ unit: "grapheme" }).map((text) => JSON.stringify({ text: `${text}日本語🙂` }))
  const ending = FastCheck.constantFrom("\n", "\r\n", "\n\n", "\r\n \r\n")

  it("finds the same messages wherever the chunks end, whatever the line endings", () => {
    FastCheck.assert(
      FastCheck.property(FastCheck.array(FastCheck.tuple(message, ending)), chunkSizes, (lines, sizes) => {
        const stream = `\ufeff${lines.flat().join("")}{"last":true}`
        expect(split(bytesOf(stream), sizes, 10_000)).toEqual([...lines.map(([text]) => text), '{"last":true}'])
      }),
      seeded
    )
  })

  it("reports each line past the limit once, and keeps its neighbours", () => {
    FastCheck.assert(
      FastCheck.property(FastCheck.array(FastCheck.integer({ min: 1, max: 60 })), chunkSizes, (lengths, sizes) => {
        const lines = lengths.map((length) => "x".repeat(length))
        const expected = lines.map((line) => (line.length > 30 ? expect.objectContaining({ limit: 30 }) : line))
        expect(split(bytesOf(lines.join("\n")), sizes, 30)).toEqual(expected)
      }),
      seeded
    )
  })

  it.each([
    (text: string) => ({ jsonrpc: "2.0", id: 7, result: { id: 1, text } }),
    (text: string) => ({ result: { text, inner: {}, id: 1 }, jsonrpc: "2.0", id: 7 }),
    (text: string) => ({ id: 7, error: { code: 1, message: text }, jsonrpc: "2.0" })
  ])("keeps the id of a line past the limit, wherever it stands (%#)", (message) => {
    FastCheck.assert(
      FastCheck.property(FastCheck.integer({ min: 20, max: 1500 }), chunkSizes, (count, sizes) => {
        const line = JSON.stringify(message('"id":2} 日本'.repeat(count)))
        const [frame, ...rest] = split(bytesOf(`${line}\nnext`), sizes, 100)
        expect([typeof frame === "object" && envelopeOf(frame.ends ?? "")?.id, rest]).toEqual([7, ["next"]])
      }),
      { ...seeded, numRuns: 20 }
    )
  })
})

describe("JSON-RPC", () => {
  it("classifies any text without throwing", () => {
    const envelope = FastCheck.dictionary(
      FastCheck.constantFrom("id", "method", "params", "result", "error"),
      FastCheck.jsonValue({ maxDepth: 2 })
    ).map((fields) => JSON.stringify({ jsonrpc: "2.0", ...fields }))
    FastCheck.assert(
      FastCheck.property(FastCheck.oneof(FastCheck.string(), FastCheck.json(), envelope), (text) => {
        expect(["Request", "Notification", "Result", "Error", "Invalid", "Batch"]).toContain(JsonRpc.parse(text)._tag)
      }),
      seeded
    )
  })

  it("reads what it writes", () => {
    const error = { code: 1, message: "No", data: [1] }
    expect(JsonRpc.parse(JsonRpc.encodeRequest(0, "a", {}))).toEqual({
      _tag: "Request",
      id: 0,
      method: "a",
      params: {}
    })
    expect(JsonRpc.parse(JsonRpc.encodeNotification("a", { b: 1 }))).toMatchObject({ params: { b: 1 } })
    expect(JsonRpc.parse(`\ufeff${JsonRpc.encodeResult("1", {})}`)).toEqual({ _tag: "Result", id: "1", result: {} })
    expect(JsonRpc.parse(JsonRpc.encodeError(undefined, error))).toEqual({ _tag: "Error", id: undefined, error })
  })

  it.each([
    [256, "Request"],
    [257, "Invalid"],
    [200_000, "Invalid"]
  ])("takes nesting of %i levels as %s", (depth, tag) => {
    const deep = "[".repeat(depth - 2) + "]".repeat(depth - 2)
    expect(JsonRpc.parse(`{"jsonrpc":"2.0","id":1,"method":"a","params":{"deep":${deep}}}`)._tag).toBe(tag)
  })

  it.each([
    ["has no object as its result", '{"jsonrpc":"2.0","id":1,"result":7}'],
    ["is of an old JSON-RPC", '{"id":1,"result":{}}'],
    ["nests too deep", `{"jsonrpc":"2.0","id":1,"result":{"a":${"[".repeat(300)}${"]".repeat(300)}}}`]
  ])("tells what a response that %s was meant to answer, and gives it no id to be answered by", (_, text) => {
    expect(JsonRpc.parse(text)).toMatchObject({ _tag: "Invalid", id: undefined, answers: 1 })
  })

  it("does not quote broken text", () => {
    expect(JSON.stringify(JsonRpc.parse('{"key": sk-secret'))).not.toContain("sk-secret")
  })
})

describe("shapes", () => {
  it("keep unknown fields at every depth", () => {
    const result = { content: [{ type: "resource", resource: { uri: "a:", text: "", x: 1 }, y: 2 }], z: 3 }
    expect(Schema.decodeUnknownSync(Mcp.CallToolResult)(result)).toEqual(result)
  })

  it("lose only the per-hop keys of _meta", () => {
    const hop = { progressToken: 1, [Meta.protocolVersion]: "x" }
    expect(Meta.withoutHop({ a: 1, _meta: { ...hop, traceparent: "t" } })).toEqual({
      a: 1,
      _meta: { traceparent: "t" }
    })
    expect(Meta.withoutHop({ _meta: hop })).toEqual({})
  })

  it("merge and compare as JSON, with __proto__ as any other key", () => {
    const patch = JSON.parse('{"a":{"b":null,"c":[2]},"__proto__":{"d":1}}')
    expect(canonical(mergePatch({ z: 0, a: { b: 1, c: [1, 1] } }, patch))).toBe(
      '{"__proto__":{"d":1},"a":{"c":[2]},"z":0}'
    )
  })

  it.each([
    [{ elicitation: {} }, "elicitation/create", { mode: "url" }, { elicitation: { url: {} } }],
    [{ elicitation: { url: {} } }, "elicitation/create", {}, { elicitation: { form: {} } }],
    [{ sampling: {} }, "sampling/createMessage", { tools: [] }, { sampling: { tools: {} } }],
    [{}, "sampling/createMessage", {}, { sampling: {} }],
    [{}, "ping", {}, undefined]
  ])("know what %j lacks for %s", (capabilities, method, params, missing) => {
    expect(lacking(capabilities, { method, params })).toEqual(missing)
  })
})

describe("mirrored headers", () => {
  it("carry any text safely", () => {
    FastCheck.assert(
      FastCheck.property(FastCheck.string({ unit: "binary" }), FastCheck.boolean(), (raw, isWrapped) => {
        const text = isWrapped ? `=?base64?${raw}?=` : raw
        const header = Headers.encodeValue(text)
        expect(header).toMatch(/^[\t -~]*$/)
        expect(Headers.decodeValue(header)).toBe(text)
      }),
      seeded
    )
  })

  it("follow nested properties, and compare numbers as numbers", () => {
    const schema = { properties: { a: { properties: { n: { type: "integer", "x-mcp-header": "N" } } } } }
    const mirrors = Either.getOrThrow(Headers.mirrorsOf(schema))
    expect(Headers.encodeParams(mirrors, { a: { n: 42 } })).toEqual({ "mcp-param-n": "42" })
    expect(Headers.encodeParams(mirrors, { a: { n: null } })).toEqual({})
    expect(Headers.findMismatch(mirrors, { a: { n: 42 } }, { "mcp-param-n": "42.0" })).toBeUndefined()
    expect(Headers.findMismatch(mirrors, {}, { "mcp-param-n": "42" })).toBe(mirrors[0])
  })

  it.each([
    [{ a: { type: "string", "x-mcp-header": "A B" } }, "valid header name"],
    [{ a: { type: "number", "x-mcp-header": "A" } }, "string, an integer or a boolean"],
    [{ a: { items: { type: "string", "x-mcp-header": "A" } } }, "properties"],
    [{ a: { type: "string", "x-mcp-header": "A" }, b: { type: ["string", "null"], "x-mcp-header": "a" } }, "twice"]
  ])("refuse the marks in %j", (properties, why) => {
    expect(Either.merge(Headers.mirrorsOf({ properties }))).toContain(why)
  })
})
