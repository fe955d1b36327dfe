// The server that the official conformance suite expects. Each tool is written once and serves every revision.
import { Effect } from "effect"
import { Server, Services, Toolbox } from "signalbox/core"
import { NodeServer } from "signalbox/node"
import { askingPrompt, askingTools } from "./conformance/asking.js"
import { contentTools, prompts, resources, resourceTemplates } from "./conformance/content.js"
import { protocolTools } from "./conformance/protocol.js"

const toolbox = Toolbox.layer({
  tools: [...contentTools, ...protocolTools, ...askingTools],
  prompts: [...prompts, askingPrompt],
  resources,
  resourceTemplates
})

NodeServer.serve({ port: process.argv[2] }).pipe(
  Effect.provide(Server.layer({ name: "signalbox-conformance", version: "1.0.0" })),
  Effect.provide(toolbox),
  Effect.provide(Services.layerMemory),
  NodeServer.runMain
)
