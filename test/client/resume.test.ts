import { afterAll, expect, it } from "@effect/vitest"
import { Effect, Layer, Schema, Stream } from "effect"
import { Client, EventTracker, InterceptorChain, PauseController, SessionManager } from "signalbox/core"
import { NodeClient } from "signalbox/node"
import { SqlEventTracker, Sqlite } from "signalbox/store"
import { example, listen, sandbox } from "../support/index.js"

const box = sandbox()
afterAll(box.close)
const { url } = await listen(box, example("conformance-server", "0"))

/** Calls a tool that closes its stream before it answers, on no more services than a Client needs. */
const reconnect = Effect.flatMap(Client.make(NodeClient.http({ url }), { revision: "2025-11-25" }), (client) =>
  client.callToolAs(Schema.String, "test_reconnection")
).pipe(
  Effect.scoped,
  Effect.provide([InterceptorChain.layerMemory, PauseController.layerMemory, SessionManager.layerMemory])
)

it.live.each([
  ["memory", EventTracker.layerMemory],
  ["SQLite", Layer.provide(SqlEventTracker.layer, Sqlite.layer({ file: `${box.cwd}/events.db` }))]
] as const)("resumes from the position in an EventTracker on %s, and drops it on closing", ([, layer]) =>
  Effect.gen(function* () {
    const tracker = yield* EventTracker.EventTracker
    const asked: Array<Parameters<typeof tracker.follow>[0]> = []
    const follow: typeof tracker.follow = (from) => {
      asked.push(from)
      return tracker.follow(from)
    }
    expect(yield* Effect.provideService(reconnect, EventTracker.EventTracker, { ...tracker, follow })).toBe(
      "Reconnected"
    )
    expect(asked).not.toEqual([])
    for (const from of asked)
      expect(yield* Effect.flip(Stream.runHead(tracker.follow(from)))).toMatchObject({ reason: "Unknown" })
  }).pipe(Effect.provide<EventTracker.EventTracker, unknown, never>(layer))
)

it.live("fails a call as lost when the EventTracker has no position for it", () =>
  Effect.gen(function* () {
    const forgetful = { ...(yield* EventTracker.EventTracker), append: () => Effect.void }
    const failure = yield* Effect.flip(Effect.provideService(reconnect, EventTracker.EventTracker, forgetful))
    expect(failure).toMatchObject({ reason: "Lost" })
  }).pipe(Effect.provide(EventTracker.layerMemory))
)
