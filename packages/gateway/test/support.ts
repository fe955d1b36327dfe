/** Scripted upstreams, and callers that reach the gateway through the real pipeline. */
import { Call, type Caller } from "@signalbox/core/Call"
import { ClientError } from "@signalbox/core/ClientError"
import type { ClientTransport, Receiver } from "@signalbox/core/ClientTransport"
import type { Route } from "@signalbox/core/Handler"
import * as Pipeline from "@signalbox/core/internal/pipeline/Pipeline"
import { Requestor } from "@signalbox/core/internal/pipeline/Requestor"
import { routerOf } from "@signalbox/core/internal/pipeline/routing"
import * as Services from "@signalbox/core/Services"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import type { DurationInput } from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as Gateway from "../src/Gateway.js"

export interface Message {
  readonly id?: string | number
  readonly method?: string
  readonly params?: JsonObject
  readonly result?: JsonObject
  readonly error?: JsonObject
}

/** One run of a scripted server. It answers its opening and its lists, and leaves the rest to the test. */
export class Run {
  readonly received: Array<Message> = []
  isOpen = true
  constructor(readonly receiver: Receiver) {}

  say(message: object): void {
    this.receiver.message(JSON.stringify({ jsonrpc: "2.0", ...message }))
  }
  all(method: string): Array<Message> {
    return this.received.filter((message) => message.method === method)
  }
  /** Answers the latest request of this method. */
  answer(method: string, result: JsonObject): void {
    this.say({ id: this.all(method).at(-1)?.id, result })
  }
}

export class Scripted implements ClientTransport {
  readonly label = "scripted"
  readonly runs: Array<Run> = []
  attempts = 0
  state: "up" | "down" | "mute" = "up"
  capabilities: JsonObject = { tools: {}, resources: {} }
  instructions: string | undefined
  lists: JsonObject = {
    tools: [{ name: "work", inputSchema: { type: "object" } }],
    resources: [],
    resourceTemplates: []
  }

  constructor(readonly era: "handshake" | "modern" = "handshake") {}

  get last(): Run {
    return this.runs.at(-1) as Run
  }

  open: ClientTransport["open"] = (receiver) =>
    Effect.suspend(() => {
      this.attempts++
      if (this.state === "down") return new ClientError({ reason: "Unreachable", message: "Nobody there" })
      const run = new Run(receiver)
      this.runs.push(run)
      const send = ({ text }: { readonly text: string }) => this.receive(run, JSON.parse(text))
      const close = Effect.sync(() => {
        run.isOpen = false
      })
      return Effect.as(
        Effect.addFinalizer(() => close),
        { transport: "memory" as const, send }
      )
    })

  private receive(run: Run, message: Message): void {
    const { id, method = "" } = message
    const { capabilities, instructions } = this
    run.received.push(message)
    if (this.state === "mute") return
    if (method.endsWith("/list")) run.say({ id, result: this.lists })
    if (method === "ping") run.say({ id, result: {} })
    if (method === "initialize") run.say({ id, result: { protocolVersion: "2025-11-25", capabilities, instructions } })
    if (method !== "server/discover") return
    if (this.era === "modern") run.say({ id, result: { supportedVersions: ["2026-07-28"], capabilities } })
    else run.say({ id, error: { code: -32601, message: "Method not found" } })
  }
}

export const caller = (more: Partial<Caller> = {}): Caller => ({
  principal: "local",
  transport: "http",
  capabilities: {},
  ...more
})

/** Lets every fiber that can run do so. */
export const settled: Effect.Effect<void> = Effect.repeatN(
  Effect.promise(() => new Promise<void>(setImmediate)),
  10
)

/** Lets time go by, and all that it wakes run. */
export const pass = (time: DurationInput): Effect.Effect<unknown> =>
  Effect.all([settled, TestClock.adjust(time), settled])

export const setUp = Effect.fnUntraced(function* (options: Gateway.Options) {
  const services = yield* Layer.build(Services.layerMemory)
  const pipeline = yield* Effect.provide(Pipeline.make({ signsState: false }), services)
  const gateway = yield* Gateway.make(options)
  const request = (method: string, params: JsonObject = {}, who = caller(), requestor = new Requestor(who)) =>
    pipeline.request({ method, params }, requestor, routerOf(gateway, who))
  return {
    gateway,
    request,
    /** Calls a tool as a consulted model does. */
    inner: (params: JsonObject, who: Caller, method = "tools/call") =>
      pipeline.request({ method: "outer", params: {} }, new Requestor(who), (request) =>
        request.method === "outer"
          ? Effect.succeed({
              request,
              run: Effect.flatMap(Call, (call) => call.inner({ method, params }))
            })
          : routerOf(gateway, who)(request)
      ),
    /** Runs a route that was found earlier, as after a pause. */
    follow: (route: Route) => pipeline.request(route.request, new Requestor(caller()), () => Effect.succeed(route)),
    /** Starts a request, and lets it get as far as it can. */
    begin: (...args: Parameters<typeof request>) => Effect.zipLeft(Effect.fork(request(...args)), settled),
    names: Effect.map(
      Effect.suspend(() => request("tools/list")),
      ({ tools }) => (tools as Array<Mcp.Tool>).map(({ name }) => name)
    ),
    listen: (filter: JsonObject, who = caller()) => {
      const heard: Array<Mcp.Notification> = []
      return Effect.as(
        gateway.listen(filter, who, (change) => Effect.sync(() => void heard.push(change))),
        heard
      )
    }
  }
})
