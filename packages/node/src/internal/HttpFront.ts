import { IncomingMessage, ServerResponse, STATUS_CODES } from "node:http"
import type { Duplex, Writable } from "node:stream"
import { anonymous } from "@signalbox/core/Access"
import type { Identity } from "@signalbox/core/Authenticator"
import { type Admitted, type Endpoint, errorResponse, type Head, type Response } from "@signalbox/core/HttpEndpoint"
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import type * as Server from "@signalbox/core/Server"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import type { WebSocket } from "ws"
import { BodyReader } from "./BodyReader.js"
import { NodeResponder, ResponseQueue } from "./NodeResponder.js"
import { socketConnection } from "./socketConnection.js"

export interface FrontOptions {
  /** "/mcp" by default. */
  readonly path?: string | undefined
}

const pingMillis = 15_000
const briefMillis = 500
/** Two minutes, as for HTTP. */
const maxUnsentPings = 8

const headOf = ({ method = "", url = "", headers }: IncomingMessage): Head => ({ method, url, headers })

const refuseOnSocket = (socket: Duplex, { status, headers, body }: Response): void => {
  const fields = Object.entries({ ...headers, "content-length": Buffer.byteLength(body), connection: "close" })
  const lines = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map(([name, value]) => `${name}: ${value}`)]
  socket.end(`${lines.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy())
}

/** The answer goes past the ServerResponse, so that the call sees a lost connection and can write nothing more. */
const cut = (line: Writable, answer: Response | undefined): void => {
  const socket = line instanceof ServerResponse && !line.headersSent ? line.socket : null
  if (answer !== undefined && socket !== null) refuseOnSocket(socket, answer)
  else line.destroy()
}

/** The console's page asks twice a second, and a trace of that would bury the traces of calls. */
const handlerOf = ({ app }: HttpRoutes.App) =>
  Effect.promise(() => import("@effect/platform-node/NodeHttpServer")).pipe(
    Effect.flatMap(({ makeHandler }) => makeHandler(app)),
    Effect.withTracerEnabled(false)
  )

/** Takes what `node:http` receives to the Server. */
export class HttpFront {
  readonly path: string
  private readonly bodies: BodyReader
  private readonly responses = new ResponseQueue()

  constructor(
    private readonly server: Server.Service,
    private readonly endpoint: Endpoint,
    options: FrontOptions,
    private readonly fork: (work: Effect.Effect<void>) => Fiber.RuntimeFiber<void, unknown>
  ) {
    this.path = options.path ?? "/mcp"
    this.bodies = new BodyReader(server.limits.maxMessageBytes)
  }

  onRequest(request: IncomingMessage, response: ServerResponse): void {
    const { endpoint } = this
    const head = headOf(request)
    const { method, url, headers } = head
    const responder = new NodeResponder(response, this.responses)
    const refuse = (refusal: Response) => responder.respond(refusal)
    if (!this.isOurs(head.url)) {
      const route = HttpRoutes.find(this.server, endpoint, head)
      if (route === undefined) refuse(endpoint.checkOrigin(head) ?? this.notFound())
      else if ("app" in route) this.fork(Effect.map(handlerOf(route), (handle) => handle(request, response)))
      else this.fork(Effect.map(route.answer(head), (answer) => responder.respond(answer)))
      return
    }
    this.admit(head, response, endpoint.screen(head), refuse, (identity) =>
      this.bodies.read(request, (body) => {
        if (typeof body === "string") endpoint.handle({ method, url, headers, body, identity }, responder)
        else if (body.refused === "too large") refuse(endpoint.tooLarge())
        else refuse(errorResponse(503, "Too many large messages are arriving at once. Try again shortly."))
      })
    )
  }

  onUpgrade(request: IncomingMessage, socket: Duplex, early: Buffer): void {
    const head = headOf(request)
    socket.on("error", () => socket.destroy())
    const refusal =
      this.endpoint.checkOrigin(head) ?? (this.isOurs(head.url) ? this.endpoint.checkRoom() : this.notFound())
    const upgrade = async (identity: Identity) => {
      const { WebSocketServer } = await import("ws")
      const sockets = new WebSocketServer({
        noServer: true,
        clientTracking: false,
        maxPayload: this.server.limits.maxMessageBytes,
        handleProtocols: (offered) => offered.has("mcp") && "mcp"
      })
      sockets.handleUpgrade(request, socket, early, (opened) => this.serveSocket(opened, identity))
    }
    this.admit(head, socket, refusal, (response) => refuseOnSocket(socket, response), upgrade)
  }

  private serveSocket(socket: WebSocket, identity: Identity): void {
    let unsent = 0
    // The pings keep proxies from closing a quiet connection. Where they cannot go out, nobody is reading.
    const ping = () => (++unsent > maxUnsentPings ? socket.terminate() : socket.ping("", false, () => unsent--))
    const pings = setInterval(ping, pingMillis).unref()
    socket.once("close", () => clearInterval(pings))
    this.fork(this.server.serve(socketConnection(socket), identity))
  }

  private admit(
    head: Head,
    line: Writable,
    refusal: Response | undefined,
    refuse: (response: Response) => void,
    proceed: (identity: Identity) => void
  ): void {
    const { signIn } = this.server
    if (refusal !== undefined) refuse(refusal)
    else if (signIn === undefined) proceed(anonymous)
    else {
      const serve = ({ identity, lapsed }: Admitted) => {
        if (line.destroyed) return
        this.cutWhen(lapsed, line)
        proceed(identity)
      }
      this.fork(Effect.match(signIn.admit(head), { onSuccess: serve, onFailure: refuse }))
    }
  }

  /** Most requests are over in a moment, and a timer costs them less than a fiber. */
  private cutWhen(lapsed: Admitted["lapsed"], line: Writable): void {
    const timer = setTimeout(() => {
      const fiber = this.fork(Effect.map(lapsed, (answer) => cut(line, answer)))
      line.once("close", () => fiber.unsafeInterruptAsFork(fiber.id()))
    }, briefMillis)
    line.once("close", () => clearTimeout(timer))
  }

  /** Clients of HTTP+SSE customarily look for it at /sse. */
  private isOurs(url: string): boolean {
    if (url === this.path) return true
    const [path] = url.split("?", 1)
    return path === this.path || path === `${this.path}/` || path === "/sse"
  }

  private notFound(): Response {
    return errorResponse(404, `Nothing is here. MCP is served at ${this.path}`)
  }
}

/**
 * A request that counts as an upgrade only to WebSocket. Java's HttpClient and `curl --http2` offer `h2c` on plain
 * requests, which Node would hand to the "upgrade" listener unread. Node 20 has no `shouldUpgradeCallback`.
 */
export class IncomingRequest extends IncomingMessage {
  // Not a field, since the constructor of the base class sets it.
  declare private offersUpgrade: boolean

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === "CONNECT" || this.headers.upgrade?.toLowerCase() === "websocket")
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered
  }
}
