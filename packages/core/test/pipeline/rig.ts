/** A pipeline before a few tools, with a record of what ran and of what reached the caller. */

import { it } from "@effect/vitest"
import * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { YieldWrap } from "effect/Utils"
import { Call, type Caller } from "../../src/Call.js"
import * as Input from "../../src/Input.js"
import type * as Interceptor from "../../src/Interceptor.js"
import { InterceptorChain } from "../../src/InterceptorChain.js"
import * as Pipeline from "../../src/internal/pipeline/Pipeline.js"
import { Requestor } from "../../src/internal/pipeline/Requestor.js"
import { routerOf } from "../../src/internal/pipeline/routing.js"
import { type Decision, PauseController } from "../../src/PauseController.js"
import * as Rules from "../../src/Rules.js"
import * as Services from "../../src/Services.js"
import * as TapeRecorder from "../../src/TapeRecorder.js"
import * as Tool from "../../src/Tool.js"
import * as Toolbox from "../../src/Toolbox.js"

export const textOf = (result: Mcp.Result): string =>
  (result.content as ReadonlyArray<{ text: string }>).map(({ text }) => text).join("\n")

/** An interceptor that acts in one phase only. */
export const on = (
  phase: Interceptor.Phase,
  name: string,
  intercept: Interceptor.Interceptor["intercept"]
): Interceptor.Interceptor => ({
  name,
  intercept: (context) => (context.phase === phase ? intercept(context) : undefined)
})

const anything = { type: "object" } as const

const toolsFor = (ran: Array<JsonObject>) => {
  const run = (args: JsonObject) =>
    Effect.sync(() => {
      ran.push(args)
      return JSON.stringify(args)
    })
  const typed = { limit: Schema.optional(Schema.Number), force: Schema.optional(Schema.Boolean) }
  const confirm = Input.form("Sure?", Schema.Struct({ word: Schema.String }))
  const free = <R>(name: string, work: (args: JsonObject) => Effect.Effect<Tool.Reply, unknown, R>): Tool.Tool<R> => ({
    definition: { name, inputSchema: anything, annotations: { readOnlyHint: name === "read" } },
    call: (args) => Effect.map(work(args), (reply) => (typeof reply === "string" ? Mcp.textResult(reply) : reply))
  })
  return [
    free("write", run),
    free("read", run),
    Tool.make({ name: "typed", parameters: Schema.Struct(typed), run }),
    free("answer", (args) => Effect.succeed(args as Mcp.CallToolResult)),
    free("crash", () => Effect.die("hunter2")),
    free("chatty", () => Effect.flatMap(Call, (call) => Effect.as(call.log("info", "hello"), "done"))),
    free("asks", (args) => Effect.flatMap(Input.ask("sure", confirm), (answer) => run({ ...args, answer }))),
    free("nests", ({ name, args }) =>
      Effect.gen(function* () {
        const call = yield* Call
        const request = { method: "tools/call", params: { name, arguments: args ?? { name } } }
        return `${textOf(yield* call.inner(request, { origin: "model" }))} after ${call.pausedMillis()}`
      })
    )
  ]
}

export const accept = (word: string) => ({ action: "accept", content: { word } })

/** For use in a `scenario`. */
export const rig = Effect.fnUntraced(function* (
  chain: ReadonlyArray<Interceptor.Interceptor | Rules.Rule> = [],
  transport: Caller["transport"] = "memory",
  { client = "agent", ask = () => Effect.succeed(accept("asked")) }: { client?: string; ask?: Requestor["ask"] } = {}
) {
  const ran: Array<JsonObject> = []
  const sent: Array<Mcp.Notification> = []
  const interceptors = yield* Effect.forEach(chain, (one) =>
    "action" in one ? Rules.compile([one]) : Effect.succeed([one])
  )
  const registration = yield* (yield* InterceptorChain).register(interceptors.flat())
  const pauses = yield* PauseController
  const toolbox = yield* Toolbox.make({ tools: toolsFor(ran) })
  const pipeline = yield* Pipeline.make({ signsState: true })
  const stopping = yield* Effect.makeLatch(false)
  class Agent extends Requestor {
    override get logLevel() {
      return "debug" as const
    }
    override get wantsProgress() {
      return true
    }
    override ask = ask
    override stopping = () => stopping.await
    protected override write = (notification: Mcp.Notification) => Effect.sync(() => void sent.push(notification))
  }
  const callerOf = (principal: string): Caller => ({
    principal,
    transport,
    session: "session",
    client: { name: client, version: "1" },
    capabilities: { elicitation: {} }
  })
  const request = (method: string, params: JsonObject = {}, principal = "ada") =>
    Effect.suspend(() => {
      const caller = callerOf(principal)
      return pipeline.request({ method, params }, new Agent(caller), routerOf(toolbox, caller))
    })
  const waitingPause = pauses.changes.pipe(
    Stream.mapConcatEffect(() => pauses.waiting()),
    Stream.filter((pause) => !pause.detached),
    Stream.runHead,
    Effect.flatten
  )
  return {
    ...{ ran, sent, pauses, registration, request, waitingPause },
    stop: stopping.open,
    entries: (yield* TapeRecorder.Recorded).entries,
    call: (name: string, args: JsonObject = {}, more: JsonObject = {}, principal?: string) =>
      request("tools/call", { name, arguments: args, ...more }, principal),
    /** Calls as a client with a handshake does, which is asked in the middle of the call. */
    complete: (name: string, args: JsonObject = {}) =>
      pipeline.complete(
        { method: "tools/call", params: { name, arguments: args } },
        new Agent(callerOf("ada")),
        routerOf(toolbox, callerOf("ada"))
      ),
    /** Gives what would have been delivered. */
    notify: Effect.fnUntraced(function* (method: string, params: JsonObject = {}) {
      const delivered: Array<Mcp.Notification> = []
      const from = { caller: callerOf("ada"), direction: "client-to-server" } as const
      yield* pipeline.notification({ method, params }, from, (one) => Effect.sync(() => void delivered.push(one)))
      return delivered
    }),
    /** Runs `work`, and decides the pause that it meets. */
    deciding: <A, E>(decision: Decision, work: Effect.Effect<A, E>) =>
      Effect.zipLeft(
        work,
        Effect.flatMap(waitingPause, ({ id }) => pauses.decide(id, decision, { by: "grace" })),
        { concurrent: true }
      )
  }
})

const services = Layer.merge(Services.layerMemory, TapeRecorder.layerMemory)

type Needs = Layer.Layer.Success<typeof services> | Scope.Scope

/** A test with fresh services, a TestClock and no log. */
export const scenario = (
  name: string,
  body: () => Generator<YieldWrap<Effect.Effect<unknown, unknown, Needs>>, void, never>
) => it.scoped(name, () => Effect.gen(body).pipe(Effect.provide(services), Logger.withMinimumLogLevel(LogLevel.None)))
