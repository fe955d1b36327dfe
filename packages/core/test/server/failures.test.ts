import { readFile } from "node:fs/promises"
import { HttpClientError, HttpClientRequest } from "@effect/platform"
import { SystemError } from "@effect/platform/Error"
import { SqlError } from "@effect/sql/SqlError"
import { describe, expect, it } from "@effect/vitest"
import type { JsonObject } from "@signalbox/shared/Json"
import { Cause, Data, Effect, Logger, Schema } from "effect"
import { Prompt, Resource, Tool } from "../../src/index.js"
import { call, connect, inMemory, modern, request, textOf } from "./wire.js"

class Busy extends Schema.TaggedError<Busy>()("Busy", { seconds: Schema.Number }) {}
class Wrapped extends Schema.TaggedError<Wrapped>()("Wrapped", { cause: Schema.Defect }) {}
class Gone extends Data.TaggedError("Gone")<{ message: string; id: number; cause?: unknown }> {}

const url = "https://api.example.com/v1/forecast?api_key=hunter2hunter2&k=hunter2x"
const httpError = new HttpClientError.RequestError({ request: HttpClientRequest.get(url), reason: "Transport" })
const sqlError = new SqlError({ message: "Failed to execute statement", cause: new Error("no such table: payroll") })
const hidden = (kind: string) => `Internal error (${kind}). The server's log has the details.`

/** What a tool, a prompt, its completion and two kinds of resource answer when they end in this way. */
const outcome = (ending: Effect.Effect<unknown, unknown>, failure?: Schema.Schema.AnyNoContext) => {
  const work = Effect.as(ending, "")
  const declared = failure && { failure }
  const logged: Array<string> = []
  const logger = Logger.make(({ message, cause }) => logged.push(`${message} ${Cause.pretty(cause)}`))
  const served = inMemory({
    tools: [Tool.make({ name: "t", ...declared, run: () => work })],
    prompts: [Prompt.make({ name: "p", ...declared, complete: { a: () => Effect.as(work, []) }, get: () => work })],
    resources: [Resource.make({ uri: "a://r", name: "r", ...declared, read: work })],
    resourceTemplates: [Resource.template({ uriTemplate: "b://{id}", name: "rs", ...declared, read: () => work })]
  })
  return Effect.gen(function* () {
    const client = yield* connect()
    const errorOf = (method: string, params: JsonObject) =>
      Effect.map(client.ask(modern(request(1, method, params))), ({ error }) => error)
    const tool = yield* client.ask(modern(call(1, "t")))
    const [error, ...others] = yield* Effect.all([
      errorOf("prompts/get", { name: "p" }),
      errorOf("completion/complete", { ref: { type: "ref/prompt", name: "p" }, argument: { name: "a", value: "" } }),
      errorOf("resources/read", { uri: "a://r" }),
      errorOf("resources/read", { uri: "b://1" })
    ])
    expect(others).toEqual([error, error, error])
    return { text: textOf(tool) ?? tool.error?.message, error, logged }
  }).pipe(Effect.scoped, Effect.provide(served), Effect.provide(Logger.replace(Logger.defaultLogger, logger)))
}

describe("without a failure Schema", () => {
  it.effect.each([
    ["text", Effect.fail("No such city")],
    ["an object", Effect.fail({ message: "No such city" })],
    ["an Error with a code", Effect.fail(Object.assign(new Error("No such city"), { code: "NOT_FOUND" }))],
    ["a tagged error", new Gone({ message: "No such city", id: 7 })],
    ["a rejection", Effect.tryPromise(() => Promise.reject(new Error("No such city")))]
  ] as const)("the caller gets the message of %s", ([, ending]) =>
    Effect.map(outcome(ending), (seen) => {
      expect(seen).toEqual({ text: "No such city", error: { code: -32603, message: "No such city" }, logged: [] })
    })
  )

  it.effect.each([
    ["RequestError", httpError, "api.example.com/v1/forecast"],
    ["SqlError", sqlError, "no such table: payroll"],
    [
      "SystemError",
      new SystemError({ module: "FileSystem", method: "open", reason: "Busy", pathOrDescriptor: "/srv/a" }),
      "/srv/a"
    ],
    ["ParseError", Schema.decodeUnknown(Schema.Number)("a row"), "a row"],
    ["ENOENT", Effect.tryPromise(() => readFile(new URL("absent.txt", import.meta.url))), "absent.txt"]
  ] as const)("a library's %s is logged, and the caller gets its kind", ([kind, ending, detail]) =>
    Effect.map(outcome(ending), ({ text, error, logged }) => {
      expect([text, error]).toEqual([hidden(kind), { code: -32603, message: hidden(kind) }])
      expect(logged).toEqual(Array(5).fill(expect.stringContaining(detail)))
      expect(logged[0]).toMatch(/^Tool 't' failed/)
      expect(logged.join()).not.toContain("hunter2")
    })
  )

  it.effect("a defect is logged without its secrets", () =>
    Effect.map(outcome(Effect.die(httpError)), ({ text, logged }) => {
      expect(text).toBe("Internal error. The server's log has the details.")
      expect(logged[0]).toContain("api.example.com")
      expect(logged.join()).not.toContain("hunter2")
    })
  )

  it.effect("a message loses the secrets that it quotes, and its cause is logged", () => {
    const message = "GET https://example.com/?api_key=hunter2hunter2 failed"
    return Effect.map(outcome(new Gone({ message, id: 1, cause: sqlError })), ({ text, logged }) => {
      expect(text).toBe("GET https://example.com/?api_key=[redacted] failed")
      expect(logged[0]).toContain("no such table: payroll")
    })
  })
})

describe("with a failure Schema", () => {
  it.effect("a declared failure keeps its fields", () =>
    Effect.gen(function* () {
      const failure = Schema.Union(Busy, Schema.TaggedStruct("Gone", { id: Schema.Number }))
      const busy = yield* outcome(new Busy({ seconds: 3 }), failure)
      expect(JSON.parse(String(busy.text))).toEqual({ _tag: "Busy", seconds: 3 })
      expect(busy.error).toEqual({ code: -32603, message: busy.text, data: { _tag: "Busy", seconds: 3 } })
      expect(yield* outcome(new Gone({ message: "It was deleted", id: 7, cause: httpError }), failure)).toEqual({
        text: 'It was deleted\n{"_tag":"Gone","id":7}',
        error: { code: -32603, message: "It was deleted", data: { _tag: "Gone", id: 7 } },
        logged: []
      })
    })
  )

  it.effect("any other is logged and not shown", () =>
    Effect.map(outcome(new Gone({ message: "Row 7 of payroll", id: 7 }), Busy), ({ text, logged }) => {
      expect([text, logged[0]]).toEqual([hidden("Gone"), expect.stringContaining("Row 7 of payroll")])
    })
  )

  it.effect("a library's error does not pass by a loose Schema, nor its key as a cause", () =>
    Effect.gen(function* () {
      expect((yield* outcome(httpError, Schema.Struct({ message: Schema.String }))).text).toBe(hidden("RequestError"))
      const wrapped = yield* outcome(new Wrapped({ cause: httpError }), Wrapped)
      expect(wrapped.text).toContain('"_tag":"Wrapped"')
      expect(JSON.stringify(wrapped)).not.toContain("hunter2")
    })
  )
})
