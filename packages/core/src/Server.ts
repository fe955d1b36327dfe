import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Revision from "@signalbox/protocol/Revision"
import { logFailure } from "@signalbox/shared/Errors"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { identityOf } from "./Access.js"
import { Authenticator, type Identity } from "./Authenticator.js"
import * as Composition from "./Composition.js"
import type { Connection } from "./Connection.js"
import { EventTracker } from "./EventTracker.js"
import { Handler } from "./Handler.js"
import type { Route } from "./HttpRoutes.js"
import { InterceptorChain } from "./InterceptorChain.js"
import { Endpoint } from "./internal/http/Endpoint.js"
import type { GuardOptions } from "./internal/http/guard.js"
import { SignIn } from "./internal/http/SignIn.js"
import * as Pipeline from "./internal/pipeline/Pipeline.js"
import { Calls } from "./internal/server/Calls.js"
import { Identities } from "./internal/server/describe.js"
import { serveDuplex } from "./internal/server/duplex.js"
import type { Host } from "./internal/server/Host.js"
import { Limit } from "./internal/server/Limit.js"
import { Legacy } from "./internal/server/legacy.js"
import { type LimitOptions, limitsOf } from "./internal/server/limits.js"
import { makeRunFork } from "./internal/server/runFork.js"
import { Sessions } from "./internal/server/Sessions.js"
import type { Limits } from "./Limits.js"
import { Observer } from "./Observer.js"
import type { Services } from "./Services.js"
import { SessionManager } from "./SessionManager.js"

export interface Options extends Mcp.Implementation {
  readonly limits?: LimitOptions | undefined
  /** All of them by default. */
  readonly revisions?: ReadonlyArray<Revision.Revision> | undefined
}

export type HttpOptions = GuardOptions

export interface Load {
  /** What counts against `maxClients`. */
  readonly clients: number
  /** What counts against `maxInFlight`. */
  readonly inFlight: number
  readonly isStopping: boolean
}

/** Speaks MCP for a Handler. Transports bring it connections and HTTP requests. */
export interface Service {
  readonly limits: Limits
  readonly load: Effect.Effect<Load>
  /** Serves one client until its connection closes. */
  serve(connection: Connection, principal?: string | Identity): Effect.Effect<void>
  /** Refuses new calls, lets the others finish for the grace period, and interrupts the rest with an error. */
  readonly drain: Effect.Effect<void>
  /** @internal For the listeners of this library. To mount MCP in a router of your own, use `McpHttpApp`. */
  endpoint(options: HttpOptions): Effect.Effect<Endpoint, never, Scope.Scope>
  /** @internal Each transport runs this before it serves. */
  readonly checkComposition: Composition.Check
  /** @internal For the same listeners, if the Server was given an `Authenticator`. */
  readonly signIn: SignIn | undefined
  /** @internal What other Layers have mounted beside MCP, by the first segment of the path. */
  readonly routes: Map<string, Route>
}

export class Server extends Context.Tag("signalbox/Server")<Server, Service>() {}

/**
 * The Server of `layer`, which stops when the scope closes.
 *
 * @example
 * import { Effect } from "effect"
 * import { Server } from "signalbox/core"
 *
 * const load = Effect.gen(function* () {
 *   const server = yield* Server.make({ name: "notes", version: "1.0.0" })
 *   return yield* server.load
 * })
 */
export const make = (options: Options): Effect.Effect<Service, never, Handler | Services | Scope.Scope> =>
  Effect.gen(function* () {
    const { limits: given = {}, revisions = Revision.all, ...identity } = options
    const limits = limitsOf(given)
    const runFork = yield* makeRunFork
    const background = yield* FiberSet.make()
    const inFlight = new Limit("maxInFlight", limits.maxInFlight)
    const observer = Option.getOrUndefined(yield* Effect.serviceOption(Observer))
    const chain = yield* InterceptorChain
    const host: Host = {
      identities: new Identities(identity),
      hasRules: () => chain.current().length > 0,
      revisions,
      limits,
      handler: yield* Handler,
      pipeline: yield* Pipeline.make({ signsState: true, observer }),
      clock: yield* Effect.clock,
      clients: new Limit("maxClients", limits.maxClients),
      calls: new Calls(inFlight, runFork, limits.shutdownGrace),
      fork: (work) => {
        const fiber = runFork(Effect.catchAllCause(work, logFailure))
        FiberSet.unsafeAdd(background, fiber)
        return fiber
      }
    }
    const sessions = new Sessions(host, yield* SessionManager, yield* EventTracker)
    const legacy = new Legacy(host, sessions)
    const authenticator = Option.getOrUndefined(yield* Effect.serviceOption(Authenticator))
    const signIn = authenticator && new SignIn(authenticator)
    const drain = yield* Effect.cached(
      Effect.suspend(() => {
        host.calls.isStopping = true
        return host.calls.drain(host.calls.all)
      })
    )
    host.fork(Effect.forever(Effect.delay(sessions.sweep, sessions.sweepMillis)))
    yield* Effect.addFinalizer(() => Effect.andThen(drain, sessions.shutDown))
    const server: Service = {
      limits,
      routes: new Map(),
      drain,
      signIn,
      checkComposition: yield* Composition.makeCheck,
      load: Effect.zipWith(host.clients.used, inFlight.used, (clients, calls) => ({
        clients,
        inFlight: calls,
        isStopping: host.calls.isStopping
      })),
      serve: (connection, principal) => serveDuplex(host, legacy, connection, identityOf(principal)),
      endpoint: Effect.fnUntraced(function* (guard) {
        const allowedHosts = [...(guard.allowedHosts ?? []), ...(signIn?.hosts ?? [])]
        const endpoint = new Endpoint(host, legacy, { ...guard, allowedHosts })
        yield* endpoint.replies.tend
        yield* sessions.hearOthers
        yield* Effect.addFinalizer(() => Effect.map(drain, () => endpoint.replies.endAll()))
        return endpoint
      })
    }
    if (observer?.attach !== undefined) yield* observer.attach(server)
    return server
  })

/**
 * Serves the Handler that is provided. It also uses a TapeRecorder, an Authenticator and an Observer, if given them.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server, Services, Toolbox } from "signalbox/core"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0", limits: { maxInFlight: 64 } }).pipe(
 *   Layer.provide([Toolbox.layer({ tools: [] }), Services.layerMemory])
 * )
 */
export const layer = (options: Options): Layer.Layer<Server, never, Handler | Services> =>
  Layer.scoped(Server, make(options))
