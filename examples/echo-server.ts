import { Effect, Schema } from "effect"
import { Server, Services, Tool, Toolbox } from "signalbox/core"
import { NodeServer } from "signalbox/node"

const echo = Tool.make({
  name: "echo",
  description: "Says the message back",
  parameters: Schema.Struct({ message: Schema.String }),
  run: ({ message }) => Effect.succeed(message)
})

// With a port it serves HTTP and WebSocket at /mcp, and without one, stdio.
NodeServer.serve({ port: process.argv[2] }).pipe(
  Effect.provide(Server.layer({ name: "echo", version: "1.0.0" })),
  Effect.provide(Toolbox.layer({ tools: [echo] })),
  Effect.provide(Services.layerMemory),
  NodeServer.runMain
)
