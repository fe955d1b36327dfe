import { serve } from "@hono/node-server"
import { Effect, Layer } from "effect"
import { Hono } from "hono"
import { McpHttpApp, Server, Services, Tool, Toolbox } from "signalbox/core"

const now = Tool.make({ name: "now", description: "The time", run: () => Effect.sync(() => new Date().toISOString()) })

const mcp = McpHttpApp.toWebHandler(
  Server.layer({ name: "clock", version: "1.0.0" }).pipe(
    Layer.provide([Toolbox.layer({ tools: [now] }), Services.layerMemory])
  )
)

const app = new Hono()
app.get("/", (c) => c.text("A page of your own"))
app.all("/mcp", (c) => mcp.handler(c.req.raw))

const listener = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.argv[2] ?? 3000) }, ({ port }) =>
  console.error(`Listening on http://127.0.0.1:${port}/mcp`)
)

// Running calls get their grace period.
process.once("SIGTERM", () => mcp.dispose().then(() => listener.close()))
