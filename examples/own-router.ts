import { createServer } from "node:http"
import { HttpRouter, HttpServer, HttpServerResponse } from "@effect/platform"
import { NodeHttpServer } from "@effect/platform-node"
import { Effect, Layer } from "effect"
import { McpHttpApp, Server, Services, Tool, Toolbox } from "signalbox/core"
import { NodeServer } from "signalbox/node"

const now = Tool.make({ name: "now", description: "The time", run: () => Effect.sync(() => new Date().toISOString()) })

const routes = Effect.gen(function* () {
  const router = HttpRouter.empty.pipe(
    HttpRouter.get("/", HttpServerResponse.text("A page of your own")),
    HttpRouter.all("/mcp", yield* McpHttpApp.make())
  )
  yield* HttpServer.serveEffect(router)
  yield* HttpServer.addressFormattedWith((address) => Effect.log(`Signalbox is listening on ${address}/mcp`))
})

Layer.scopedDiscard(routes).pipe(
  Layer.provide(Server.layer({ name: "clock", version: "1.0.0" })),
  Layer.provide([Toolbox.layer({ tools: [now] }), Services.layerMemory]),
  Layer.provide(NodeHttpServer.layer(createServer, { port: Number(process.argv[2] ?? 3000), host: "127.0.0.1" })),
  Layer.launch,
  NodeServer.runMain
)
