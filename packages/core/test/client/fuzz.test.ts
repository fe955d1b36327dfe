import { describe, expect, it } from "@effect/vitest"
import type { JsonObject } from "@signalbox/shared/Json"
import { Cause, Effect, Exit, Fiber, Logger, TestClock } from "effect"
import type * as Client from "../../src/Client.js"
import { mutantsOf } from "../mutants.js"
import { form, notifications, results } from "../samples.js"
import { call, capabilities, connected, greeting, legacy, modern, type Respond } from "./script.js"

const options: Client.Options = {
  onElicit: () => Effect.succeed({ action: "accept", content: {} }),
  onLog: () => Effect.void,
  onNotification: () => Effect.void
}

/** `work` must end, in a result or a typed failure, and nothing may die in the background meanwhile. */
const expectSound = (work: Effect.Effect<unknown, unknown>, input: unknown) =>
  Effect.gen(function* () {
    const logged: Array<string> = []
    const logger = Logger.make(({ logLevel, message, cause }) => {
      if (logLevel._tag === "Error") logged.push(`${message} ${Cause.pretty(cause)}`)
    })
    const fiber = yield* Effect.fork(Effect.provide(work, Logger.replace(Logger.defaultLogger, logger)))
    for (let turn = 0; turn < 20 && fiber.unsafePoll() === null; turn++) {
      yield* Effect.promise(() => new Promise(setImmediate))
      if (turn > 2) yield* TestClock.adjust("1 minute")
    }
    expect.soft(fiber.unsafePoll(), `It hangs on ${JSON.stringify(input)}`).not.toBeNull()
    const exit = yield* Fiber.interrupt(fiber)
    const defects = Exit.isFailure(exit) && Cause.isDie(exit.cause) ? [Cause.pretty(exit.cause)] : []
    expect.soft([...defects, ...logged], JSON.stringify(input)).toEqual([])
  })

const using = (script: Record<string, Respond>, use: (client: Client.Service) => Effect.Effect<unknown, unknown>) =>
  Effect.scoped(Effect.flatMap(connected(script, options, { transport: "http" }), ({ client }) => use(client)))

const saying =
  (reply: JsonObject): Respond =>
  ({ id }, server) =>
    server.say({ id, ...reply })

const callTool = (client: Client.Service) => client.callTool("echo", { message: "hello" })

const uses: Record<string, (client: Client.Service) => Effect.Effect<unknown, unknown>> = {
  "tools/call": callTool,
  "tools/list": (client) => Effect.andThen(client.listTools, callTool(client)),
  "prompts/get": (client) => client.getPrompt("hello"),
  "prompts/list": (client) => client.listPrompts,
  "resources/read": (client) => client.readResource("note://a"),
  "resources/list": (client) => client.listResources,
  "resources/templates/list": (client) => client.listResourceTemplates,
  "completion/complete": (client) =>
    client.complete({ ref: { type: "ref/prompt", name: "hello" }, argument: { name: "name", value: "" } })
}

const working = { "tools/call": saying({ result: { content: [] } }) }
const error = (code: number, data: JsonObject) => ({ error: { code, message: "No", data } })

describe("a Client survives wrong types in every field", () => {
  const description = { supportedVersions: ["2026-07-28"], capabilities, instructions: "Hello" }

  it.effect.each([
    ["initialize", { result: greeting }],
    [
      "server/discover",
      { result: { ...description, _meta: { "io.modelcontextprotocol/serverInfo": greeting.serverInfo } } }
    ],
    ["server/discover", error(-32022, { supported: ["2025-11-25"], requested: "2026-07-28" })]
  ] as const)("of the answer to %s (%#)", ([method, valid]) =>
    Effect.forEach(mutantsOf<JsonObject>(valid), (reply) => {
      const use = (client: Client.Service) => Effect.andThen(client.setLogLevel("info"), callTool(client))
      return expectSound(using({ ...legacy, ...working, [method]: saying(reply) }, use), reply)
    })
  )

  describe.each([
    ["with a handshake", legacy],
    ["in revision 2026-07-28", modern]
  ])("%s", (_, era) => {
    const elicitations = [{ mode: "url", message: "Go", url: "https://example.com", elicitationId: "e" }]
    const replies = [
      ...results.map(([method, result]) => [method, { result }] as const),
      ["tools/call", error(-32042, { elicitations })] as const,
      ["resources/read", error(-32002, { uri: "note://a" })] as const
    ]

    it.effect.each(replies)("of the answer to %s (%#)", ([method, valid]) =>
      Effect.forEach(mutantsOf<JsonObject>(valid, 10), (reply) =>
        expectSound(using({ ...era, ...working, [method]: saying(reply) }, uses[method] ?? callTool), reply)
      )
    )

    it.effect("of what comes during a call, which still gets its answer", () => {
      const messages = [
        { id: "q", method: "elicitation/create", params: form },
        ...Object.entries(notifications).map(([method, params]) => ({ method, params }))
      ]
      return Effect.forEach(
        messages.flatMap((each) => mutantsOf<JsonObject>(each)),
        (message) => {
          const respond: Respond = ({ id }, server) => {
            server.say(message, id)
            server.say(message)
            server.answer(id, {})
          }
          const ask = (client: Client.Service) => Effect.orDie(client.send(call, { onProgress: () => Effect.void }))
          return expectSound(using({ ...era, "tools/call": respond }, ask), message)
        }
      )
    })
  })
})
