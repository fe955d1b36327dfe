import { describe, expect, it } from "@effect/vitest"
import * as Interceptor from "@signalbox/core/Interceptor"
import * as Rules from "@signalbox/core/Rules"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { PromptTooLong, ProviderError } from "../src/ModelError.js"
import { eventually, modelServer, type Options } from "./modelServer.js"

const setUp = (replies?: MockAdapter.Options["replies"], options?: Options) => {
  const { adapter, requests } = MockAdapter.make({ replies })
  const asked = (count: number) => eventually(Effect.sync(() => requests.length >= count))
  return Effect.map(modelServer([adapter], options), (made) => ({ ...made, requests, asked }))
}

const png = `data:image/png;base64,${Buffer.from("89504e470d0a1a0a00", "hex").toString("base64")}`

describe("a conversation", () => {
  it.scoped("carries the answer and its id in both forms, and sends each earlier turn once", () =>
    Effect.gen(function* () {
      const { call, chat, requests } = yield* setUp(() => "Yes")
      const { data, text } = yield* chat({ instructions: "marker-1" })
      expect(data).toMatchObject({ answer: "Yes", model: "mock", cost: 0.0002, usage: { inputTokens: 100 } })
      expect(text).toBe(`Yes\n\n---\nmock: 100 tokens in, 10 out, $0.000200\nsession_id: ${data.session_id}`)
      for (const n of [2, 3, 4, 5]) yield* chat({ instructions: `marker-${n}`, session_id: data.session_id })
      expect(JSON.stringify(requests[4]).match(/marker-\d/g)).toEqual([1, 2, 3, 4, 5].map((n) => `marker-${n}`))
      expect((yield* call("list_conversations", { search: "marker-3" })).data.conversations).toMatchObject([
        { session_id: data.session_id, title: "marker-1", turns: 5, cost: 0.001 }
      ])
    })
  )

  it.scoped("belongs to one principal", () =>
    Effect.gen(function* () {
      const { call, requests } = yield* setUp()
      yield* call("chat", { instructions: "private", session_id: "s" }, "one")
      expect((yield* call("list_conversations", {}, "two")).text).toBe("No conversations found.")
      yield* call("chat", { instructions: "other", session_id: "s" }, "two")
      expect(requests[1]?.messages).toHaveLength(1)
    })
  )

  it.scoped("stays with its last model when a turn names none", () =>
    Effect.gen(function* () {
      const local = MockAdapter.make({ provider: "local", models: [MockAdapter.model("mine")] })
      const { chat } = yield* modelServer([MockAdapter.make().adapter, local.adapter])
      yield* chat({ session_id: "s", model: "mine" })
      expect((yield* chat({ session_id: "s" })).data.model).toBe("mine")
      expect((yield* chat({ session_id: "new" })).data.model).toBe("mock")
    })
  )

  it.scoped("changes provider midway, and gives each only what it can read", () =>
    Effect.gen(function* () {
      const first = MockAdapter.make({ replies: [{ toolCalls: [{ name: "look" }] }, "A cat", "Still a cat"] })
      const blind = MockAdapter.make({
        provider: "blind",
        models: [MockAdapter.model("b", { supportsImages: false, supportsTools: false })]
      })
      const { chat } = yield* modelServer([first.adapter, blind.adapter])
      yield* chat({ session_id: "s", images: [png] })
      expect((yield* chat({ session_id: "s", model: "b" })).text).toContain("b takes no images")
      const shown = JSON.stringify(blind.requests[0]?.messages)
      expect(shown).toMatch(/An image was here.*Called look.*Result of look.*A cat/)
      expect(shown).not.toMatch(/replay|"tool"|"image"/)
      yield* chat({ session_id: "s", model: "mock" })
      const back = first.requests[2]?.messages ?? []
      expect(back.flatMap((message) => (message.role === "assistant" ? [message.replay?.provider] : []))).toEqual([
        "mock",
        "mock",
        undefined
      ])
      expect(back[0]).toMatchObject({ parts: [{ type: "image", mediaType: "image/png" }, { type: "text" }] })
    })
  )

  it.scoped("takes concurrent turns one at a time, and reports progress meanwhile", () =>
    Effect.gen(function* () {
      const { asked, chat, progress, requests } = yield* setUp(() => Effect.delay(Effect.succeed("Done"), "1 minute"))
      const turns = yield* Effect.fork(
        Effect.all([chat({ session_id: "s" }), chat({ session_id: "s", instructions: "How?" })], { concurrency: 2 })
      )
      for (const count of [1, 2]) yield* Effect.zipRight(asked(count), TestClock.adjust("1 minute"))
      yield* Fiber.join(turns)
      expect(requests.map(({ messages }) => messages.length)).toEqual([1, 3])
      expect(progress).toContain("Asking mock")
      expect(progress).toContain("Waiting for the conversation's previous turn")
    })
  )

  it.scoped("still returns an answer that could not be saved", () =>
    Effect.gen(function* () {
      const { asked, chat, conversations } = yield* setUp(({ messages }) =>
        messages.length === 1 ? "One" : Effect.delay(Effect.succeed("Two"), 1)
      )
      yield* chat({ session_id: "s" })
      const second = yield* Effect.fork(chat({ session_id: "s" }))
      yield* asked(2)
      yield* conversations.remove({ principal: "local", project: "/app", id: "s" })
      yield* TestClock.adjust(1)
      expect((yield* Fiber.join(second)).text).toMatch(/^Two.*could not be saved/s)
    })
  )

  it.scoped("is not touched by a dry run", () =>
    Effect.gen(function* () {
      const { chat, conversations, requests } = yield* setUp()
      const { data, text } = yield* chat({ dry_run: true })
      expect(text).toMatch(/nothing was sent/i)
      expect(data.cost).toBeGreaterThan(0)
      expect([requests, yield* conversations.list({})]).toEqual([[], []])
    })
  )
})

describe("a reply", () => {
  const structured_output_schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] }
  const down = new ProviderError({ provider: "mock", reason: "OutOfQuota", message: "Out of credit" })

  it.scoped.each([
    ["returned an empty reply (finish reason: stop)", " ", {}],
    [
      "used 10 output tokens before reaching its limit. You can raise max_tokens",
      { stopReason: "length" },
      { max_tokens: 10 }
    ],
    ["refused to answer (refusal): No.", { stopReason: "refusal", text: "No." }, {}],
    ["it is not JSON", "Three", { structured_output_schema }],
    ["at #/n: ", '{"n":"3"}', { structured_output_schema }],
    ["it was truncated", { stopReason: "length", text: '{"n' }, { structured_output_schema }],
    ["could not be checked", `"${"a".repeat(60)}!"`, { structured_output_schema: { pattern: "^(a+)+$" } }],
    ["Out of credit", down, {}]
  ] as const)("fails and leaves no trace: %s", ([message, reply, args]) =>
    Effect.gen(function* () {
      let sent = 0
      const { chat, conversations, refusal, requests } = yield* setUp(() => (++sent === 1 ? reply : "Fine"))
      expect(yield* refusal({ session_id: "s", ...args })).toContain(message)
      expect(yield* conversations.list({})).toEqual([])
      expect((yield* chat({ session_id: "s" })).data.answer).toBe("Fine")
      expect(requests[1]?.messages).toHaveLength(1)
    })
  )

  it.scoped("is parsed, marked as truncated, and given its sources", () =>
    Effect.gen(function* () {
      const source = { url: "https://example.com/", title: "Example" }
      const { chat } = yield* setUp([
        '```json\n{"n":3}\n```',
        { text: "First,", stopReason: "length", toolCalls: [{ name: "half" }] },
        { text: "See", citations: [source, source], stopReason: "other" }
      ])
      expect((yield* chat({ structured_output_schema })).data.data).toEqual({ n: 3 })
      expect((yield* chat()).data).toMatchObject({ truncated: true, notices: [expect.stringContaining("truncated")] })
      expect((yield* chat()).text).toContain(
        "---\nSource: Example <https://example.com/>\nNote: The model stopped early"
      )
    })
  )

  it.scoped("is interrupted at the model's time-out, or when the caller cancels", () =>
    Effect.gen(function* () {
      let closed = 0
      const { asked, chat, refusal } = yield* setUp(() =>
        Effect.onInterrupt(Effect.never, () => Effect.sync(() => closed++))
      )
      const slow = yield* Effect.fork(refusal({ session_id: "s" }))
      yield* Effect.zipRight(asked(1), TestClock.adjust("10 minutes"))
      expect(yield* Fiber.join(slow)).toContain("Model 'mock' did not answer within 10m")
      const cancelled = yield* Effect.fork(chat({ session_id: "s" }))
      yield* Effect.zipRight(asked(2), Fiber.interrupt(cancelled))
      expect(closed).toBe(2)
    })
  )
})

describe("signalbox/consult", () => {
  const on = (phase: Interceptor.Phase, act: (context: Interceptor.Context) => Interceptor.Action): Options => ({
    interceptors: [
      {
        name: "rule",
        intercept: (context) =>
          context.message.method === "signalbox/consult" && context.phase === phase ? act(context) : undefined
      }
    ]
  })

  it.scoped("shows the model, question, files and cost, and is held until approved", () =>
    Effect.gen(function* () {
      const { chat, pauses, requests } = yield* setUp(
        undefined,
        on("request", () => Interceptor.Pause({ timeout: "1 day" }))
      )
      const answer = yield* Effect.fork(chat({ max_tokens: 1000 }))
      const pause = yield* eventually(Effect.map(pauses.waiting(), ([first]) => first))
      expect(pause.message.params).toMatchObject({
        model: "mock",
        question: "Why?",
        files: [],
        cost: expect.closeTo(0.01, 3)
      })
      yield* TestClock.adjust("11 minutes")
      expect(requests).toEqual([])
      yield* pauses.decide(pause.id, { _tag: "Resume" }, { by: "test" })
      expect((yield* Fiber.join(answer)).failed).toBe(false)
    })
  )

  it.scoped.each([
    ["between words", `${"a ".repeat(1995)}sk-0123456789abcdef`, `${"a ".repeat(1995)}\n[And 19 more characters]`],
    ["between characters", `漢${"😀".repeat(2000)}`, `漢${"😀".repeat(1999)}\n[And 2 more characters]`]
  ] as const)("cuts a long question %s, while the model gets all of it", ([, instructions, shown]) =>
    Effect.gen(function* () {
      const seen: Array<unknown> = []
      const watch = on("request", ({ message }) => {
        seen.push(message.params.question)
        return Interceptor.Continue
      })
      const { chat, requests } = yield* setUp(undefined, watch)
      yield* chat({ instructions })
      expect(seen).toEqual([shown])
      expect(requests[0]?.messages).toMatchObject([{ parts: [{ text: instructions }] }])
    })
  )

  it.scoped.each([
    ["Too dear", true, () => Interceptor.Block("Too dear")],
    [
      "cannot be edited",
      true,
      ({ message }: Interceptor.Context) => Interceptor.Modify({ params: { ...message.params, model: "x" } })
    ],
    ["This answer is a mock", false, () => Interceptor.Mock(Mcp.textResult("Canned"))]
  ] as const)("sends nothing when intercepted: %s", ([message, failed, act]) =>
    Effect.gen(function* () {
      const { chat, conversations, requests } = yield* setUp(undefined, on("request", act))
      expect(yield* chat()).toMatchObject({ failed, text: expect.stringContaining(message) })
      expect([requests, yield* conversations.list({})]).toEqual([[], []])
    })
  )

  it.scoped("returns the answer as interceptors left it, and stores none that they blocked", () =>
    Effect.gen(function* () {
      const edited = yield* setUp(
        ["secret"],
        on("response", () => Interceptor.Modify({ result: Mcp.textResult("[hidden]") }))
      )
      expect(JSON.stringify(yield* edited.chat())).not.toContain("secret")
      const blocked = yield* setUp(
        ["secret"],
        on("response", () => Interceptor.Block("Leak"))
      )
      expect(yield* blocked.refusal()).toContain("Leak")
      expect(yield* blocked.conversations.list({})).toEqual([])
    })
  )
})

describe("a redact rule", () => {
  const redacting = (pattern: string, phase?: "response") =>
    Rules.compile([{ name: "hide", method: "*", phase, action: "redact", patterns: [pattern] }])

  it.scoped("leaves the digest, by which an approval knows its consultation", () =>
    Effect.gen(function* () {
      const digests: Array<unknown> = []
      const watch: Interceptor.Interceptor = {
        name: "watch",
        intercept: ({ message, phase }) => void (phase === "request" && digests.push(message.params.digest ?? []))
      }
      const { adapter } = MockAdapter.make()
      const { chat } = yield* modelServer([adapter], {
        interceptors: [...(yield* redacting("[0-9a-f]{32}|mock")), watch]
      })
      expect((yield* chat()).failed).toBe(false)
      expect(digests.flat()).toEqual([expect.stringMatching(/^[0-9a-f]{32}$/)])
    })
  )

  it.scoped("on responses does not switch off the retry of a long prompt, and still hides what it matches", () =>
    Effect.gen(function* () {
      const tooLong = new PromptTooLong({ provider: "mock", message: "The limit is 131072 tokens." })
      const replies = ["a ".repeat(9000), tooLong, "Fine"]
      const { adapter, requests } = MockAdapter.make({ replies: () => replies.shift() ?? tooLong })
      const { chat, refusal } = yield* modelServer([adapter], { interceptors: yield* redacting("\\d{6}", "response") })
      yield* Effect.replicateEffect(chat({ session_id: "s" }), 2)
      expect(requests).toHaveLength(3)
      expect(yield* refusal()).toMatch(/^The limit is \D+ tokens/)
    })
  )

  it.scoped("for codes never spoils an id that the caller must give back", () =>
    Effect.gen(function* () {
      const { adapter } = MockAdapter.make({ replies: () => Effect.never })
      const interceptors = yield* redacting("\\d{4}", "response")
      const { call, chat } = yield* modelServer([adapter], { interceptors, jobs: { handleAfter: 0 } })
      for (let n = 0; n < 20; n++) {
        const { job_id } = (yield* chat({ instructions: `Question ${n}` })).data
        expect((yield* call("get_result", { job_id, cancel: true })).text).toContain("cancelled")
      }
    })
  )
})
