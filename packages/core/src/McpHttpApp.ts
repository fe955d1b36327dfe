import * as HttpApp from "@effect/platform/HttpApp"
import * as HttpServerRequest from "@effect/platform/HttpServerRequest"
import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import { printJson } from "@signalbox/shared/Json"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { anonymous, identityOf } from "./Access.js"
import type { Identity } from "./Authenticator.js"
import { makePair } from "./Connection.js"
import * as HttpRoutes from "./HttpRoutes.js"
import { errorResponse, type Responder, type Response } from "./internal/http/messages.js"
import { type HttpOptions, Server } from "./Server.js"

export interface Options<E, R> extends HttpOptions {
  /** Who sends the request, from your own sign-in. By default the Server's `Authenticator` says, if it has one. */
  readonly principal?: Effect.Effect<string | Identity, E, R> | undefined
}

const toResponse = ({ status, headers, body }: Response): HttpServerResponse.HttpServerResponse =>
  body === ""
    ? HttpServerResponse.empty({ status, headers })
    : HttpServerResponse.text(body, { status, headers, contentType: headers["content-type"] })

const bodyLost = errorResponse(500, "Middleware has read the request's body and not kept it. Mount MCP ahead of it.")

/**
 * The body that middleware such as `express.json()` has read: `undefined` if none has, and `null` if it is lost. The raw
 * bytes are preferred, since a parser rounds long numbers.
 */
const takenBody = ({ source }: HttpServerRequest.HttpServerRequest): string | null | undefined => {
  if (Reflect.get(Object(source), "bodyUsed") === true) return null
  if (Reflect.get(Object(source), "readableEnded") !== true) return undefined
  const { rawBody, body } = source as { readonly rawBody?: unknown; readonly body?: unknown }
  const kept = rawBody ?? body
  if (kept === undefined) return null
  if (kept instanceof Uint8Array) return new TextDecoder().decode(kept)
  return typeof kept === "string" ? kept : printJson(kept)
}

/** `undefined` for a body over the limit, of which no more is read. */
const readBody = (request: HttpServerRequest.HttpServerRequest, limit: number): Effect.Effect<string | undefined> =>
  Effect.suspend(() => {
    const decoder = new TextDecoder()
    let [text, size] = ["", 0]
    const take = (chunk: Uint8Array) => {
      size += chunk.length
      text += decoder.decode(chunk, { stream: true })
      return Effect.succeed(size <= limit)
    }
    // A body that breaks off is left to fail as JSON.
    return Effect.map(Effect.ignore(Stream.runForEachWhile(request.stream, take)), () =>
      size > limit ? undefined : text
    )
  })

const respondThrough = (
  lapsed: Effect.Effect<void> | undefined,
  start: (responder: Responder) => void
): Effect.Effect<HttpServerResponse.HttpServerResponse> =>
  Effect.flatMap(Deferred.make<HttpServerResponse.HttpServerResponse>(), (response) => {
    const [sink, source] = makePair()
    let onClose = () => {}
    const close = Effect.sync(() => {
      source.end()
      onClose()
    })
    const events = Stream.repeatEffectOption(Effect.mapError(source.read, () => Option.none())).pipe(
      Stream.map((frames) => frames.join("")),
      Stream.encodeText,
      (open) => (lapsed === undefined ? open : Stream.interruptWhen(open, lapsed)),
      Stream.ensuring(close)
    )
    start({
      respond: (whole) => Deferred.unsafeDone(response, Effect.succeed(toResponse(whole))),
      stream: (headers) => {
        // Some servers send the headers only with the first bytes.
        sink.write(":\n\n")
        const streamed = HttpServerResponse.stream(events, { headers, contentType: headers["content-type"] })
        Deferred.unsafeDone(response, Effect.succeed(streamed))
        return sink
      },
      onClose: (listener) => {
        onClose = listener
      }
    })
    return Effect.onInterrupt(Effect.interruptible(Deferred.await(response)), () => close)
  })

/**
 * The Server's HTTP endpoint as an `HttpApp`, for all methods of one path in a router of your own. Route
 * the paths of the console, probes, metrics or OAuth metadata to it, and it answers those too.
 *
 * @example
 * import { HttpRouter } from "@effect/platform"
 * import { Effect } from "effect"
 * import { McpHttpApp } from "signalbox/core"
 *
 * const router = Effect.map(McpHttpApp.make(), (mcp) => HttpRouter.all(HttpRouter.empty, "/mcp", mcp))
 */
export const make = <E = never, R = never>(
  options: Options<E, R> = {}
): Effect.Effect<HttpApp.Default<E, R>, never, Server | Scope.Scope> =>
  Effect.gen(function* () {
    const server = yield* Server
    const checkComposition = Effect.orDie(server.checkComposition(options.principal === undefined))
    yield* checkComposition
    const endpoint = yield* server.endpoint(options)
    return Effect.gen(function* () {
      // A router can be given services after the app is made.
      yield* checkComposition
      const request = yield* HttpServerRequest.HttpServerRequest
      const { method, url } = request
      // A web Request has its host in the URL only.
      const host = request.headers.host ?? (URL.canParse(request.originalUrl) ? new URL(request.originalUrl).host : "")
      const head = { method, url, headers: { ...request.headers, host } }
      const route = HttpRoutes.find(server, endpoint, head)
      if (route !== undefined) return "app" in route ? yield* route.app : toResponse(yield* route.answer(head))
      const refusal = endpoint.screen(head)
      if (refusal !== undefined) return toResponse(refusal)
      const admitted =
        options.principal === undefined && server.signIn ? yield* Effect.either(server.signIn.admit(head)) : undefined
      if (admitted?._tag === "Left") return toResponse(admitted.left)
      const identity = options.principal
        ? identityOf(yield* options.principal)
        : (admitted?.right.identity ?? anonymous)
      const limit = server.limits.maxMessageBytes
      const taken = method === "POST" ? takenBody(request) : ""
      if (taken === null) return toResponse(bodyLost)
      const body = taken ?? (yield* readBody(request, limit))
      if (body === undefined || (taken && new Blob([taken]).size > limit)) return toResponse(endpoint.tooLarge())
      return yield* respondThrough(admitted?.right.lapsed, (responder) =>
        endpoint.handle({ ...head, body, identity }, responder)
      )
    })
  })

export interface WebHandler {
  readonly handler: (request: Request) => Promise<globalThis.Response>
  /** Gives running calls their grace period, then releases the Layer. */
  readonly dispose: () => Promise<void>
}

class App extends Context.Tag("signalbox/McpHttpApp")<App, HttpApp.Default>() {}

/**
 * The Server's HTTP endpoint as a fetch handler, for Hono and its like. The first request builds `server`.
 *
 * @example
 * import { Layer } from "effect"
 * import { McpHttpApp, Server, Services, Toolbox } from "signalbox/core"
 *
 * const server = Server.layer({ name: "empty", version: "1.0.0" }).pipe(
 *   Layer.provide([Toolbox.layer({ tools: [] }), Services.layerMemory])
 * )
 *
 * export default { fetch: McpHttpApp.toWebHandler(server).handler }
 */
export const toWebHandler = <E>(server: Layer.Layer<Server, E>, options: Options<never, never> = {}): WebHandler =>
  HttpApp.toWebHandlerLayerWith(Layer.provide(Layer.scoped(App, make(options)), server), {
    toHandler: ({ context }) => Effect.succeed(Context.get(context, App))
  })
