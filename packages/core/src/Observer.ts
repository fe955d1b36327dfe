/** The pipeline's hook for metrics and traces. */
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Route } from "./Handler.js"
import type { PauseController } from "./PauseController.js"
import type * as Server from "./Server.js"
import type { Entry } from "./TapeRecorder.js"

/** One request, while it is in the pipeline. */
export interface Observation {
  /** Wraps the interceptors and the Handler, as to make a span the parent of theirs. */
  around?<A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E>
  /** @internal Sends a request to another server as part of this one, with the trace's context in `_meta`. */
  forward?<E>(
    request: Mcp.Request,
    server: string,
    send: (request: Mcp.Request) => Effect.Effect<Mcp.Result, E>
  ): Effect.Effect<Mcp.Result, E>
  /** @internal The caller was asked for input. Its retry has an observation of its own. */
  endRound?(entry: Entry): void
  /**
   * Called once for each call, before the caller is answered. Nothing in `entry` is redacted. A call that is sent
   * again with answers to its questions begins an observation each time, and only the last one ends.
   */
  end(entry: Entry, route: Route | undefined): void
}

export interface Service {
  /** `parent` is what this returned for the call that the request is part of. `undefined` observes nothing. */
  begin(request: Mcp.Request, parent: Observation | undefined): Observation | undefined
  /** @internal Run once by each Server that is given this, with that Server's services and Tracer. */
  attach?(server: Server.Service): Effect.Effect<void, never, PauseController | Scope.Scope>
}

/** Optional: a Server that is given none measures nothing. */
export class Observer extends Context.Tag("signalbox/Observer")<Observer, Service>() {}
