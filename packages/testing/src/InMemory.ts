/** A Server and a Client joined in memory. Messages are encoded and parsed as on any transport. */
import type { Identity } from "@signalbox/core/Authenticator"
import * as Client from "@signalbox/core/Client"
import type { ClientTransport } from "@signalbox/core/ClientTransport"
import type { Handler } from "@signalbox/core/Handler"
import { inProcess } from "@signalbox/core/InProcess"
import * as Server from "@signalbox/core/Server"
import type { Services } from "@signalbox/core/Services"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/**
 * Each connection is a new client of `server`, signed in as `principal`: a name, or one with roles and claims.
 *
 * @example
 * import { Effect } from "effect"
 * import { Client, Server } from "signalbox/core"
 * import { InMemory } from "signalbox/testing"
 *
 * const asViewer = Effect.flatMap(Server.Server, (server) =>
 *   Client.connect(InMemory.transport(server, { principal: "token:audit", roles: ["viewer"] }))
 * )
 */
export const transport: (server: Server.Service, principal?: string | Identity) => ClientTransport = inProcess

export interface Options {
  readonly server?: Partial<Server.Options> | undefined
  readonly client?: Client.Options | undefined
  readonly principal?: string | Identity | undefined
}

/**
 * Serves the Handler to a connected Client. The services are the Server's, so an interceptor sees a message once.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { Client, Services, Tool, Toolbox } from "signalbox/core"
 * import { InMemory } from "signalbox/testing"
 *
 * const ping = Tool.make({ name: "ping", run: () => Effect.succeed("Pong") })
 *
 * const result = Effect.flatMap(Client.Client, (client) => client.callTool("ping")).pipe(
 *   Effect.provide(Layer.provide(InMemory.layer(), [Toolbox.layer({ tools: [ping] }), Services.layerMemory]))
 * )
 */
export const layer = ({
  server,
  client,
  principal
}: Options = {}): Layer.Layer<Client.Client | Server.Server, Client.Failure, Handler | Services> =>
  Layer.scoped(
    Client.Client,
    Effect.flatMap(Server.Server, (served) => Client.connect(transport(served, principal), client))
  ).pipe(Layer.provideMerge(Server.layer({ name: "test", version: "0", ...server })))
