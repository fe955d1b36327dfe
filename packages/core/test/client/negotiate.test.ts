import { expect, it } from "@effect/vitest"
import * as Meta from "@signalbox/protocol/Meta"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import * as Client from "../../src/Client.js"
import { connected, greeting, legacy, modern, type Respond, Scripted } from "./script.js"

const probedWith = (respond: Respond) => ({ ...legacy, "server/discover": respond })
const failing =
  (reason: Client.ClientError["reason"], status?: number): Respond =>
  ({ id }, server) =>
    server.receiver.failed(id, new Client.ClientError({ reason, message: "No", status }))

it.scoped("keeps the whole description of a server without a handshake", () =>
  Effect.gen(function* () {
    const serverInfo = { name: "new", version: "2" }
    const said = { capabilities: { odd: {} }, instructions: "Hi", extra: 1 }
    const { client } = yield* connected({
      "server/discover": ({ id }, server) =>
        server.answer(id, { ...said, supportedVersions: ["2026-07-28"], _meta: { [Meta.serverInfo]: serverInfo } })
    })
    expect([client.revision, client.server]).toEqual(["2026-07-28", { ...said, serverInfo }])
  })
)

it.scoped.each<[string, Respond, number]>([
  ["an error", ({ id }, server) => server.fail(id, -32602), 1],
  ["an empty result", ({ id }, server) => server.answer(id, {}), 1],
  ["a list of older revisions", ({ id }, server) => server.fail(id, -32022, { supported: ["2025-11-25"] }), 1],
  ["status 400", failing("Refused", 400), 1],
  ["its exit", (_, server) => server.receiver.closed("It exited"), 2]
])("shakes hands with a server that meets the probe with %s", ([, respond, connections]) =>
  Effect.gen(function* () {
    const { client, server } = yield* connected(probedWith(respond))
    expect([client.revision, client.server.serverInfo?.name, server.opened]).toEqual(["2025-11-25", "old", connections])
    expect(server.sent.at(-1)?.method).toBe("notifications/initialized")
  })
)

it.scoped.each<[string, Respond]>([
  ["a missing capability", ({ id }, server) => server.fail(id, -32021)],
  ["only unknown revisions", ({ id }, server) => server.fail(id, -32022, { supported: ["2031-01-01"] })],
  ["status 401", failing("Unauthorized", 401)],
  ["status 503", failing("Refused", 503)]
])("does not fall back after %s", ([, respond]) =>
  Effect.gen(function* () {
    const server = new Scripted(probedWith(respond))
    yield* Effect.flip(Client.connect(server))
    expect(server.all("initialize")).toEqual([])
  })
)

const afterSilence = Effect.fnUntraced(function* (server: Scripted) {
  const connecting = yield* Effect.fork(Client.connect(server))
  yield* server.got("server/discover")
  yield* TestClock.adjust("2 seconds")
  yield* server.got("initialize")
  return connecting
})

it.scoped("shakes hands on the same connection when the probe is ignored", () =>
  Effect.gen(function* () {
    const server = new Scripted(probedWith(() => {}))
    const connecting = yield* afterSilence(server)
    yield* TestClock.adjust("1 second")
    expect([(yield* connecting).revision, server.opened]).toEqual(["2025-11-25", 1])
    expect(server.all("notifications/cancelled")).toEqual([])
  })
)

it.scoped("starts afresh when the probe has hung the server", () =>
  Effect.gen(function* () {
    const server = new Scripted({})
    const connecting = yield* afterSilence(server)
    server.script = legacy
    yield* TestClock.adjust("33 seconds")
    expect([(yield* connecting).revision, server.opened]).toEqual(["2025-11-25", 2])
  })
)

it.scoped.each([true, false])("finds the newest revision of a slow starter (takes the handshake too: %s)", (both) =>
  Effect.gen(function* () {
    const server = new Scripted({})
    const connecting = yield* afterSilence(server)
    server.script = modern
    server.answer(1, { supportedVersions: ["2026-07-28"] })
    if (both) server.answer(2, greeting)
    else server.fail(2, -32022)
    expect([(yield* connecting).revision, server.opened]).toEqual(["2026-07-28", both ? 2 : 1])
  })
)

it.scoped("gives up on a program that never answers", () =>
  Effect.gen(function* () {
    const connecting = yield* afterSilence(new Scripted({}))
    yield* TestClock.adjust("1 minute")
    expect((yield* Effect.flip(connecting)).message).toBe("db: It did not answer as an MCP server within 1m")
  })
)

it.scoped("holds to the revision that it is given", () =>
  Effect.gen(function* () {
    const { server } = yield* connected({ ...legacy, ...modern }, { revision: "handshake" })
    expect(server.all("server/discover")).toEqual([])
    const older = yield* Effect.flip(connected(legacy, { revision: "2025-03-26" }))
    expect(older.message).toBe("db: It speaks revision 2025-11-25, not 2025-03-26")
    expect(yield* Effect.flip(connected(legacy, { revision: "2026-07-28" }))).toMatchObject({ code: -32601 })
  })
)

it.scoped("tries the fallback transport when the handshake is refused", () =>
  Effect.gen(function* () {
    const refusing = { "server/discover": failing("Refused", 405), initialize: failing("Refused", 405) }
    const fallback = new Scripted(legacy)
    yield* Client.connect(Object.assign(new Scripted(refusing), { fallback }))
    expect(fallback.sent.map(({ method }) => method)).toEqual(["initialize", "notifications/initialized"])
  })
)
