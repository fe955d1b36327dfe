/** Tools' Schemas as the official clients and the typed Client meet them. */
import { describe, expect, expectTypeOf, it } from "@effect/vitest"
import { Client as ClientV2 } from "@modelcontextprotocol/client"
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import { Context, Effect, Fiber, Schema } from "effect"
import { inProcess } from "../../src/InProcess.js"
import { Client, Server, Tool } from "../../src/index.js"
import { decodeJsonStrings } from "../../src/internal/decodeJsonStrings.js"
import { connect, inMemory } from "./wire.js"

interface Tree {
  readonly size: number
  readonly children: ReadonlyArray<Tree>
}
const Tree: Schema.Schema<Tree> = Schema.Struct({
  size: Schema.Number,
  children: Schema.Array(Schema.suspend(() => Tree))
}).annotations({ identifier: "forest/Tree" })

type Sum = number | { readonly op: "+"; readonly of: Sum } | { readonly op: "-"; readonly of: Sum }
const Operand = Schema.suspend(() => Sum)
const Sum: Schema.Schema<Sum> = Schema.Union(
  Schema.Number,
  Schema.Struct({ op: Schema.Literal("+"), of: Operand }),
  Schema.Struct({ op: Schema.Literal("-"), of: Operand })
).annotations({ identifier: "Sum" })

class Busy extends Schema.TaggedError<Busy>()("Busy", { until: Schema.Date }) {}

const Point = Schema.Struct({ x: Schema.Number })
const tree = { size: 2, children: [{ size: 1, children: [] }] }

/** A name, an output, a value of it, and whether the output is always an object. */
const outputs: ReadonlyArray<readonly [string, Schema.Schema.AnyNoContext, unknown, boolean]> = [
  ["string", Schema.String, "two\nlines", false],
  ["zero", Schema.Number, 0, false],
  ["array", Schema.Array(Point), [{ x: 1 }], false],
  ["null", Schema.NullOr(Point), null, false],
  ["nullable", Schema.NullOr(Point), { x: 1 }, false],
  ["union", Schema.Union(Schema.String, Schema.Boolean), false, false],
  ["unknown", Schema.Unknown, [1], false],
  ["sum", Sum, { op: "+", of: { op: "-", of: 1 } }, false],
  ["structs", Schema.Union(Point, Tree), tree, true],
  ["tree", Tree, tree, true],
  ["record", Schema.Record({ key: Schema.String, value: Schema.Number }), { a: 1 }, true],
  ["tuple", Schema.Struct({ at: Schema.Tuple(Schema.Number, Schema.String) }), { at: [1, "a"] }, true]
]

const giving = Object.fromEntries(
  outputs.map(([name, output, value]) => [name, Tool.make({ name, output, run: () => Effect.succeed(value) })])
)
const nothing = Tool.make({ name: "nothing", output: Schema.Void, run: () => Effect.void })
const plain = Tool.make({ name: "plain", run: (_) => Effect.succeed({ content: [{ type: "text", text: "Hi" }] }) })
const book = Tool.make({
  name: "book_room",
  parameters: Schema.Struct({ on: Schema.Date, beds: Schema.Int }),
  output: Schema.Struct({ state: Schema.Literal("booked"), on: Schema.Date }),
  failure: Busy,
  run: Effect.fnUntraced(function* ({ on, beds }) {
    if (beds === 0) return yield* Effect.fail("Undeclared")
    if (beds > 2) return yield* new Busy({ until: on })
    return { state: "booked" as const, on }
  })
})
const served = Effect.provide(inMemory({ tools: [...Object.values(giving), nothing, plain, book] }))

describe.each([
  ["1.32", () => new ClientV1({ name: "test", version: "1" })],
  ["2.6", () => new ClientV2({ name: "test", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } })]
])("the official client %s", (version, make) => {
  it.scopedLive("takes every kind of output, and a declared failure", () =>
    Effect.gen(function* () {
      const wire = yield* connect()
      const transport = {
        onmessage: (_: unknown) => {},
        start: async () => {},
        close: async () => {},
        send: (message: JsonObject) => Promise.resolve(wire.send(message))
      }
      const reading = yield* Effect.fork(Effect.forever(Effect.map(wire.next, (each) => transport.onmessage(each))))
      yield* Effect.promise(async () => {
        const client = make()
        await client.connect(transport as never)
        const listed = new Map((await client.listTools()).tools.map((tool) => [tool.name, tool.outputSchema]))
        for (const [name, , value, isObject] of outputs) {
          const result = await client.callTool({ name })
          expect(result.content, name).toEqual([{ type: "text", text: JSON.stringify(value) }])
          expect(listed.get(name) !== undefined, name).toBe(isObject || version === "2.6")
          if (listed.get(name) !== undefined) expect(result.structuredContent, name).toEqual(value)
        }
        expect(listed.get("nothing")).toBeUndefined()
        expect((await client.callTool({ name: "nothing" })).content).toEqual([{ type: "text", text: "Done" }])
        const refused = await client.callTool({ name: "book_room", arguments: { on: "2030-01-01", beds: 3 } })
        expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("2030-01-01") }] })
      })
      yield* Fiber.interrupt(reading)
    }).pipe(served)
  )
})

describe.each(["2026-07-28", "2025-11-25", "2024-11-05"] as const)("a typed client of %s", (revision) => {
  const connected = Effect.flatMap(Server.Server, (server) => Client.connect(inProcess(server), { revision }))
  const on = new Date("2030-01-01")

  it.scoped("decodes every kind of output", () =>
    Effect.gen(function* () {
      const client = yield* connected
      const methods = Client.typed(client, giving)
      for (const [name, , value] of outputs) expect(yield* methods[name]?.() ?? Effect.void, name).toEqual(value)
      const typed = Client.typed(client, { nothing, plain, book })
      expect(yield* typed.nothing()).toBeUndefined()
      expect((yield* typed.plain()).content).toEqual([{ type: "text", text: "Hi" }])
      expect(yield* typed.book({ on, beds: 1 })).toEqual({ state: "booked", on })
    }).pipe(served)
  )

  it.scoped("tells declared failures from others, and from values that do not fit", () =>
    Effect.gen(function* () {
      const drifted = Tool.make({ name: "tree", output: Point, run: () => Effect.never })
      const typed = Client.typed(yield* connected, { book, drifted })
      const busy = yield* Effect.flip(typed.book({ on, beds: 3 }))
      expect(busy).toBeInstanceOf(Busy)
      expect(busy).toMatchObject({ until: on })
      expect((yield* Effect.flip(typed.book({ on, beds: 0 })))._tag).toBe("ToolFailed")
      expect((yield* Effect.flip(typed.book({ on, beds: 0.5 }))).message).toMatch(/'beds': Expected an integer/)
      expect((yield* Effect.flip(typed.drifted())).message).toMatch(/tool 'tree' is not as expected at x/)
    }).pipe(served)
  )
})

it("types a client by its tools, and still takes the released spellings", () => {
  const typed = Client.typed({ callTool: () => Effect.never }, { book, plain, nothing })
  expectTypeOf(typed.book({ on: new Date(), beds: 1 })).toEqualTypeOf<
    Effect.Effect<{ readonly state: "booked"; readonly on: Date }, Busy | Client.ToolFailed | Client.Failure>
  >()
  expectTypeOf(typed.plain()).toEqualTypeOf<Effect.Effect<Mcp.CallToolResult, Client.ToolFailed | Client.Failure>>()
  // @ts-expect-error the arguments are required
  typed.book()
  // @ts-expect-error `on` is a Date
  typed.book({ on: "today", beds: 1 })
  // @ts-expect-error without an output, a tool returns text or a result
  Tool.make({ name: "t", run: () => Effect.succeed(1) })

  type Point = typeof Point.Type
  const tools = [book]
  tools.push(plain, Tool.fromJsonSchema({ name: "raw", inputSchema: {}, run: () => Effect.succeed("") }))
  tools.push(Tool.make<Point, Point>({ name: "a", output: Point, run: () => Effect.succeed({ x: 1 }) }))
  tools.push(Tool.make<Point, Point>({ name: "b", parameters: Point, run: ({ x }) => Effect.succeed(`${x}`) }))
  class Greeting extends Context.Tag("Greeting")<Greeting, string>() {}
  // @ts-expect-error nothing would provide the service
  tools.push(Tool.make({ name: "c", run: () => Greeting }))
})

describe("a recursive Schema", () => {
  const run = () => Effect.succeed("")

  it("is published whole, with a plain object root", () => {
    const node = {
      type: "object",
      required: ["size", "children"],
      properties: { size: { type: "number" }, children: { type: "array", items: { $ref: "#/$defs/forest~1Tree" } } },
      additionalProperties: false
    }
    const { inputSchema } = Tool.make({ name: "t", parameters: Tree, run }).definition
    expect(inputSchema).toEqual({ ...node, $defs: { "forest/Tree": node } })
  })

  it("has JSON strings decoded at any depth", () => {
    const { inputSchema } = Tool.make({ name: "t", parameters: Schema.Struct({ sum: Sum }), run }).definition
    const nested = (leaf: unknown) => Array.from({ length: 100 }).reduce((of) => ({ op: "+", of }), leaf)
    expect(decodeJsonStrings({ arguments: { sum: nested("1") } }, inputSchema).arguments).toEqual({ sum: nested(1) })
  })
})

it("decodes a JSON string whose schema is a reference into a list", () => {
  const properties = { wait: { anyOf: [{ type: "boolean" }] }, force: { $ref: "#/properties/wait/anyOf/0" } }
  expect(decodeJsonStrings({ arguments: { force: "true" } }, { properties }).arguments).toEqual({ force: true })
})

it.effect.each<readonly [string, Schema.Schema.AnyNoContext, unknown]>([
  ["at least 1 and at most 5", Schema.Int.pipe(Schema.between(1, 5)), 9],
  ["more than 0", Schema.NumberFromString.pipe(Schema.positive()), 0],
  ["an integer", Schema.Int, 1.5],
  ["at least 3 character(s)", Schema.String.pipe(Schema.minLength(3)), "a"],
  ["a string that matches ^v", Schema.String.pipe(Schema.pattern(/^v/)), "a"],
  ["at most 1 item(s)", Schema.Array(Schema.Number).pipe(Schema.maxItems(1)), [1, 2]],
  ["number", Schema.Number, true],
  ['"a"', Schema.Literal("a"), "b"],
  ["1 | 2", Schema.Enums({ One: 1, Two: 2 }), 3],
  ["array", Schema.Array(Schema.Number), 1],
  ["object", Point, 1]
])("says that it expected %s, whatever the description", ([expected, schema, value]) =>
  Effect.gen(function* () {
    const parameters = Schema.Struct({ stars: schema.annotations({ description: "How many", title: "Stars" }) })
    const tool = Tool.make({ name: "t", parameters, run: () => Effect.succeed("") })
    const result = yield* tool.call({ stars: expected === "more than 0" ? String(value) : value })
    expect(result.content).toMatchObject([
      { text: `Parameter 'stars': Expected ${expected}, actual ${JSON.stringify(value)}` }
    ])
  })
)

it.effect("keeps a Schema's own message", () => {
  const parameters = Schema.Struct({ n: Schema.Int.annotations({ message: () => "Whole stars only" }) })
  const called = Tool.make({ name: "t", parameters, run: () => Effect.succeed("") }).call({ n: 1.5 })
  return Effect.map(called, ({ content }) =>
    expect(content).toMatchObject([{ text: "Parameter 'n': Whole stars only" }])
  )
})
