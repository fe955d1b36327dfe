import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { expect, it } from "@effect/vitest"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Signalbox from "../src/Signalbox.js"
import { clientOf, said, setUp } from "./support.js"

const { box, newHome } = setUp()

let modules = 0

const withModule = (source: string, options: Parameters<typeof Signalbox.layer>[1] = {}) => {
  const module = join(box.cwd, `adapter-${++modules}.mjs`)
  writeFileSync(module, source)
  return Signalbox.layer({ models: { adapters: [module] } }, { ...options, home: newHome() }) as ReturnType<
    typeof Signalbox.layer<never, never, never, never, never>
  >
}

const generating = (generate: string, more = "") =>
  `export default (api) => ({ provider: "own", models: ["own-1"], generate: ${generate}, ${more} })`

it.scopedLive("consults the example's provider, and books its cost", () =>
  Effect.gen(function* () {
    const bodies: Array<unknown> = []
    const acme = createServer(async (request, response) => {
      bodies.push(await json(request))
      response.writeHead(bodies.length === 1 ? 200 : 503).end('{"text":"Forty-two","input":1000,"output":500}')
    }).listen(0, "127.0.0.1")
    yield* Effect.addFinalizer(() => Effect.sync(() => acme.close().closeAllConnections()))
    yield* Effect.promise(() => once(acme, "listening"))
    const options = { url: `http://127.0.0.1:${(acme.address() as AddressInfo).port}` }
    const models = { default: "acme-2", adapters: [{ module: "examples/acme-adapter.mjs", options }] }
    const client = yield* clientOf(Signalbox.layer({ models }, { home: newHome() }))

    const answer = yield* client.callTool("chat", { instructions: "The answer?", max_tokens: 600 })
    expect(answer.structuredContent).toMatchObject({ model: "acme-2", cost: 0.003 })
    expect(JSON.stringify(answer.content)).toContain("Forty-two")
    expect(bodies).toMatchObject([{ model: "acme-2", max_tokens: 600, messages: [{ role: "user" }] }])
    expect(yield* said(client, "chat_with_acme_2", { instructions: "Again?" })).toContain("Acme said 503.")
  })
)

it.scopedLive("lets a module run the model's tool calls with Promises", () =>
  Effect.gen(function* () {
    const generate = `async (_, __, { run }, dispatcher) => (await run(dispatcher.execute({ id: "1", name: "now" }))).text`
    const handler = Toolbox.layer({ tools: [Tool.make({ name: "now", run: () => Effect.succeed("Noon") })] })
    const client = yield* clientOf(
      withModule(generating(generate, "capabilities: { supportsTools: true }"), { handler })
    )
    expect(yield* said(client, "chat", { instructions: "The time?", tools: ["now"] })).toContain("Noon")
  })
)

it.scopedLive.each([
  ['() => { throw new Error("key=hunter2") }', "The adapter of own failed. See the log."],
  ["async () => ({ content: 1 })", "must return the answer"],
  ['() => ({ text: "Hi", usage: { inputTokens: "many" } })', "not numbers of tokens"],
  ['() => ({ text: "Hi", usage: { outputTokens: undefined } })', "not numbers of tokens"]
] as const)("tells the caller of a generate like %j", ([generate, message]) =>
  Effect.gen(function* () {
    const result = yield* said(yield* clientOf(withModule(generating(generate))), "chat", { instructions: "Hi" })
    expect(result).toContain(message)
    expect(result).not.toContain("hunter2")
  }).pipe(Effect.provide(Logger.remove(Logger.defaultLogger)))
)

it.scopedLive.each([
  ["export const adapter = {}", /models\.adapters\[0\]: Cannot load .*export default/],
  ['export default () => ({ provider: "own" })', /models\.adapters\[0\]: .*must return \{ provider, models/],
  [generating("() => ''", 'models: [{ id: "a", timeout: "soon" }]'), /needs a timeout/],
  [generating("() => ''", 'provider: "openai"'), /openai/]
] as const)("does not start with the module %j", ([source, message]) =>
  Effect.map(Effect.flip(Layer.build(withModule(source))), (error) => {
    expect(error._tag).toBe("ConfigError")
    expect(error.message).toMatch(message)
  })
)
