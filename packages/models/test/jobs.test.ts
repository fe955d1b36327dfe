import { describe, expect, it } from "@effect/vitest"
import * as Interceptor from "@signalbox/core/Interceptor"
import { StoreError } from "@signalbox/core/StoreError"
import type { Tool } from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as TestClock from "effect/TestClock"
import type { Adapter } from "../src/Adapter.js"
import { estimate } from "../src/internal/context/tokens.js"
import { paged } from "../src/internal/jobs/report.js"
import { Jobs } from "../src/Jobs.js"
import * as Usage from "../src/Usage.js"
import { eventually, modelServer, newStore, type Options } from "./modelServer.js"

const tasks = { extensions: { "io.modelcontextprotocol/tasks": {} } }
const atOnce = { jobs: { handleAfter: 0 } }
const until = (condition: () => boolean) => eventually(Effect.sync(condition))

/** A model that answers once `release` has run. */
const slow = (text = "At last") => {
  const gate = Effect.unsafeMakeLatch(false)
  const state = { closed: 0 }
  const reply = Effect.onInterrupt(Effect.as(gate.await, text), () => Effect.sync(() => state.closed++))
  const mock = MockAdapter.make({ replies: () => reply })
  return { ...mock, state, release: gate.open, asked: (count = 1) => until(() => mock.requests.length >= count) }
}

const open = Effect.fnUntraced(function* (adapters: ReadonlyArray<Adapter>, options: Options = atOnce) {
  const scope = yield* Scope.fork(yield* Effect.scope, { _tag: "Sequential" })
  const made = yield* Scope.extend(modelServer(adapters, options), scope)
  const result = (job_id: unknown, more: JsonObject = {}) => made.call("get_result", { job_id, ...more })
  const ended = (id: unknown) => eventually(Effect.map(result(id), (got) => got.data.status !== "running" && got))
  return { ...made, result, ended, stop: Scope.close(scope, Exit.void) }
})

describe("a long call", () => {
  it.scoped("returns a handle after 50 seconds, and get_result waits for the answer", () =>
    Effect.gen(function* () {
      const model = slow()
      const { call, chat, progress, result } = yield* open([model.adapter], { jobs: {} })
      const first = yield* Effect.fork(chat())
      yield* Effect.zipRight(model.asked(), TestClock.adjust("49 seconds"))
      expect(first.unsafePoll()).toBeNull()
      yield* TestClock.adjust("1 second")
      const { data, failed, text } = yield* Fiber.join(first)
      expect(failed).toBe(false)
      expect(text).toContain(
        `after 50 s (Asking mock). The job goes on. Call get_result with {"job_id":"${data.job_id}"}`
      )
      expect((yield* result(data.job_id, { wait: false })).data.status).toBe("running")
      expect((yield* call("get_result", { job_id: data.job_id }, "other")).text).toContain("There is no job")

      // Cancelling a wait leaves the job alone.
      const told = progress.length
      const abandoned = yield* Effect.fork(result(data.job_id))
      yield* Effect.zipRight(
        until(() => progress.length > told),
        Fiber.interrupt(abandoned)
      )
      const waiting = yield* Effect.fork(result(data.job_id))
      yield* model.release
      expect((yield* Fiber.join(waiting)).data).toMatchObject({ answer: "At last", cost: 0.0002 })
      expect((yield* result(data.job_id, { cancel: true })).data.answer).toBe("At last")
      expect(model.state.closed).toBe(0)
    })
  )

  it.scoped("is joined by the same call, until somebody has had its answer", () =>
    Effect.gen(function* () {
      const model = slow()
      const { call, chat, jobs, spent } = yield* open([model.adapter])
      const id = String((yield* chat()).data.job_id)
      expect((yield* call("chat_with_mock", { instructions: "Why?" })).data.job_id).toBe(id)
      yield* model.release
      yield* eventually(Effect.map(jobs.get(id), (job) => job?.status === "done"))
      expect((yield* chat()).text).toMatch(/^At last.*answer to the same call.*not billed again/s)
      expect(yield* spent).toMatchObject([{ requests: 1, cost: 0.0002, reserved: 0 }])
      yield* chat()
      yield* model.asked(2)
    })
  )

  it.scoped("is never joined by another principal", () =>
    Effect.gen(function* () {
      const { call } = yield* open([slow().adapter])
      const [one, two] = yield* Effect.forEach(["one", "two"], (who) => call("chat", { instructions: "Why?" }, who))
      expect(one?.data.job_id).not.toBe(two?.data.job_id)
    })
  )

  it.scoped("stops when the last call that waits for it is cancelled", () =>
    Effect.gen(function* () {
      const model = slow()
      const { chat, progress, spent } = yield* open([model.adapter], {})
      const first = yield* Effect.fork(chat())
      yield* model.asked()
      const second = yield* Effect.fork(chat())
      yield* until(() => progress.includes("Starting"))
      yield* Fiber.interrupt(first)
      expect(model.state.closed).toBe(0)
      yield* Fiber.interrupt(second)
      expect(model.state.closed).toBe(1)
      expect(yield* spent).toMatchObject([{ requests: 1, outputTokens: 0, reserved: 0 }])
    })
  )

  it.scoped("is cancelled through any process", () =>
    Effect.gen(function* () {
      const [model, store] = [slow(), yield* newStore]
      const [here, there] = [yield* open([model.adapter], { ...atOnce, store }), yield* open([], { store })]
      const { job_id } = (yield* here.chat()).data
      yield* model.asked()
      expect((yield* there.result(job_id, { cancel: true })).data.status).toBe("cancelled")
      yield* until(() => model.state.closed === 1)
      expect(yield* here.result(job_id)).toMatchObject({ failed: true, text: `Job ${job_id} was cancelled.` })
    })
  )

  it.scoped("says that it waits for approval, runs once approved, and never runs once cancelled", () =>
    Effect.gen(function* () {
      const { adapter, requests } = MockAdapter.make()
      const hold: Interceptor.Interceptor = {
        name: "hold",
        intercept: ({ message, phase }) =>
          message.method === "signalbox/consult" && phase === "request" ? Interceptor.Pause({}) : undefined
      }
      const { chat, ended, pauses, result, spent } = yield* open([adapter], { ...atOnce, interceptors: [hold] })
      const waiting = (count: number) => eventually(Effect.map(pauses.waiting(), (all) => all.length === count && all))
      const kept = (yield* chat()).data.job_id
      yield* waiting(1)
      const dropped = (yield* chat({ instructions: "How?" })).data.job_id
      yield* Effect.zipRight(waiting(2), TestClock.adjust("1 second"))
      expect((yield* result(kept)).text).toContain("Waiting for a person to approve it")
      expect(yield* spent).toEqual([])
      yield* result(dropped, { cancel: true })
      for (const { id } of yield* waiting(1)) yield* pauses.decide(id, { _tag: "Resume" }, { by: "test" })
      expect((yield* ended(kept)).data.answer).toBe("You asked: Why?")
      expect(requests).toHaveLength(1)
    })
  )

  it.scoped("is refused past maxRunning, and forgotten after keep", () =>
    Effect.gen(function* () {
      const model = slow()
      const { chat, ended, refusal, result } = yield* open([model.adapter], {
        jobs: { handleAfter: 0, maxRunning: 1, keep: "1 hour" }
      })
      const { job_id } = (yield* chat()).data
      expect(yield* refusal({ instructions: "How?" })).toContain("raise models.jobs.maxRunning")
      expect((yield* chat()).data.job_id).toBe(job_id)
      yield* Effect.zipRight(model.release, ended(job_id))
      yield* TestClock.adjust("1 hour")
      expect((yield* result(job_id)).text).toContain("There is no job")
    })
  )

  it.scoped("reports a crash without its details", () =>
    Effect.gen(function* () {
      const { adapter } = MockAdapter.make({ replies: () => Effect.dieMessage("secret") })
      expect(yield* (yield* open([adapter], {})).refusal()).toBe("Internal error. The server's log has the details.")
    })
  )

  it.scoped("keeps an answer that the store cannot take, and stores it later", () =>
    Effect.gen(function* () {
      const [model, sound] = [slow(), yield* newStore]
      const real = Context.get(sound, Jobs)
      let isAway = false
      const put: typeof real.put = (job) => (isAway ? new StoreError({ message: "Away" }) : real.put(job))
      const { chat, ended } = yield* open([model.adapter], {
        ...atOnce,
        store: Context.add(sound, Jobs, { ...real, put })
      })
      const id = String((yield* chat()).data.job_id)
      isAway = true
      expect((yield* Effect.zipRight(model.release, ended(id))).data.answer).toBe("At last")
      isAway = false
      yield* TestClock.adjust("5 seconds")
      expect((yield* real.get(id))?.report?.pages).toEqual(["At last"])
    })
  )
})

describe("a long answer", () => {
  it.scoped("comes in pages that join up exactly", () =>
    Effect.gen(function* () {
      const whole = "A line of the answer.\n".repeat(14_000)
      const { chat, result } = yield* open([MockAdapter.make({ replies: [whole] }).adapter], {})
      const { data, text } = yield* chat()
      expect(text).toContain(`Page 1 of ${data.pages}. The answer goes on: call get_result with`)
      const pages = yield* Effect.forEach(Array.from({ length: Number(data.pages) }), (_, n) =>
        Effect.map(result(data.job_id, { page: n + 1 }), (page) => String(page.data.answer))
      )
      expect(pages.join("")).toBe(whole)
      expect(pages.every((page) => page.endsWith("\n") && estimate(page) <= 10_000)).toBe(true)
      expect((yield* result(data.job_id, { page: 99 })).text).toContain("There is no page 99")
    })
  )

  it.each([1, 7, 100])("is never cut within a character, at %i tokens a page", (tokens) => {
    const answer = "a😀漢".repeat(200)
    const { pages, fields } = paged({ answer, footer: [], fields: { data: answer }, failed: false }, tokens)
    expect(pages.join("")).toBe(answer)
    expect(pages.some((page) => /\p{Cs}/u.test(page))).toBe(false)
    expect(fields).toEqual({})
  })
})

/** A provider whose runs go on without anybody connected. */
const remote = (provider = "remote") => {
  const gate = Effect.unsafeMakeLatch(false)
  const log: Array<string> = []
  const adapter: Adapter = {
    ...MockAdapter.make({ provider }).adapter,
    cancel: (run) => Effect.sync(() => void log.push(`cancel ${run}`)),
    generate: (_prompt, _params, { background }) =>
      Effect.gen(function* () {
        if (background?.resume === undefined) yield* background?.started("run-1") ?? Effect.void
        log.push(background?.resume === undefined ? "start" : `resume ${background.resume}`)
        yield* Effect.onInterrupt(gate.await, () =>
          Effect.sync(() => log.push(background?.leaving?.() ? "leave" : "stop"))
        )
        return { text: "Resumed", stopReason: "stop", usage: { ...Usage.zero, outputTokens: 1000 } } as const
      })
  }
  return { adapter, log, release: gate.open, started: until(() => log.length > 0) }
}

describe("after a restart", () => {
  it.scoped("a job is lost, and the same call starts anew", () =>
    Effect.gen(function* () {
      const [model, store] = [slow(), yield* newStore]
      const before = yield* open([model.adapter], { ...atOnce, store })
      const { job_id } = (yield* before.chat()).data
      yield* Effect.zipRight(model.asked(), before.stop)
      const after = yield* open([model.adapter], { ...atOnce, store, capabilities: tasks })
      expect((yield* after.result(job_id)).text).toContain(
        "was lost, because the Signalbox process that ran it stopped"
      )
      expect(yield* after.request("tasks/get", { taskId: job_id })).toMatchObject({
        status: "failed",
        error: { code: -32603 }
      })
      yield* Effect.zipRight(after.chat(), model.asked(2))
    })
  )

  it.scoped("a background run is resumed, though shutdown interrupted its first call", () =>
    Effect.gen(function* () {
      const [model, store, stopping] = [remote(), yield* newStore, yield* Effect.makeLatch(true)]
      const before = yield* open([model.adapter], { store, stopping })
      const call = yield* Effect.fork(before.chat({ session_id: "s" }))
      yield* Effect.all([model.started, Fiber.interrupt(call), before.stop])
      expect(yield* before.spent).toMatchObject([{ requests: 0, reserved: expect.closeTo(0.16, 2) }])

      // The budget has been cut since, but this request is already sent.
      const after = yield* open([model.adapter], { store, budget: { daily: 0 } })
      yield* model.release
      expect((yield* after.chat({ session_id: "s" })).text).toMatch(/^Resumed.*Signalbox restarted meanwhile/s)
      expect(model.log).toEqual(["start", "leave", "resume run-1"])
      expect(yield* after.spent).toMatchObject([{ requests: 1, cost: 0.01, reserved: 0 }])
      expect(yield* after.conversations.list({})).toMatchObject([{ id: "s", title: "Why?", turns: 1 }])
    })
  )

  describe("the tool calls of a resumed run", () => {
    const resumed = Effect.fnUntraced(function* (options: Options) {
      const [model, store] = [remote(), yield* newStore]
      const state = { ran: 0 }
      const write: Tool = {
        definition: { name: "write", inputSchema: { type: "object" } },
        call: () => Effect.sync(() => Mcp.textResult(`Write ${++state.ran}`))
      }
      const before = yield* open([model.adapter], { ...atOnce, store, others: [write] })
      const { job_id } = (yield* before.chat({ tools: ["write"] })).data
      yield* Effect.zipRight(model.started, before.stop)
      const calling = { toolCalls: [{ name: "write" }] }
      const { adapter, requests } = MockAdapter.make({ provider: "remote", replies: [calling, calling, "Done"] })
      const after = yield* open([adapter], { store, others: [write], ...options })
      return { ...(yield* after.result(job_id)), requests, state }
    })

    it.scoped("are not blindly repeated", () =>
      Effect.map(resumed({}), ({ data, requests, state }) => {
        expect([data.answer, state.ran]).toEqual(["Done", 1])
        expect(JSON.stringify(requests[2]?.messages)).toMatch(/may or may not have run.*Write 1/)
      })
    )

    it.scoped("lead to another request only within the budget", () =>
      Effect.map(resumed({ budget: { daily: 0 } }), ({ requests, text }) => {
        expect(text).toContain("so it cannot be sent")
        expect(requests).toHaveLength(1)
      })
    )
  })

  it.scoped("a background run waits for a process that has its provider, and can be cancelled", () =>
    Effect.gen(function* () {
      const [model, store] = [remote(), yield* newStore]
      const before = yield* open([model.adapter], { ...atOnce, store })
      const { job_id } = (yield* before.chat()).data
      yield* Effect.zipRight(model.started, before.stop)
      expect((yield* (yield* open([], { store })).result(job_id)).text).toContain("this process cannot resume it")
      const after = yield* open([model.adapter], { store })
      yield* after.result(job_id, { cancel: true })
      expect(model.log).toEqual(["start", "leave", "cancel run-1"])
      expect(yield* after.spent).toMatchObject([{ requests: 1, reserved: 0 }])
    })
  )

  it.scoped("a panel keeps its answers, resumes its background run and sends nothing twice", () =>
    Effect.gen(function* () {
      const [background, doomed, quick, store] = [
        remote(),
        slow(),
        MockAdapter.make({ provider: "quick" }),
        yield* newStore
      ]
      const adapters = [background.adapter, doomed.adapter, quick.adapter]
      const before = yield* open(adapters, { ...atOnce, store })
      const args = { instructions: "Why?", models: ["remote", "mock", "quick"], combine_with: "quick" }
      const id = String((yield* before.call("consult_panel", args)).data.job_id)
      yield* eventually(Effect.map(before.jobs.saved(id), (saved) => /(?=.*You asked)(?=.*run-1)/.test(saved ?? "")))
      yield* Effect.all([doomed.asked(), before.stop, background.release])
      const { data } = yield* (yield* open(adapters, { store })).result(id)
      expect(data).toMatchObject({
        failed: ["mock"],
        members: [{ cost: 0.01 }, { error: expect.stringContaining("was lost") }, { cost: 0.0002 }],
        combined: { model: "quick" }
      })
      expect([doomed.requests.length, quick.requests.length]).toEqual([1, 2])
    })
  )

  it.scoped("a panel is not combined by another provider's model of the same name", () =>
    Effect.gen(function* () {
      const [background, quick, store] = [remote(), MockAdapter.make({ provider: "quick" }), yield* newStore]
      const judgeAt = (provider: string) => MockAdapter.make({ provider, models: [MockAdapter.model("judge")] })
      const stranger = judgeAt("stranger")
      const members = [background.adapter, quick.adapter]
      const before = yield* open([...members, judgeAt("chosen").adapter], { ...atOnce, store })
      const args = { instructions: "Why?", models: ["remote", "quick"], combine_with: "judge" }
      const id = String((yield* before.call("consult_panel", args)).data.job_id)
      yield* eventually(Effect.map(before.jobs.saved(id), (saved) => /(?=.*You asked)(?=.*run-1)/.test(saved ?? "")))
      yield* Effect.all([before.stop, background.release])
      const { text } = yield* (yield* open([...members, stranger.adapter], { store })).result(id)
      expect(text).toContain("'judge' is one of 'chosen'")
      expect(stranger.requests).toEqual([])
      const { data } = yield* (yield* open([...members, judgeAt("chosen").adapter], { store })).result(id)
      expect(data).toMatchObject({ failed: [], combined: { model: "judge" } })
    })
  )
})

describe("tasks", () => {
  const started = Effect.gen(function* () {
    const [model, store] = [slow(), yield* newStore]
    const made = yield* open([model.adapter], { ...atOnce, store, capabilities: tasks })
    const task = yield* made.request("tools/call", { name: "chat", arguments: { instructions: "Why?" } })
    return { ...made, model, store, task, taskId: task.taskId }
  })

  it.scoped("stand in for handles, and their listeners are told when they end", () =>
    Effect.gen(function* () {
      const { handler, model, request, task, taskId } = yield* started
      expect(task).toMatchObject({ resultType: "task", status: "working", createdAt: "1970-01-01T00:00:00.000Z" })
      expect((yield* request("server/discover")).capabilities).toMatchObject(tasks)
      expect(yield* request("tasks/update", { taskId, inputResponses: { stray: {} } })).toEqual({})
      const heard: Array<JsonObject> = []
      const filter: JsonObject = { taskIds: [taskId, "db:1"] }
      for (const principal of ["other", "local"]) {
        yield* handler.listen(filter, { principal, transport: "memory", capabilities: tasks }, ({ params }) =>
          Effect.sync(() => void heard.push({ principal, ...params }))
        )
      }
      yield* Effect.zipRight(
        model.release,
        until(() => heard.length > 0)
      )
      const done = yield* request("tasks/get", { taskId })
      expect(done).toMatchObject({ status: "completed", result: { structuredContent: { answer: "At last" } } })
      expect(heard).toEqual([{ principal: "local", ...done }])
    })
  )

  it.scoped("are cancelled by their principal alone, and others' ids are left alone", () =>
    Effect.gen(function* () {
      const { model, request, store, taskId } = yield* started
      const code = (asking: ReturnType<typeof request>) => Effect.map(Effect.flip(asking), (error) => error.code)
      expect(yield* code(request("tasks/cancel", { taskId }, "other"))).toBe(-32602)
      expect(yield* code(request("tasks/get", { taskId: "db:1" }))).toBe(-32601)
      expect(yield* code((yield* open([], { store })).request("tasks/get", { taskId }))).toBe(-32021)
      yield* Effect.zipRight(model.asked(), request("tasks/cancel", { taskId }))
      expect(model.state.closed).toBe(1)
      expect((yield* request("tasks/get", { taskId })).status).toBe("cancelled")
    })
  )
})
