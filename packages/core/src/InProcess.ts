import * as Effect from "effect/Effect"
import type { Identity } from "./Authenticator.js"
import { type ClientTransport, fromConnection } from "./ClientTransport.js"
import { makePair } from "./Connection.js"
import type * as Server from "./Server.js"

/** Each connection is a new client of `server`, signed in as `principal`. */
export const inProcess = (server: Server.Service, principal?: string | Identity): ClientTransport =>
  fromConnection(
    "The server in memory",
    Effect.gen(function* () {
      const [near, far] = makePair()
      yield* Effect.forkScoped(Effect.interruptible(server.serve(far, principal)))
      yield* Effect.addFinalizer(() => Effect.sync(near.end))
      return near
    })
  )
