import { describe, expect, it } from "@effect/vitest"
import * as Client from "@signalbox/core/Client"
import * as Input from "@signalbox/core/Input"
import * as Services from "@signalbox/core/Services"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Revision from "@signalbox/protocol/Revision"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { contentTools, prompts, resources, resourceTemplates } from "../../../examples/conformance/content.js"
import * as InMemory from "../src/InMemory.js"

const form = { type: "object", properties: { size: { type: "integer", default: 3 }, name: { type: "string" } } }

const ask = Tool.make({
  name: "ask",
  run: () =>
    Input.askAll({
      form: Input.elicitation({ message: "Which?", requestedSchema: form }),
      model: Input.sampling({ messages: [], maxTokens: 1 }),
      roots: Input.roots
    }).pipe(Effect.map((answers) => JSON.stringify([answers.form.content, answers.model.model, answers.roots.roots])))
})

const toolbox = Toolbox.layer({ tools: [...contentTools, ask], prompts, resources, resourceTemplates, pageSize: 2 })

const handlers: Client.Options = {
  onElicit: () => Effect.succeed({ action: "accept", content: { name: "a" } }),
  onSample: () => Effect.succeed({ role: "assistant", model: "m", content: { type: "text", text: "" } }),
  roots: Effect.succeed([{ uri: "file:///a" }])
}

describe.each(Revision.all)("a pair on revision %s", (revision) => {
  const pair = Effect.provide(
    InMemory.layer({ client: { ...handlers, revision } }).pipe(
      Layer.provideMerge(toolbox),
      Layer.provide(Services.layerMemory)
    )
  )

  it.effect("lists every page, and reads what is listed", () =>
    Effect.gen(function* () {
      const client = yield* Client.Client
      expect([client.revision, client.server.serverInfo?.name]).toEqual([revision, "test"])
      expect(yield* client.listTools).toHaveLength(contentTools.length + 1)
      expect(yield* client.listPrompts).toHaveLength(prompts.length)
      expect(yield* client.listResources).toHaveLength(resources.length)
      expect(yield* client.listResourceTemplates).toHaveLength(resourceTemplates.length)
      expect((yield* client.getPrompt("test_simple_prompt")).messages).toHaveLength(1)
      expect((yield* client.readResource("test://static-text")).contents[0]?.text).toBeTypeOf("string")
      expect(yield* Effect.flip(client.readResource("test://none"))).toMatchObject({ code: -32602 })
      const ref = { type: "ref/prompt", name: "test_prompt_with_arguments" } as const
      expect((yield* client.complete({ ref, argument: { name: "arg1", value: "" } })).completion.values).toBeInstanceOf(
        Array
      )
    }).pipe(pair)
  )

  it.effect("answers questions, and decodes results", () =>
    Effect.gen(function* () {
      const client = yield* Client.Client
      const answers = yield* client.callToolAs(Schema.Array(Schema.Unknown), "ask")
      expect(answers).toEqual([{ size: 3, name: "a" }, "m", [{ uri: "file:///a" }]])
      expect(yield* Effect.flip(client.callToolAs(Schema.Number, "ask"))).toMatchObject({ reason: "Invalid" })
      expect((yield* Effect.flip(client.callToolAs(Schema.String, "test_error_handling")))._tag).toBe("ToolFailed")
    }).pipe(pair)
  )

  it.scoped("hears of a change to what it listens to", () =>
    Effect.gen(function* () {
      const heard = yield* Deferred.make<unknown>()
      const uri = "test://watched-resource"
      yield* (yield* Client.Client).listen({ resourceSubscriptions: [uri] }, ({ params }) =>
        Deferred.succeed(heard, params)
      )
      yield* (yield* Toolbox.Toolbox).resourceUpdated(uri)
      expect(yield* heard).toEqual({ uri })
    }).pipe(Effect.scoped, pair)
  )
})
