/** A Server on stdio, or on Streamable HTTP, HTTP+SSE and WebSocket. */

import * as Http from "node:http"
import type { AddressInfo } from "node:net"
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import { type HttpOptions as GuardOptions, Server } from "@signalbox/core/Server"
import { logFailure } from "@signalbox/shared/Errors"
import { isLoopback } from "@signalbox/shared/Hosts"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import type * as Scope from "effect/Scope"
import { type FrontOptions, HttpFront, IncomingRequest } from "./internal/HttpFront.js"
import { streamConnection } from "./internal/streamConnection.js"

export interface HttpOptions extends GuardOptions, FrontOptions {
  /** 0 takes any free port. */
  readonly port: number
  /** 127.0.0.1 by default. */
  readonly host?: string | undefined
  /**
   * For a `host` beyond loopback and a Server without an Authenticator: `true` refuses to listen, and `false` listens,
   * as behind a proxy that signs callers in. By default it listens, and warns.
   */
  readonly requireSignIn?: boolean | undefined
}

export class ListenError extends Data.TaggedError("ListenError")<{ readonly message: string }> {}

export interface Address {
  readonly port: number
  /** Of the MCP endpoint. */
  readonly url: string
}

export class Listening extends Context.Tag("signalbox/NodeServer/Listening")<Listening, Address>() {}

const flushMillis = 1000
/** A reader that takes nothing for this long is dropped. Keep-alives make a healthy stream count as active. */
const stallMillis = 120_000

const advice: Readonly<Record<string, string>> = {
  EADDRINUSE: "the port is in use. Stop the other program, or choose another port",
  EACCES: "the port needs privileges. Choose one above 1023",
  EADDRNOTAVAIL: "this machine has no such address"
}

const bind = (listener: Http.Server, host: string, port: number) =>
  Effect.async<number, ListenError>((resume) => {
    const fail = ({ code = "", message }: NodeJS.ErrnoException) =>
      resume(new ListenError({ message: `Cannot listen on ${host}:${port}: ${advice[code] ?? message}.` }))
    try {
      listener
        .on("error", fail)
        .listen(port, host, () => resume(Effect.succeed((listener.address() as AddressInfo).port)))
    } catch (error) {
      fail(error as Error)
    }
  })

const checkExposure = (server: Server["Type"], host: string, requireSignIn: boolean | undefined) => {
  if (isLoopback(host)) return Effect.void
  if (server.signIn !== undefined) {
    return Effect.logWarning("Signalbox speaks plain HTTP. Put TLS in front, or tokens can be read on the network.")
  }
  const danger = `Listening on '${host}' without sign-in lets anyone on the network call this server. Use a loopback address, or provide an Authenticator.`
  if (requireSignIn) return Effect.fail(new ListenError({ message: danger }))
  return requireSignIn === false
    ? Effect.void
    : Effect.logWarning(`${danger} If it is meant, set requireSignIn: false.`)
}

/** Waits a moment for the last answers to go out, then closes whatever is left. */
const closeAll = (listener: Http.Server) =>
  Effect.async<void>((resume) => {
    const sweep = setInterval(() => listener.closeIdleConnections(), 10)
    const finish = () => {
      clearInterval(sweep)
      clearTimeout(deadline)
      listener.closeAllConnections()
      resume(Effect.void)
    }
    const deadline = setTimeout(finish, flushMillis)
    listener.close(finish)
  })

/**
 * Listens until the scope closes. Calls then get their grace period, while new ones are refused with 503.
 *
 * @example
 * import { Effect } from "effect"
 * import { Client } from "signalbox/core"
 * import { NodeClient, NodeServer } from "signalbox/node"
 *
 * const program = Effect.gen(function* () {
 *   const { url } = yield* NodeServer.listen({ port: 0 })
 *   const client = yield* Client.connect(NodeClient.url({ url }))
 *   return yield* client.listTools
 * }).pipe(Effect.scoped)
 */
export const listen = (options: HttpOptions): Effect.Effect<Address, ListenError, Server | Scope.Scope> =>
  Effect.gen(function* () {
    const server = yield* Server
    yield* Effect.mapError(server.checkComposition(true), ({ message }) => new ListenError({ message }))
    const { host = "127.0.0.1", allowedHosts = [] } = options
    yield* checkExposure(server, host, options.requireSignIn)
    const authority = host.includes(":") ? `[${host}]` : host
    // Longer than the idle time of common clients and proxies, so that they close first and lose no request.
    const keepAliveTimeout = 75_000
    const listener: Http.Server = Http.createServer({ keepAliveTimeout, IncomingMessage: IncomingRequest })
    listener.setTimeout(stallMillis)
    listener.maxConnections = 2 * (server.limits.maxClients + server.limits.maxInFlight) + 1000
    yield* Effect.addFinalizer(() => closeAll(listener))
    const fork = yield* Effect.interruptible(FiberSet.makeRuntime())
    const endpoint = yield* server.endpoint({ ...options, allowedHosts: [authority, ...allowedHosts] })
    const front = new HttpFront(server, endpoint, options, fork)
    listener.on("request", (request, response) => front.onRequest(request, response))
    listener.on("upgrade", (request, socket, early) => front.onUpgrade(request, socket, early))
    const port = yield* bind(listener, host, options.port)
    return { port, url: `http://${authority}:${port}${front.path}` }
  })

/**
 * `listen` as a Layer. `Listening` has the address.
 *
 * @example
 * import { Layer } from "effect"
 * import { Signalbox } from "signalbox"
 * import { NodeServer } from "signalbox/node"
 *
 * NodeServer.layerHttp({ port: 3000 }).pipe(Layer.provide(Signalbox.layer()), Layer.launch, NodeServer.runMain)
 */
export const layerHttp = (options: HttpOptions): Layer.Layer<Listening, ListenError, Server> =>
  Layer.scoped(Listening, listen(options))

/** Serves this process's stdin and stdout until stdin closes. Nothing else may write to stdout meanwhile. */
export const serveStdio: Effect.Effect<void, never, Server> = Effect.gen(function* () {
  const server = yield* Server
  yield* Effect.orDie(server.checkComposition(false))
  const streams = streamConnection(process.stdin, process.stdout, server.limits.maxMessageBytes)
  const connection = { ...streams, end: () => void process.stdin.pause() }
  // On a fiber of its own, so that answers to questions and cancellations are still read during the grace period.
  const serving = yield* Effect.forkDaemon(server.serve(connection))
  const flush = Effect.timeoutOption(Effect.interruptible(connection.drained), flushMillis)
  yield* Effect.ensuring(Fiber.join(serving), Effect.all([server.drain, Fiber.interrupt(serving), flush]))
})

export interface Options extends Omit<HttpOptions, "port"> {
  /** Without a port the server speaks stdio. */
  readonly port?: number | string | undefined
}

/**
 * Serves on HTTP if there is a port, and says so on stderr. Otherwise it serves stdio.
 *
 * @example
 * import { Effect } from "effect"
 * import { Signalbox } from "signalbox"
 * import { NodeServer } from "signalbox/node"
 *
 * NodeServer.serve({ port: process.env.PORT }).pipe(Effect.provide(Signalbox.layer()), NodeServer.runMain)
 */
export const serve = ({ port, ...options }: Options = {}): Effect.Effect<void, ListenError, Server> =>
  Effect.gen(function* () {
    if (port === undefined) return yield* serveStdio
    if (!/^\d+$/.test(String(port))) {
      return yield* new ListenError({ message: `Cannot listen on port '${port}': give a number from 0 to 65535.` })
    }
    const { url } = yield* listen({ ...options, port: Number(port) })
    const lines = [`Signalbox is listening on ${url}`, ...HttpRoutes.announcements(yield* Server, url)]
    process.stderr.write(`${lines.join("\n")}\n`)
    return yield* Effect.never
  }).pipe(Effect.scoped)

const logToStderr = Logger.replace(Logger.defaultLogger, Logger.withConsoleError(Logger.logfmtLogger))

/**
 * Runs a program as the process. Logs go to stderr, and SIGINT and SIGTERM shut it down in good order.
 *
 * @example
 * import { Effect } from "effect"
 * import { Signalbox } from "signalbox"
 * import { NodeServer } from "signalbox/node"
 *
 * NodeServer.runMain(Effect.provide(NodeServer.serveStdio, Signalbox.layer()))
 */
export const runMain = (program: Effect.Effect<unknown, unknown>): void =>
  NodeRuntime.runMain(Effect.provide(Effect.tapErrorCause(program, logFailure), logToStderr), {
    disablePrettyLogger: true,
    disableErrorReporting: true
  })
