import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Consult from "@signalbox/models/Consult"
import { History } from "@signalbox/store/SqlHistory"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { connect } from "../src/connect.js"
import * as Signalbox from "../src/Signalbox.js"
import { setUp } from "./support.js"

const { box, newHome } = setUp()

/** A server without model tools, and a way to run an Effect as its one tool. */
const start = Effect.fnUntraced(function* (config: Signalbox.Config, options: MockAdapter.Options = {}) {
  const mock = MockAdapter.make(options)
  let work: Effect.Effect<unknown, never, Effect.Effect.Context<ReturnType<typeof Consult.ask>>> = Effect.void
  const handler = Toolbox.layer({ tools: [Tool.make({ name: "mine", run: () => Effect.as(work, "Done") })] })
  const layer = Signalbox.layer(config, { home: newHome(), handler, modelTools: false, adapters: mock.layer })
  const context = yield* Layer.build(layer)
  const client = yield* Effect.provide(connect, context)
  const ask = Effect.fnUntraced(function* <A = undefined, I = A>(question: Consult.Question<A, I>) {
    const outcome: Array<Effect.Effect<Consult.Answer<A>, unknown>> = []
    work = Effect.map(Effect.exit(Consult.ask(question)), (exit) => outcome.push(exit))
    yield* client.callTool("mine")
    return yield* outcome[0] ?? Effect.die("The tool did not run")
  })
  return { ask, client, history: Context.get(context, History), requests: mock.requests }
})

it.scopedLive("gives typed data, and records the consultation as a part of the call", () =>
  Effect.gen(function* () {
    const { ask, client, history, requests } = yield* start({}, { replies: ['{"due":"2027-01-02T00:00:00Z"}'] })
    const answer = yield* ask({ instructions: "When?", output: Schema.Struct({ due: Schema.Date }) })
    expect(answer.data.due.getUTCFullYear()).toBe(2027)
    expect(answer).toMatchObject({ model: "mock", cost: 0.0002, stopReason: "stop" })
    expect(requests[0]?.params.structured_output_schema).toMatchObject({ required: ["due"] })

    yield* history.flush
    const entries = [...(yield* Stream.runCollect(history.entries({})))]
    const call = entries.find(({ tool }) => tool === "mine")
    expect(entries.find(({ method }) => method === "signalbox/consult")).toMatchObject({ parent: call?.id ?? "" })
    expect((yield* client.listTools).map(({ name }) => name)).toEqual(["mine"])
  })
)

it.scopedLive("sends files from the roots, and continues a conversation with its model", () =>
  Effect.gen(function* () {
    writeFileSync(join(box.cwd, "notes.txt"), "The code word is heron.")
    const models = [MockAdapter.model("first"), MockAdapter.model("second")]
    const { ask, requests } = yield* start({ roots: [box.cwd] }, { models })
    const { sessionId } = yield* ask({
      instructions: "Read it",
      model: "second",
      context: [join(box.cwd, "notes.txt")]
    })
    expect(yield* ask({ instructions: "And then?", session_id: sessionId })).toMatchObject({ model: "second" })
    expect(JSON.stringify(requests[1]?.messages)).toMatch(/heron.*And then\?/)
  })
)

it.scopedLive("says why it failed, and sends nothing that a rule or the budget refuses", () =>
  Effect.gen(function* () {
    const rule = { name: "quiet", method: "signalbox/consult", when: "params.question.contains('secret')" }
    const config = { rules: [{ ...rule, action: "block" }], models: { budget: { daily: 0.01 } } } as const
    const { ask, requests } = yield* start(config, { replies: ['{"due":"never"}'] })
    const failure = <A, I>(question: Consult.Question<A, I>) => Effect.flip(ask(question))
    expect(yield* failure({ instructions: "A secret" })).toMatchObject({ _tag: "ConsultError", reason: "Blocked" })
    expect(yield* failure({ instructions: "word ".repeat(20_000) })).toMatchObject({ reason: "OverBudget" })
    expect(yield* failure({ instructions: "Hi", model: "none" })).toMatchObject({ reason: "Invalid" })
    expect(yield* failure({ instructions: "Hi", parameters: { sead: 1 } })).toMatchObject({ reason: "Invalid" })
    expect(requests).toEqual([])
    const output = Schema.Struct({ due: Schema.Date })
    expect(yield* failure({ instructions: "When?", output, max_tokens: 100 })).toMatchObject({
      reason: "Failed",
      message: expect.stringContaining("does not fit the output Schema")
    })
  })
)
