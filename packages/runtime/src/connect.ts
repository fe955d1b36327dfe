import * as Client from "@signalbox/core/Client"
import { inProcess } from "@signalbox/core/InProcess"
import { Server } from "@signalbox/core/Server"
import * as Revision from "@signalbox/protocol/Revision"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

type Connecting = Effect.Effect<Client.Service, Client.Failure, Server | Scope.Scope>

/** A client of the server in this process. */
export const connectWith = (options: Client.Options): Connecting =>
  Effect.flatMap(Server, (server) =>
    Client.connect(inProcess(server), {
      // Finding the revision would run against a timer, which a busy machine can lose.
      revision: Revision.modern,
      // A model or a pause may take long, and the person at the terminal can interrupt.
      timeout: "7 days",
      ...options
    })
  )

export const connect: Connecting = connectWith({ clientInfo: { name: "signalbox call", version } })
