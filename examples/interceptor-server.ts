import { Effect, Schema } from "effect"
import { Interceptor, InterceptorChain, Server, Services, Tool, Toolbox } from "signalbox/core"
import { NodeServer } from "signalbox/node"

const query = Tool.make({
  name: "query",
  description: "Says which SQL it was given",
  parameters: Schema.Struct({ sql: Schema.String }),
  run: ({ sql }) => Effect.succeed(`Ran: ${sql}`)
})

const selectOnly: Interceptor.Interceptor = {
  name: "select-only",
  intercept: ({ phase, tool, args }) =>
    phase === "request" && tool === "query" && !/^\s*select\b/i.test(String(args.sql))
      ? Interceptor.Block("only SELECT is allowed.")
      : Interceptor.Continue
}

NodeServer.serve({ port: process.argv[2] }).pipe(
  Effect.provide(Server.layer({ name: "guarded", version: "1.0.0" })),
  Effect.provide(Toolbox.layer({ tools: [query] })),
  Effect.provide(InterceptorChain.layer([selectOnly])),
  Effect.provide(Services.layerMemory),
  NodeServer.runMain
)
