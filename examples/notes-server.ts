import { Context, Effect, Layer, Schema } from "effect"
import { Call, Input, Prompt, Resource, Server, Services, Tool, Toolbox } from "signalbox/core"
import { NodeServer } from "signalbox/node"
import { McpError } from "signalbox/protocol"

class Notes extends Context.Tag("Notes")<Notes, Map<string, string>>() {}

const save = Tool.make({
  name: "save_note",
  description: "Saves a note, and asks before it replaces one",
  parameters: Schema.Struct({ name: Schema.String, text: Schema.String }),
  output: Schema.Struct({ saved: Schema.Boolean }),
  run: Effect.fnUntraced(function* ({ name, text }) {
    const notes = yield* Notes
    if (notes.has(name)) {
      const answer = yield* Input.ask(
        "replace",
        Input.form(`Replace ${name}?`, Schema.Struct({ sure: Schema.Boolean }))
      )
      if (answer.action !== "accept" || !answer.content.sure) return { saved: false }
    }
    notes.set(name, text)
    yield* Call.log("info", `Saved ${name}`)
    yield* (yield* Toolbox.Toolbox).resourceUpdated(`notes://${name}`)
    return { saved: true }
  })
})

const note = Resource.template({
  uriTemplate: "notes://{name}",
  name: "note",
  complete: { name: (typed) => Effect.map(Notes, (notes) => [...notes.keys()].filter((key) => key.startsWith(typed))) },
  read: Effect.fnUntraced(function* ({ name }, uri) {
    return (yield* Notes).get(String(name)) ?? (yield* McpError.resourceNotFound(uri))
  })
})

const summarise = Prompt.make({
  name: "summarise",
  parameters: Schema.Struct({ name: Schema.String }),
  get: ({ name }) => Effect.succeed(`Summarise notes://${name} in one sentence.`)
})

NodeServer.serve({ port: process.argv[2] }).pipe(
  Effect.provide(Server.layer({ name: "notes", version: "1.0.0" })),
  Effect.provide(Toolbox.layer({ tools: [save], resourceTemplates: [note], prompts: [summarise] })),
  Effect.provide([Layer.sync(Notes, () => new Map()), Services.layerMemory]),
  NodeServer.runMain
)
