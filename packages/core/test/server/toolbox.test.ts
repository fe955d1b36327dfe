import { describe, expect, it } from "@effect/vitest"
import * as McpError from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import { Context, Effect, Layer, Schema } from "effect"
import { Handler, Input, Prompt, Resource, Server, Services, Tool, Toolbox } from "../../src/index.js"
import { decodeJsonStrings } from "../../src/internal/decodeJsonStrings.js"
import { call, connect, inMemory, modern, request, textOf } from "./wire.js"

const ask = (message: JsonObject, revision?: string) =>
  Effect.gen(function* () {
    const client = yield* connect()
    if (revision !== undefined) yield* client.shakeHands(revision)
    return yield* client.ask(revision === undefined ? modern(message) : message)
  })

const named = (name: string, reply: Tool.Reply = name) => Tool.make({ name, run: () => Effect.succeed(reply) })

describe("tools", () => {
  const Point = Schema.Struct({ x: Schema.Number }).annotations({ identifier: "Point" })
  const parameters = Schema.Struct({
    prompt: Schema.String,
    count: Schema.optional(Schema.Int.pipe(Schema.positive())).annotations({ description: "How many" }),
    mode: Schema.optional(Schema.Literal("a", "b")),
    force: Schema.optional(Schema.Boolean),
    points: Schema.optional(Schema.Array(Point)),
    extra: Schema.optional(Schema.Unknown)
  })
  const Shape = Schema.Union(
    Schema.Struct({ kind: Schema.Literal("dot") }),
    Schema.Struct({ kind: Schema.Literal("line") })
  )
  const mirror = Tool.make({ name: "mirror", parameters, output: parameters, run: Effect.succeed })
  const tools = [
    mirror,
    named("plain"),
    Tool.make({ name: "draw", parameters: Schema.Struct({ shape: Shape }), run: () => Effect.succeed("Drawn") }),
    Tool.make({ name: "fails", run: () => Effect.tryPromise(() => Promise.reject(new Error("Disk is full"))) }),
    Tool.make({ name: "refuses", run: () => McpError.invalidParams("Not so") }),
    Tool.fromJsonSchema({
      name: "raw",
      inputSchema: { type: "object", properties: { n: { type: "integer", minimum: 1 } } },
      run: ({ n }) => Effect.succeed(`${typeof n}`)
    })
  ]
  const served = Effect.provide(inMemory({ tools }))

  it("publishes a plain object root without references", () => {
    for (const { definition } of [mirror, named("none")]) {
      expect(definition.inputSchema).toMatchObject({ type: "object", properties: {} })
      expect(JSON.stringify(definition)).not.toMatch(/allOf|\$ref|\$defs|\$id/)
    }
  })

  it.scoped("decodes JSON strings only where the schema excludes strings", () =>
    Effect.gen(function* () {
      const sent = { prompt: '{"a":1}', count: "3", force: "true", points: '[{"x":"1.5"}]', extra: "7" }
      const answer = yield* ask(call(1, "mirror", sent))
      const decoded = { prompt: '{"a":1}', count: 3, force: true, points: [{ x: 1.5 }], extra: "7" }
      expect(answer.result?.structuredContent).toEqual(decoded)
      expect(JSON.parse(textOf(answer) as string)).toEqual(decoded)
      expect(textOf(yield* ask(call(1, "raw", { n: "2" })))).toBe("number")
    }).pipe(served)
  )

  it("follows references and unions when decoding, and leaves the rest untouched", () => {
    const schema = {
      type: "object",
      $defs: { flag: { type: "boolean" }, loop: { $ref: "#/$defs/loop" } },
      properties: {
        flag: { $ref: "#/$defs/flag" },
        loop: { $ref: "#/$defs/loop" },
        either: { anyOf: [{ type: "string" }, { type: "number" }] },
        level: { enum: [1, 2] },
        wrong: { type: ["integer", "null"] }
      },
      additionalProperties: { type: "number" }
    }
    const untouched = { arguments: { loop: "1", either: "1", wrong: "[]" } }
    expect(decodeJsonStrings(untouched, schema)).toBe(untouched)
    expect(decodeJsonStrings({ arguments: '{"flag":"false","level":"2","other":"4"}' }, schema)).toEqual({
      arguments: { flag: false, level: 2, other: 4 }
    })
  })

  it.scoped.each([
    ["mirror", { promt: "x" }, "Unknown parameter 'promt'. Did you mean 'prompt'?\nParameter 'prompt' is required."],
    [
      "mirror",
      { prompt: "x", zzz: 1, yyy: 2 },
      expect.stringMatching(/^Unknown parameter 'zzz'\.\nUnknown parameter 'yyy'\.\nThe parameters are: prompt, .*\.$/)
    ],
    ["mirror", { prompt: "x", count: "many" }, expect.stringMatching(/^Parameter 'count': Expected number/)],
    ["mirror", { prompt: "x", mode: "c" }, `Parameter 'mode': Expected "a" or "b", actual "c"`],
    [
      "draw",
      { shape: { kind: { toString: 0 } } },
      `Parameter 'shape.kind': Expected "dot" | "line", actual {"toString":0}`
    ],
    ["raw", { n: 0 }, expect.stringContaining("#/n")],
    ["fails", {}, "Disk is full"]
  ] as const)("tells the model what went wrong in %s", ([name, args, text]) =>
    Effect.gen(function* () {
      expect((yield* ask(call(1, name, args))).result).toMatchObject({ isError: true, content: [{ text }] })
    }).pipe(served)
  )

  it.scoped("treats missing arguments as empty, and other faults as protocol errors", () =>
    Effect.gen(function* () {
      expect(textOf(yield* ask(request(1, "tools/call", { name: "plain" })))).toBe("plain")
      expect((yield* ask(request(1, "tools/call", { name: "plain", arguments: 1 }))).error?.code).toBe(-32602)
      expect((yield* ask(request(1, "tools/call"))).error?.code).toBe(-32602)
      expect((yield* ask(call(1, "refuses"))).error).toEqual({ code: -32602, message: "Not so" })
      expect((yield* ask(call(1, "plane"))).error?.message).toMatch(/^Unknown tool 'plane'/)
      expect((yield* ask(call(1, "miror"))).error?.message).toBe("Unknown tool 'miror'. Did you mean 'mirror'?")
      expect((yield* ask(request(1, "resources/templates/list"))).result?.resourceTemplates).toEqual([])
    }).pipe(served)
  )

  it.scoped("gets the services that the Toolbox was given", () => {
    class Greeting extends Context.Tag("Greeting")<Greeting, string>() {}
    const toolbox = Toolbox.layer({ tools: [Tool.make({ name: "greet", run: () => Greeting })] })
    return Effect.map(ask(call(1, "greet")), (answer) => expect(textOf(answer)).toBe("Hi")).pipe(
      Effect.provide(Server.layer({ name: "test", version: "1" })),
      Effect.provide([Layer.provide(toolbox, Layer.succeed(Greeting, "Hi")), Services.layerMemory])
    )
  })

  it("refuses two tools of one name", () => {
    expect(() => Effect.runSync(Toolbox.make({ tools: [named("a"), named("a")] }))).toThrow(
      "two entries with the name 'a'"
    )
  })
})

describe("prompts and resources", () => {
  const served = Effect.provide(
    inMemory({
      prompts: [
        Prompt.make({
          name: "review",
          parameters: Schema.Struct({ file: Schema.String.annotations({ description: "Which" }) }),
          complete: { file: (typed) => Effect.succeed(Array.from({ length: 150 }, (_, n) => `${typed}${n}`)) },
          get: ({ file }) => Effect.succeed(`Review ${file}`)
        }),
        Prompt.make({ name: "roots", get: () => Effect.map(Input.canAsk(Input.roots), String) })
      ],
      resources: [
        Resource.make({ uri: "a://bytes", name: "bytes", read: Effect.succeed(Uint8Array.of(1, 2)) }),
        Resource.make({ uri: "a://broken", name: "broken", read: Effect.fail(new Error("Locked")) })
      ],
      resourceTemplates: [
        Resource.template({
          uriTemplate: "notes://{name}/text",
          name: "notes",
          read: ({ name }) => Effect.succeed(`${name}`)
        })
      ]
    })
  )
  const read = (uri: unknown, revision?: string) => ask(request(1, "resources/read", { uri }), revision)
  const complete = (name: string, argument: unknown) =>
    ask(request(1, "completion/complete", { ref: { type: "ref/prompt", name }, argument }))

  it.scoped("lists, fills and completes a prompt", () =>
    Effect.gen(function* () {
      const get = (name: string, args: JsonObject) => ask(request(1, "prompts/get", { name, arguments: args }))
      expect((yield* ask(request(1, "prompts/list"))).result?.prompts).toEqual([
        { name: "review", arguments: [{ name: "file", description: "Which", required: true }] },
        { name: "roots" }
      ])
      expect((yield* get("review", { file: "a" })).result?.messages).toMatchObject([{ content: { text: "Review a" } }])
      expect((yield* get("roots", {})).result?.messages).toMatchObject([{ content: { text: "false" } }])
      expect((yield* get("review", {})).error).toEqual({ code: -32602, message: "Parameter 'file' is required." })
      expect((yield* get("reveiw", {})).error?.message).toContain("Did you mean 'review'?")
      const { completion } = (yield* complete("review", { name: "file", value: "f" })).result ?? {}
      expect(completion).toMatchObject({ values: { 0: "f0", length: 100 }, total: 150, hasMore: true })
      expect((yield* complete("review", { name: "toString", value: "" })).result?.completion).toMatchObject({
        total: 0
      })
      expect((yield* complete("review", 1)).error?.code).toBe(-32602)
      expect((yield* complete("other", {})).error?.code).toBe(-32602)
    }).pipe(served)
  )

  it.scoped("reads resources, and reports a missing one in each era's way", () =>
    Effect.gen(function* () {
      expect((yield* read("a://bytes")).result).toMatchObject({ contents: [{ blob: "AQI=" }], ttlMs: 0 })
      expect((yield* read("notes://a%20b/text", "2025-11-25")).result).toEqual({
        contents: [{ uri: "notes://a%20b/text", text: "a b" }]
      })
      expect((yield* read("a://broken")).error).toEqual({ code: -32603, message: "Locked" })
      expect((yield* read("a://none")).error).toMatchObject({ code: -32602, data: { uri: "a://none" } })
      expect((yield* read("a://none", "2025-11-25")).error?.code).toBe(-32002)
      expect((yield* read(1, "2025-11-25")).error?.code).toBe(-32602)
    }).pipe(served)
  )
})

describe("lists", () => {
  const names = (answer: { readonly result?: JsonObject }) =>
    (answer.result?.tools as Array<JsonObject> | undefined)?.map(({ name }) => name)
  const paged = { tools: ["a", "b", "c"].map((name) => named(name)), pageSize: 2 }

  it.scoped("come in pages when asked to", () =>
    Effect.gen(function* () {
      const first = yield* ask(request(1, "tools/list"))
      const second = yield* ask(request(1, "tools/list", { cursor: first.result?.nextCursor }))
      expect([names(first), names(second), second.result?.nextCursor]).toEqual([["a", "b"], ["c"], undefined])
      expect((yield* ask(request(1, "tools/list", { cursor: "?" }))).error?.code).toBe(-32602)
    }).pipe(Effect.provide(inMemory(paged)))
  )

  it.each([0, 1.5, Number.NaN])("cannot have pages of %d", (pageSize) => {
    expect(() => Effect.runSync(Toolbox.make({ pageSize }))).toThrow(`pageSize is ${pageSize}`)
  })

  it.scoped("of merged Handlers are one page, and the first of a name wins", () => {
    const second = { tools: [named("c", "shadowed"), named("d")], prompts: [], instructions: "Two" }
    const merged = Effect.map(
      Effect.all([Toolbox.make({ ...paged, instructions: "One" }), Toolbox.make(second)]),
      Handler.merge
    )
    return Effect.gen(function* () {
      expect(names(yield* ask(request(1, "tools/list")))).toEqual(["a", "b", "c", "d"])
      expect([textOf(yield* ask(call(1, "c"))), textOf(yield* ask(call(1, "d"), "2025-11-25"))]).toEqual(["c", "d"])
      expect((yield* ask(call(1, "e"))).error?.code).toBe(-32602)
      expect((yield* ask(request(1, "tools/list", { cursor: "from-2" }))).error?.code).toBe(-32602)
      expect((yield* ask(request(1, "server/discover"))).result).toMatchObject({
        capabilities: { tools: { listChanged: true }, prompts: { listChanged: true } },
        instructions: "One\n\nTwo"
      })
    }).pipe(
      Effect.provide(Server.layer({ name: "test", version: "1" })),
      Effect.provide([Layer.effect(Handler.Handler, merged), Services.layerMemory])
    )
  })
})

describe("older clients", () => {
  const link = { type: "resource_link", name: "notes", uri: "a://1" } as const
  const audio = { type: "audio", data: "AA==", mimeType: "audio/wav" } as const
  const list = Tool.fromJsonSchema({
    name: "list",
    inputSchema: { type: "object" },
    outputSchema: { type: "array" },
    run: () => Effect.succeed({ content: [], structuredContent: [1] })
  })
  const served = Effect.provide(inMemory({ tools: [named("rich", { content: [link, audio] }), list] }))

  it.scoped.each([
    ["2025-06-18", ["resource_link", "audio"]],
    ["2025-03-26", ["text", "audio"]],
    ["2024-11-05", ["text", "resource"]]
  ] as const)("get only content that %s knows", ([revision, types]) =>
    Effect.gen(function* () {
      expect((yield* ask(call(1, "rich"), revision)).result?.content).toMatchObject(types.map((type) => ({ type })))
    }).pipe(served)
  )

  it.scoped("get structured content that is not an object as text", () =>
    Effect.gen(function* () {
      expect((yield* ask(call(1, "list"))).result?.structuredContent).toEqual([1])
      expect((yield* ask(call(1, "list"), "2025-11-25")).result).toEqual({ content: [{ type: "text", text: "[1]" }] })
      expect(JSON.stringify(yield* ask(request(1, "tools/list"), "2025-11-25"))).not.toContain("outputSchema")
    }).pipe(served)
  )
})

describe("mistakes in a definition", () => {
  const run = () => Effect.succeed("Done")

  it("are refused at once, with the tool's name", () => {
    expect(() => Tool.make({ name: "t", parameters: Schema.String, run })).toThrow("tool 't' must be a Schema.Struct")
    expect(() => Tool.make({ name: "t", parameters: Schema.Struct({ at: Schema.DateFromSelf }), run })).toThrow(
      "The parameters of tool 't' cannot be written as JSON Schema"
    )
    // @ts-expect-error nothing would check these arguments
    Tool.make({ name: "t", run: ({ id }: { readonly id: number }) => Effect.succeed(`${id}`) })
    // @ts-expect-error the key is misspelt
    Toolbox.layer({ tools: [], resourceTemplate: [] })
  })
})

it.scoped("releases what a call acquired when the call ends, not when the Toolbox does", () =>
  Effect.gen(function* () {
    const events: Array<string> = []
    const note = (event: string) => Effect.sync(() => events.push(event))
    const tool = Tool.make({
      name: "borrow",
      run: () =>
        Effect.as(
          Effect.acquireRelease(note("open"), () => note("close")),
          "Done"
        )
    })
    const served = yield* Layer.build(
      Server.layer({ name: "test", version: "1" }).pipe(
        Layer.provide([Layer.scoped(Handler.Handler, Toolbox.make({ tools: [tool] })), Services.layerMemory])
      )
    )
    expect(textOf(yield* Effect.provide(ask(call(1, "borrow")), served))).toBe("Done")
    expect(events).toEqual(["open", "close"])
  })
)
