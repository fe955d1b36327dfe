import { expect, it } from "@effect/vitest"
import { Client } from "@signalbox/core/Client"
import { EventTracker } from "@signalbox/core/EventTracker"
import * as Interceptor from "@signalbox/core/Interceptor"
import { SessionManager } from "@signalbox/core/SessionManager"
import { StoreError } from "@signalbox/core/StoreError"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import * as InMemory from "../src/InMemory.js"
import * as Mock from "../src/Mock.js"

const toolbox = Toolbox.layer({ tools: [Tool.make({ name: "hi", run: () => Effect.succeed("Hi") })] })

const callOn = (services: ReturnType<typeof Mock.services>, options?: InMemory.Options) =>
  Effect.flatMap(Client, (client) => client.callTool("hi")).pipe(
    Effect.provide(Layer.provide(InMemory.layer(options), [toolbox, services]))
  )

it.effect("shows the sessions, messages and entries of a call, each once", () =>
  Effect.gen(function* () {
    const [sessions, chain, tape] = [Mock.sessionManager(), Mock.interceptorChain(), Mock.tapeRecorder()]
    yield* callOn(Mock.services(sessions, chain, tape), { client: { revision: "2025-06-18" }, principal: "ann" })
    expect(sessions.seen).toMatchObject([{ principal: "ann", revision: "2025-06-18", transport: "memory" }])
    expect(chain.seen.filter(({ tool }) => tool === "hi").map(({ phase }) => phase)).toEqual(["request", "response"])
    expect(tape.seen.filter(({ tool }) => tool === "hi")).toMatchObject([{ outcome: "ok" }])
  })
)

it.effect("approves a pause by default, or decides it as it is told", () =>
  Effect.gen(function* () {
    const chain = Mock.interceptorChain([
      { name: "ask", intercept: ({ tool }) => (tool ? Interceptor.Pause() : undefined) }
    ])
    expect((yield* callOn(Mock.services(chain, Mock.pauseController()))).isError).toBeUndefined()
    expect(
      (yield* callOn(
        Mock.services(
          chain,
          Mock.pauseController(() => ({ _tag: "Reject" }))
        )
      )).isError
    ).toBe(true)
  })
)

it.effect("replaces the methods that it is given, and keeps the rest", () => {
  const failure = new StoreError({ message: "The disk is full" })
  const events = Mock.eventTracker({ drop: () => failure })
  return Effect.gen(function* () {
    const [sessions, tracker] = [yield* SessionManager, yield* EventTracker]
    const event = { session: "s", stream: "a", seq: 0, data: "x", last: true }
    yield* tracker.append(event)
    expect(events.seen).toEqual([event])
    expect([...(yield* Stream.runCollect(tracker.follow({ ...event, seq: -1 })))]).toEqual([event])
    expect(yield* Effect.flip(tracker.drop(["s"]))).toBe(failure)
    expect(yield* Effect.flip(sessions.get("s"))).toBe(failure)
    expect(yield* sessions.list()).toEqual([])
  }).pipe(Effect.provide(Mock.services(events, Mock.sessionManager({ get: () => failure }))))
})
