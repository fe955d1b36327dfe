// The echo server on Effect 4's McpServer, over HTTP. Like Signalbox, it speaks both eras and logs no requests.
import { createServer } from "node:http"
import { NodeHttpServer, NodeRuntime } from "@effect/platform-node"
import { Effect, Layer, Schema } from "effect"
import { McpProtocol, McpServer, Tool, Toolkit } from "effect/ai"
import { HttpRouter } from "effect/http"

const tools = Toolkit.make(
  Tool.make("echo", { parameters: Schema.Struct({ message: Schema.String }), success: Schema.String })
)

const mcp = McpServer.layerHttp({
  name: "echo",
  version: "1",
  path: "/mcp",
  protocols: [McpProtocol.v2026_07_28, McpProtocol.v2025_11_25],
  registrations: McpServer.toolkit(tools).pipe(
    Layer.provide(tools.toLayer({ echo: ({ message }) => Effect.succeed(message) }))
  )
})

HttpRouter.serve(mcp, { disableLogger: true }).pipe(
  Layer.provide(NodeHttpServer.layer(createServer, { host: "127.0.0.1", port: Number(process.argv[2]) })),
  Layer.launch,
  NodeRuntime.runMain
)
