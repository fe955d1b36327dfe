import { describe, expect } from "@effect/vitest"
import * as Mcp from "@signalbox/protocol/Mcp"
import { Code } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import * as Interceptor from "../../src/Interceptor.js"
import { InterceptorChain } from "../../src/InterceptorChain.js"
import * as Pipeline from "../../src/internal/pipeline/Pipeline.js"
import { Requestor } from "../../src/internal/pipeline/Requestor.js"
import { Recorded } from "../../src/TapeRecorder.js"
import { on, rig, scenario, textOf } from "./rig.js"

const { Block, Continue, Delay, Mock, Modify } = Interceptor

const setArgs = (args: object) => (context: Interceptor.Context) =>
  Modify({ params: { ...context.message.params, arguments: { ...context.args, ...args } } })

describe("a request", () => {
  scenario("is shown resolved, with who sent it, and so is its response", function* () {
    const seen: Array<Interceptor.Context> = []
    const { call } = yield* rig([{ name: "watch", intercept: (context) => void seen.push(context) }])
    yield* call("typed", { force: "true", limit: "5" })
    const shared = { tool: "typed", args: { force: true, limit: 5 }, readOnly: false, call: seen[0]?.call }
    const sender = { principal: "ada", session: "session", transport: "memory", origin: "client", client: "agent" }
    expect(seen).toMatchObject([
      { ...shared, ...sender, phase: "request", direction: "client-to-server", frame: 1 },
      { ...shared, ...sender, phase: "response", direction: "server-to-client", frame: 2 }
    ])
    expect(seen[1]?.message.result).toEqual(Mcp.textResult('{"limit":5,"force":true}'))
  })

  scenario("runs as modified, and the tape has both forms", function* () {
    const { call, ran, entries } = yield* rig([on("request", "edit", setArgs({ limit: 1 }))])
    yield* call("write", { limit: 9 })
    expect(ran).toEqual([{ limit: 1 }])
    expect(yield* entries).toMatchObject([
      {
        params: { arguments: { limit: 9 } },
        modifiedParams: { arguments: { limit: 1 } },
        decisions: [{ rule: "edit", phase: "request", action: "modify" }]
      }
    ])
  })

  scenario("is validated again after a change", function* () {
    const { call, ran } = yield* rig([on("request", "edit", setArgs({ limit: "many" }))])
    expect(yield* call("typed", { limit: 9 })).toMatchObject({ isError: true })
    expect(ran).toEqual([])
  })

  scenario("meets later interceptors as the tool that it was turned into", function* () {
    const { call, ran } = yield* rig([
      on("request", "swap", () => Modify({ params: { name: "write" } })),
      on("request", "guard", ({ readOnly }) => (readOnly ? Continue : Block("no writes")))
    ])
    expect(textOf(yield* call("read"))).toBe("Blocked by rule 'guard': no writes")
    expect(ran).toEqual([])
  })

  scenario("is blocked as a tool error, or for other methods as a JSON-RPC error", function* () {
    const { call, request, ran, entries } = yield* rig([on("request", "no", () => Block("because"))])
    expect(yield* call("write")).toEqual(Mcp.toolError("Blocked by rule 'no': because"))
    expect(yield* Effect.flip(request("tools/list"))).toMatchObject({ code: Code.Blocked })
    expect(ran).toEqual([])
    expect((yield* entries).map(({ outcome }) => outcome)).toEqual(["blocked", "blocked"])
  })

  scenario("is mocked even for a tool that does not exist, and the tape says so", function* () {
    const { call, ran, entries } = yield* rig([on("request", "fake", () => Mock(Mcp.textResult("fake")))])
    expect([textOf(yield* call("write")), textOf(yield* call("absent"))]).toEqual(["fake", "fake"])
    expect(ran).toEqual([])
    expect((yield* entries).map(({ outcome }) => outcome)).toEqual(["mocked", "mocked"])
  })

  scenario("is delayed past the interceptor's own time limit", function* () {
    const { call, ran } = yield* rig([on("request", "slow", () => Delay("1 minute"))])
    const fiber = yield* Effect.fork(call("write"))
    yield* TestClock.adjust("59 seconds")
    expect(ran).toEqual([])
    yield* TestClock.adjust("1 second")
    expect(textOf(yield* Fiber.join(fiber))).toBe("{}")
  })
})

describe("a response", () => {
  const original = { result: Mcp.textResult("{}") }

  scenario("is replaced, with a notice, and the tape keeps what the tool said", function* () {
    const edit = Modify({ result: Mcp.textResult("new"), notice: "Edited." })
    const { call, entries } = yield* rig([on("response", "edit", () => edit)])
    const result = yield* call("write")
    expect(textOf(result)).toBe("new\nEdited.")
    expect(yield* entries).toMatchObject([{ result, originalAnswer: original, outcome: "ok" }])
  })

  scenario("is blocked, and the agent learns that the call ran", function* () {
    const { call, ran, entries } = yield* rig([on("response", "hide", () => Block("private"))])
    expect(textOf(yield* call("write"))).toMatch(/^Blocked by rule 'hide': private\nThe call itself ran/)
    expect(ran).toHaveLength(1)
    expect(yield* entries).toMatchObject([{ originalAnswer: original, outcome: "blocked" }])
  })

  scenario("that is an error can be mocked, and a result can become an error", function* () {
    const error = { code: 7, message: "injected" }
    const swap = on("response", "swap", ({ message }) => (message.error ? Mock({ fine: true }) : Modify({ error })))
    const { call } = yield* rig([swap])
    expect(yield* call("absent")).toEqual({ fine: true })
    expect(yield* Effect.flip(call("write"))).toMatchObject(error)
  })

  scenario("to a crashed handler does not quote the crash", function* () {
    const error = yield* Effect.flip((yield* rig()).call("crash"))
    expect(error.code).toBe(Code.InternalError)
    expect(error.message).not.toContain("hunter2")
  })
})

describe("a notification", () => {
  const method = "notifications/custom"
  const cases: ReadonlyArray<readonly [Interceptor.Action, ReadonlyArray<object>, string]> = [
    [Continue, [{ method, params: { n: 1 } }], "ok"],
    [Modify({ params: { n: 2 } }), [{ method, params: { n: 2 } }], "ok"],
    [Block("quiet"), [], "blocked"],
    [Mock({}), [], "mocked"]
  ]
  for (const [action, delivered, outcome] of cases) {
    scenario(`takes ${action._tag}`, function* () {
      const { notify, entries } = yield* rig([on("notification", "it", () => action)])
      expect(yield* notify(method, { n: 1 })).toEqual(delivered)
      expect(yield* entries).toMatchObject([{ kind: "notification", outcome, result: undefined }])
    })
  }

  scenario("from a running call meets the chain as part of that call", function* () {
    const shout = on("notification", "shout", ({ message }) => Modify({ params: { ...message.params, data: "HELLO" } }))
    const { call, sent, entries } = yield* rig([shout])
    yield* call("chatty")
    expect(sent).toMatchObject([{ method: "notifications/message", params: { data: "HELLO" } }])
    const [log, whole] = yield* entries
    expect(log).toMatchObject({ parent: whole?.id, direction: "server-to-client" })
  })
})

describe("the chain", () => {
  const append = (name: string, order?: number): Interceptor.Interceptor => ({
    ...on("request", name, (context) => setArgs({ trail: `${context.args.trail ?? ""}${name}` })(context)),
    order
  })

  scenario("runs by order, then as registered, each seeing the changes before it", function* () {
    const { call, ran } = yield* rig([append("c", 1), append("a"), append("b"), append("0", -1)])
    yield* call("write")
    expect(ran).toEqual([{ trail: "0abc" }])
  })

  scenario("takes actions from Effects and Promises", function* () {
    const { call, ran } = yield* rig([
      on("request", "effect", (context) => Effect.succeed(setArgs({ a: 1 })(context))),
      on("request", "nothing", async () => undefined),
      on("request", "promise", async (context) => setArgs({ b: 2 })(context))
    ])
    yield* call("write")
    expect(ran).toEqual([{ a: 1, b: 2 }])
  })

  scenario("changes while running, and a call keeps the chain that it began with", function* () {
    const { call, ran, registration } = yield* rig([on("request", "slow", () => Delay(1000)), append("old")])
    const early = yield* Effect.fork(call("write"))
    yield* TestClock.adjust(1)
    yield* registration.replace([append("new")])
    yield* Effect.scoped(Effect.andThen((yield* InterceptorChain).register([append("+")]), call("write")))
    yield* call("write")
    yield* Effect.andThen(TestClock.adjust(1000), Fiber.join(early))
    expect(ran).toEqual([{ trail: "new+" }, { trail: "new" }, { trail: "old" }])
  })
})

describe("an interceptor that breaks refuses the message", () => {
  const throwing = () => {
    throw new Error("hunter2")
  }
  const crashed = "it crashed. The server's log has the details."
  const invalid = "it returned something that is not a valid action."
  const cases: ReadonlyArray<readonly [string, () => unknown, string]> = [
    ["throws", throwing, crashed],
    ["rejects", async () => throwing(), crashed],
    ["interrupts itself", () => Effect.interrupt, crashed],
    ["fails", () => Effect.fail(new Error("no policy")), "no policy"],
    ["returns false", () => false, invalid],
    ["returns null", () => null, invalid],
    ["mocks with nothing", () => ({ _tag: "Mock" }), invalid],
    ["pauses for no length of time", () => ({ _tag: "Pause", timeout: "soon" }), invalid],
    ["edits the result of a request", () => Modify({ result: {} }), "it changed a member that a request lacks."],
    ["never answers", () => new Promise(() => {}), "it took over 5s."],
    ["cannot be interrupted", () => Effect.uninterruptible(Effect.sleep("1 hour")), "it took over 5s."]
  ]
  for (const [what, intercept, reason] of cases) {
    scenario(what, function* () {
      const { call, ran, entries } = yield* rig([on("request", "bad", intercept as () => undefined)])
      const fiber = yield* Effect.fork(call("write"))
      yield* TestClock.adjust("5 seconds")
      expect(yield* Fiber.join(fiber)).toEqual(Mcp.toolError(`Refused because rule 'bad' failed: ${reason}`))
      expect(ran).toEqual([])
      expect(yield* entries).toMatchObject([{ outcome: "blocked", decisions: [{ action: "fail", reason }] }])
    })
  }

  scenario("also a response or a notification, and no trace of the answer is kept", function* () {
    const { call, notify, entries } = yield* rig([on("response", "a", throwing), on("notification", "b", throwing)])
    expect(yield* call("write")).toMatchObject({ isError: true })
    expect((yield* entries)[0]?.originalAnswer).toBeUndefined()
    expect(yield* notify("notifications/custom")).toEqual([])
  })

  scenario("after its own time limit, if it has one", function* () {
    const patient = on("request", "patient", () => Effect.as(Effect.sleep("9 seconds"), Continue))
    const { call } = yield* rig([{ ...patient, timeout: "10 seconds" }])
    const fiber = yield* Effect.fork(call("write"))
    yield* TestClock.adjust("9 seconds")
    expect(textOf(yield* Fiber.join(fiber))).toBe("{}")
  })
})

describe("an inner call", () => {
  scenario("meets the chain with its origin and its parent", function* () {
    const noModels = on("request", "models", ({ origin }) => (origin === "model" ? Block("not you") : Continue))
    const { call, ran, entries } = yield* rig([noModels])
    expect(textOf(yield* call("nests", { name: "write" }))).toBe("Blocked by rule 'models': not you after 0")
    expect(ran).toEqual([])
    const [inner, outer] = yield* entries
    expect(inner).toMatchObject({ parent: outer?.id, origin: "model", tool: "write" })
  })

  scenario("nests eight deep at most", function* () {
    const { call, entries } = yield* rig()
    expect((yield* Effect.flip(call("nests", { name: "nests" }))).message).toContain("8 deep")
    expect(yield* entries).toHaveLength(9)
  })
})

scenario("a call whose routing crashes is recorded as an error, without the defect's words", function* () {
  const pipeline = yield* Pipeline.make({ signsState: false })
  const requestor = new Requestor({ principal: "ada", transport: "memory", capabilities: {} })
  yield* Effect.exit(pipeline.request({ method: "tools/list", params: {} }, requestor, () => Effect.die("hunter2")))
  expect(yield* (yield* Recorded).entries).toMatchObject([
    { outcome: "error", error: { code: -32603, message: "Internal error. The server's log has the details." } }
  ])
})
