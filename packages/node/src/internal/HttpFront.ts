import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http"
import type { Duplex } from "node:stream"
import { localPrincipal } from "@signalbox/core/Call"
import type { Endpoint } from "@signalbox/core/internal/http/Endpoint"
import { errorResponse } from "@signalbox/core/internal/http/responses"
import type { Head, Response } from "@signalbox/core/internal/http/types"
import type * as Server from "@signalbox/core/Server"
import * as Effect from "effect/Effect"
import type { WebSocket } from "ws"
import { BodyReader } from "./BodyReader.js"
import { NodeResponder } from "./responder.js"
import { socketConnection } from "./socketConnection.js"

export interface FrontOptions {
  /** "/mcp" by default. */
  readonly path?: string | undefined
  /** Names the principal of an MCP request, or fails with the response that refuses it. */
  readonly authenticate?: ((head: Head) => Effect.Effect<string, Response>) | undefined
  /** Gets the requests for other paths that pass the Host and Origin checks. It returns false to leave one to 404. */
  readonly otherRoutes?: ((request: IncomingMessage, response: ServerResponse) => boolean) | undefined
}

const pingMillis = 15_000

const headOf = ({ method = "", url = "", headers }: IncomingMessage): Head => ({ method, url, headers })

const refuseUpgrade = (socket: Duplex, { status, headers, body }: Response): void => {
  const fields = Object.entries({ ...headers, "content-length": Buffer.byteLength(body), connection: "close" })
  const lines = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map(([name, value]) => `${name}: ${value}`)]
  socket.end(`${lines.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy())
}

/** Takes what `node:http` receives to the Server. */
export class HttpFront {
  readonly path: string
  private readonly bodies: BodyReader

  constructor(
    private readonly server: Server.Service,
    private readonly endpoint: Endpoint,
    private readonly options: FrontOptions,
    private readonly fork: (work: Effect.Effect<void>) => void
  ) {
    this.path = options.path ?? "/mcp"
    this.bodies = new BodyReader(server.limits.maxMessageBytes)
  }

  onRequest(request: IncomingMessage, response: ServerResponse): void {
    const { endpoint } = this
    const head = headOf(request)
    const { method, url, headers } = head
    const responder = new NodeResponder(response)
    const refuse = (refusal: Response) => responder.respond(refusal)
    if (!this.isOurs(head.url)) {
      const foreign = endpoint.checkOrigin(head)
      if (foreign !== undefined || !this.options.otherRoutes?.(request, response)) refuse(foreign ?? this.notFound())
      return
    }
    this.admit(head, endpoint.screen(head), refuse, (principal) =>
      this.bodies.read(request, (body) => {
        if (typeof body === "string") endpoint.handle({ method, url, headers, body, principal }, responder)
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
    const upgrade = async (principal: string) => {
      const { WebSocketServer } = await import("ws")
      const sockets = new WebSocketServer({
        noServer: true,
        clientTracking: false,
        maxPayload: this.server.limits.maxMessageBytes,
        handleProtocols: (offered) => offered.has("mcp") && "mcp"
      })
      sockets.handleUpgrade(request, socket, early, (opened) => this.serveSocket(opened, principal))
    }
    this.admit(head, refusal, (response) => refuseUpgrade(socket, response), upgrade)
  }

  private serveSocket(socket: WebSocket, principal: string): void {
    // The pings keep proxies from closing a quiet connection, and make a dead one fail.
    const pings = setInterval(() => socket.ping(), pingMillis).unref()
    socket.once("close", () => clearInterval(pings))
    this.fork(this.server.serve(socketConnection(socket), principal))
  }

  private admit(
    head: Head,
    refusal: Response | undefined,
    refuse: (response: Response) => void,
    proceed: (principal: string) => void
  ): void {
    const { authenticate } = this.options
    if (refusal !== undefined) refuse(refusal)
    else if (authenticate === undefined) proceed(localPrincipal)
    else {
      const crashed = (defect: unknown) =>
        Effect.andThen(
          Effect.logError("Signing in failed", defect),
          Effect.fail(errorResponse(500, "Signing in failed"))
        )
      const signedIn = Effect.catchAllDefect(
        Effect.suspend(() => authenticate(head)),
        crashed
      )
      this.fork(Effect.match(signedIn, { onSuccess: proceed, onFailure: refuse }))
    }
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
