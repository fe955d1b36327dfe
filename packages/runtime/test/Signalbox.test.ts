import { existsSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as Interceptor from "@signalbox/core/Interceptor"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as NodeServer from "@signalbox/node/NodeServer"
import { connect } from "@signalbox/runtime/connect"
import * as Sqlite from "@signalbox/store/Sqlite"
import * as Mock from "@signalbox/testing/Mock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Signalbox from "../src/Signalbox.js"
import { said, setUp } from "./support.js"

const { box } = setUp()

it.scopedLive("uses a swapped service in every feature", () => {
  const own: Interceptor.Interceptor = {
    name: "own",
    intercept: ({ tool }) => (tool === "list_models" ? Interceptor.Block("by my interceptor") : Interceptor.Continue)
  }
  const layer = Signalbox.layer(
    { rules: [{ name: "rule", when: "tool == 'list_conversations'", action: "block", reason: "by the rule" }] },
    {
      home: box.home,
      services: Mock.interceptorChain([own]).layer
    }
  )
  return Effect.gen(function* () {
    const client = yield* Effect.provide(connect, yield* Layer.build(layer))
    expect(yield* said(client, "list_models")).toContain("by my interceptor")
    expect(yield* said(client, "list_conversations")).toContain("by the rule")
  })
})

it.scopedLive("serves a Handler of the caller's beside the model tools, under the rules", () =>
  Effect.gen(function* () {
    const tools = ["mine", "barred"].map((name) => Tool.make({ name, run: () => Effect.succeed("It ran") }))
    const layer = Signalbox.layer(
      { rules: [{ name: "rule", when: "tool == 'barred'", action: "block", reason: "by the rule" }] },
      { home: box.home, handler: Toolbox.layer({ tools }) }
    )
    const client = yield* Effect.provide(connect, yield* Layer.build(layer))
    expect(yield* said(client, "mine")).toContain("It ran")
    expect(yield* said(client, "barred")).toContain("by the rule")
    expect(yield* said(client, "list_conversations")).toContain("No conversations")
  })
)

it.scopedLive("gives the config's allowedOrigins to a listener of the caller's", () =>
  Effect.gen(function* () {
    const served = yield* Layer.build(Signalbox.layer({ allowedOrigins: ["https://ours.test"] }, { home: box.home }))
    const { url } = yield* Effect.provide(NodeServer.listen({ port: 0 }), served)
    const status = (origin: string) =>
      Effect.promise(async () => (await fetch(url, { method: "PUT", headers: { origin } })).status)
    expect([yield* status("https://ours.test"), yield* status("https://theirs.test")]).toEqual([405, 403])
  })
)

it.scopedLive("opens no store beside one that is given", () =>
  Effect.gen(function* () {
    const [home, file] = [join(box.cwd, "state"), join(box.cwd, "own.db")]
    const context = yield* Layer.build(Signalbox.layer({}, { home, services: Sqlite.layer({ file }) }))
    expect(yield* said(yield* Effect.provide(connect, context), "list_conversations")).toContain("No conversations")
    expect([existsSync(file), existsSync(join(home, "signalbox.db"))]).toEqual([true, false])
  })
)

it.scopedLive("checks a config given in code as it does a file", () =>
  Effect.gen(function* () {
    const error = yield* Effect.flip(Layer.build(Signalbox.layer({ limits: { maxClients: 0 } }, { home: box.home })))
    expect(error).toMatchObject({ _tag: "ConfigError", message: expect.stringContaining("limits.maxClients") })
  })
)
