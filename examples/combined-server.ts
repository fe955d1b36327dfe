import { Effect, Layer } from "effect"
import { Handler, Rules, Server, Tool, Toolbox } from "signalbox/core"
import { Gateway } from "signalbox/gateway"
import { Catalogue, FileAccess, ModelTools, Providers } from "signalbox/models"
import { NodeServer } from "signalbox/node"
import { SqlConversations, Sqlite, SqlJobs, SqlLedger, SqlServices } from "signalbox/store"

const now = Tool.make({ name: "now", description: "The time", run: () => Effect.sync(() => new Date().toISOString()) })
const notes = { name: "notes", target: { command: "node", args: [`${import.meta.dirname}/notes-server.js`] } }

const handler = Effect.all([
  Toolbox.make({ tools: [now] }),
  Gateway.make({ upstreams: [notes] }),
  ModelTools.make({ project: "mine" })
]).pipe(Effect.map(Handler.merge))

const models = Layer.mergeAll(
  Providers.layer().pipe(Layer.provideMerge(Catalogue.layer()), Layer.provide(Providers.layerHttpClient)),
  FileAccess.layer({ roots: [process.cwd()] }),
  SqlConversations.layer,
  SqlJobs.layer,
  SqlLedger.layer
)

NodeServer.serve({ port: process.argv[2] }).pipe(
  Effect.provide(Server.layer({ name: "combined", version: "1.0.0" })),
  Effect.provide(Layer.scoped(Handler.Handler, handler)),
  Effect.provide(Rules.layer([{ name: "read-only", when: "server == 'notes'", action: "block", reason: "Not today" }])),
  Effect.provide(models),
  Effect.provide(SqlServices.layer(Sqlite.layer({ file: "combined.db" }))),
  NodeServer.runMain
)
