import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as Compatible from "../src/adapters/openai-compatible/adapter.js"
import * as Tokens from "../src/internal/context/tokens.js"
import * as Providers from "../src/Providers.js"
import { cut, frames, json, type Responder, sse, useStub } from "./adapters/stub.js"
import { eventually, modelServer, type Options } from "./modelServer.js"

const stub = useStub()

const answer = "It races because the lock is taken late. ".repeat(200)
const question = "Why does it race? ".repeat(300)
const [input, output] = [Tokens.estimate(question), Tokens.estimate(answer)]

const said = (delta: object) => ({ choices: [{ index: 0, delta }] })
const stop = (usage?: object) => ({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage })
const reply = (usage?: object) => sse(said({ content: answer }), stop(usage), "[DONE]")

/** A priced model behind the real adapter. */
const setUp = Effect.fnUntraced(function* (responders: ReadonlyArray<Responder>, options: Options = {}) {
  let next = 0
  stub.script((response, request) => {
    const responder = request.path.endsWith("/chat/completions") ? (responders[next++] ?? responders.at(-1)) : undefined
    return (responder ?? json({ data: [] }))(response, request)
  })
  const http = yield* Layer.build(Providers.layerHttpClient)
  const adapters = yield* Effect.provide(Compatible.make({ ollama: { url: stub.url } }), http)
  const custom = { m: { provider: "ollama", contextWindow: 100_000, price: { input: 10, output: 30 } } }
  const opened = yield* modelServer(adapters, { custom, ...options })
  return { ...opened, ask: opened.chat({ model: "m", instructions: question }) }
})

/** Our estimate of the whole prompt is a little above that of the question. */
const aboutInput = { asymmetricMatch: (tokens: number) => tokens >= input && tokens < input + 100 }

describe("a provider that reports no usage", () => {
  it.scoped.each([
    ["at all", undefined, { inputTokens: aboutInput, outputTokens: output }],
    ["but zeros", { prompt_tokens: 0, completion_tokens: 0 }, { inputTokens: aboutInput, outputTokens: output }],
    ["of output", { prompt_tokens: 1500 }, { inputTokens: 1500, outputTokens: output }],
    ["of input", { completion_tokens: 7 }, { inputTokens: aboutInput, outputTokens: 7 }]
  ] as const)("%s is booked at an estimate, and the caller is told", ([, usage, booked]) =>
    Effect.gen(function* () {
      const { ask, spent } = yield* setUp([reply(usage)])
      const { data, text } = yield* ask
      expect(data).toMatchObject({ estimated: true, usage: booked })
      expect(text).toMatch(/booked as an estimate.*\(estimated\)/s)
      expect(yield* spent).toMatchObject([{ ...booked, requests: 1, estimated: 1, cost: data.cost, reserved: 0 }])
    })
  )

  it.scoped("is stopped by the budget", () =>
    Effect.gen(function* () {
      const { ask, spent } = yield* setUp([reply()], { budget: { daily: 0.5 } })
      const answers = yield* Effect.replicateEffect(ask, 12)
      expect(answers.at(-1)?.text).toContain("the daily budget has")
      expect((yield* spent)[0]?.cost).toBeGreaterThan(0.2)
      expect((yield* spent)[0]?.cost).toBeLessThanOrEqual(0.5)
    })
  )

  it.scoped("has its streamed reasoning counted", () =>
    Effect.gen(function* () {
      const { ask } = yield* setUp([sse(said({ reasoning_content: answer }), said({ content: "Late." }), stop())])
      expect((yield* ask).data.usage).toMatchObject({ outputTokens: Tokens.estimate(`${answer}Late.`) })
    })
  )
})

describe("a request that is cut off", () => {
  /** Lets the waits between retries pass. */
  const hurried = <A, E>(work: Effect.Effect<A, E>) =>
    Effect.flatMap(Effect.fork(work), (fiber) =>
      Effect.zipRight(
        eventually(Effect.map(TestClock.adjust(10), () => fiber.unsafePoll() !== null)),
        Fiber.join(fiber)
      )
    )

  it.scoped("is booked beside the one that replaces it", () =>
    Effect.gen(function* () {
      const { ask, spent } = yield* setUp([
        cut(said({ content: answer })),
        reply({ prompt_tokens: 1500, completion_tokens: 7 })
      ])
      const { data } = yield* hurried(ask)
      expect(yield* spent).toMatchObject([{ requests: 2, estimated: 1, outputTokens: output + 7, cost: data.cost }])
    })
  )

  it.scoped("is not sent again past the budget", () =>
    Effect.gen(function* () {
      const { chat, spent } = yield* setUp([sse(said({ content: answer }))], { budget: { daily: 0.15 } })
      const { text } = yield* hurried(chat({ model: "m", instructions: question, max_tokens: 2000 }))
      expect(text).toContain("the daily budget has")
      expect(yield* spent).toMatchObject([{ requests: 1, estimated: 1, reserved: 0 }])
    })
  )

  it.scoped("by its caller is booked with the output that had come", () =>
    Effect.gen(function* () {
      const open: Responder = (response) =>
        response.writeHead(200, { "content-type": "text/event-stream" }).write(frames([said({ content: answer })]))
      const { ask, jobs, spent } = yield* setUp([open])
      const asking = yield* Effect.fork(ask)
      const isWriting = Effect.map(jobs.running("local"), ([job]) => job?.progress.startsWith("Writing"))
      yield* eventually(Effect.zipRight(TestClock.adjust(10), isWriting))
      yield* Fiber.interrupt(asking)
      const [total] = yield* eventually(Effect.map(spent, (totals) => totals[0]?.requests === 1 && totals))
      expect(total).toMatchObject({ inputTokens: aboutInput, outputTokens: output, estimated: 1, reserved: 0 })
    })
  )
})
