/** MCP over HTTP for every revision, whatever listens for the requests. */

import * as McpHeaders from "@signalbox/protocol/Headers"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import * as Effect from "effect/Effect"
import type { Identity } from "../../Authenticator.js"
import { isHandshake } from "../protocolChecks.js"
import { serveDuplex } from "../server/duplex.js"
import { type Host, stopping, tooLarge } from "../server/Host.js"
import type { LiveSession } from "../server/LiveSession.js"
import { type Legacy, needsAnswer } from "../server/legacy.js"
import { isModern, serveModern } from "../server/modern.js"
import { type ResponseWriter, silent } from "../server/ResponseWriter.js"
import { callStream, parseEventId } from "./eventIds.js"
import { checkAccept, checkHead, type GuardOptions, makeOriginCheck, notAllowed } from "./guard.js"
import {
  emptyResponse,
  errorResponse,
  type Head,
  header,
  jsonResponse,
  type Responder,
  type Response
} from "./messages.js"
import { checkStandardHeaders, makeParamHeaders } from "./mirrored.js"
import { Replies } from "./Reply.js"
import { ResumableStream, type Setting } from "./ResumableStream.js"
import { SseConnections } from "./SseConnections.js"
import { openStandalone, resume } from "./sessionStreams.js"

export interface Incoming extends Head {
  readonly body: string
  readonly identity: Identity
}

type Parsed = JsonRpc.Message | JsonRpc.Batch

/** A response to give now, or nothing if the request has been taken on. */
type Handled = Response | undefined

const idOf = (message?: Parsed): JsonRpc.PeerId | undefined => (message?._tag === "Request" ? message.id : undefined)

export class Endpoint {
  readonly replies = new Replies()
  /** Refuses a foreign Host or Origin. Other routes on the same listener should use it too. */
  readonly checkOrigin: (head: Head) => Response | undefined
  private readonly setting: Setting
  private readonly sse: SseConnections
  private readonly paramHeaders = makeParamHeaders()

  constructor(
    private readonly host: Host,
    private readonly legacy: Legacy,
    options: GuardOptions
  ) {
    this.checkOrigin = makeOriginCheck(options)
    this.setting = { host, events: legacy.sessions.events, readers: new Map() }
    this.sse = new SseConnections(host, (connection, identity) => serveDuplex(host, legacy, connection, identity))
  }

  /** Refuses what needs no body to refuse. */
  screen(head: Head): Response | undefined {
    return this.checkOrigin(head) ?? checkHead(head, this.host.limits.maxMessageBytes)
  }

  /** Why no lasting connection can be taken now, if so. */
  checkRoom(): Response | undefined {
    if (this.host.calls.isStopping) return errorResponse(503, stopping())
    return this.host.clients.isReached ? errorResponse(503, this.host.clients.refusal()) : undefined
  }

  /** For a body that turns out too large while it is read. */
  tooLarge(): Response {
    return errorResponse(413, tooLarge(this.host.limits.maxMessageBytes))
  }

  /** Serves a request that passed `screen`. It returns at once; the answer goes to the responder. */
  handle(request: Incoming, responder: Responder): void {
    const response = request.method === "POST" ? this.post(request, responder) : this.getOrDelete(request, responder)
    if (response !== undefined) responder.respond(response)
  }

  private post(request: Incoming, responder: Responder): Handled {
    const message = JsonRpc.parse(request.body)
    if (message._tag === "Invalid" && message.answers === undefined)
      return errorResponse(400, message.error, message.id)
    const sseId = request.url.includes("?") ? /[?&]sessionId=([^&]*)/.exec(request.url)?.[1] : undefined
    if (sseId !== undefined) return this.sse.post(sseId, request.identity.principal, request.body)
    const unacceptable = message._tag === "Request" ? checkAccept(request) : undefined
    if (unacceptable !== undefined) return unacceptable
    const isModernHeader = this.namesModern(request)
    if (message._tag === "Request") {
      if (isModernHeader || isModern(this.host, message)) return this.postModern(request, message, responder)
      if (message.method === "initialize") return this.initialize(request, message, responder)
    } else if (isModernHeader) {
      return message._tag === "Notification" ? emptyResponse(202) : errorResponse(400, "Send one request in each POST")
    }
    return this.withSession(request, responder, message, (session) => this.postInSession(session, message, responder))
  }

  /** The header alone settles it only without a session: some clients put their newest revision there regardless. */
  private namesModern({ headers }: Head): boolean {
    return (
      header(headers, McpHeaders.protocolVersion) === Revision.modern &&
      header(headers, McpHeaders.sessionId) === undefined &&
      this.host.revisions.includes(Revision.modern)
    )
  }

  private postModern({ headers, identity }: Incoming, message: JsonRpc.Request, responder: Responder): Handled {
    const mismatch = checkStandardHeaders(headers, message)
    if (mismatch !== undefined) return errorResponse(400, mismatch, message.id)
    const writer = this.replies.hold(responder)
    if (writer.isOver) return undefined
    const mirrored = this.paramHeaders(headers)
    const exchange = serveModern(this.host, message, {
      identity,
      transport: "http",
      writer,
      headers: mirrored.headers,
      check: mirrored.check
    })
    // In this revision, leaving is how a client cancels.
    writer.onClose = () => exchange?.stop()
    return undefined
  }

  /** Always plain JSON: the session's id is a header, and is not known to be good until the end. */
  private initialize({ identity }: Incoming, message: JsonRpc.Request, responder: Responder): Handled {
    let headers: Response["headers"] = {}
    const finish: ResponseWriter["finish"] = (text = "", status) =>
      responder.respond(jsonResponse(status, text, headers))
    this.legacy.initialize(message, identity, "http", { ...silent, finish }, ({ id }) => {
      headers = { [McpHeaders.sessionId]: id }
    })
    return undefined
  }

  private postInSession(session: LiveSession, message: Parsed, responder: Responder): Handled {
    const refusal = message._tag === "Batch" ? this.legacy.checkBatch(session, message) : undefined
    if (refusal !== undefined) return errorResponse(400, refusal)
    if (!(message._tag === "Batch" ? message.messages.some(needsAnswer) : needsAnswer(message))) {
      this.legacy.receive(session, message, silent)
      return emptyResponse(202)
    }
    const reply = this.replies.hold(responder)
    this.legacy.receive(
      session,
      message,
      new ResumableStream(this.setting, session, reply, () => callStream(idOf(message)))
    )
    return undefined
  }

  private getOrDelete(request: Incoming, responder: Responder): Handled {
    const { method, headers, identity } = request
    if (this.namesModern(request) || !this.host.revisions.some(isHandshake)) return notAllowed("POST")
    const isBare = [McpHeaders.sessionId, McpHeaders.protocolVersion].every((name) => headers[name] === undefined)
    if (method === "GET" && isBare && header(headers, "accept")?.includes("text/event-stream")) {
      return this.checkRoom() ?? void this.sse.open(this.replies.hold(responder), identity)
    }
    return this.withSession(request, responder, undefined, (session) =>
      method === "GET" ? this.get(request, session, responder) : this.delete(session, responder)
    )
  }

  private get({ headers }: Head, session: LiveSession, responder: Responder): Handled {
    const { sessions } = this.legacy
    const lastEventId = header(headers, "last-event-id")
    if (lastEventId === undefined) {
      if (this.host.calls.isStopping) return errorResponse(503, stopping())
      return void this.host.fork(openStandalone(this.setting, sessions, session, this.replies.hold(responder)))
    }
    const position = parseEventId(lastEventId)
    if (position === undefined) return errorResponse(400, "Last-Event-ID is not the id of an event from this server")
    return void resume(this.setting, sessions, session, position, this.replies.hold(responder))
  }

  private delete(session: LiveSession, responder: Responder): Handled {
    const ended = Effect.match(this.legacy.sessions.end(session), {
      onSuccess: () => emptyResponse(200),
      onFailure: ({ message }) => errorResponse(503, McpError.unavailable(message))
    })
    return void this.host.fork(Effect.map(ended, (response) => responder.respond(response)))
  }

  private withSession(
    { headers, identity }: Incoming,
    responder: Responder,
    message: Parsed | undefined,
    serve: (session: LiveSession) => Handled
  ): Handled {
    const id = header(headers, McpHeaders.sessionId)
    if (id === undefined) return errorResponse(400, "Mcp-Session-Id is missing. Send initialize first.", idOf(message))
    const revision = header(headers, McpHeaders.protocolVersion)
    if (revision !== undefined && !this.host.revisions.includes(revision as Revision.Revision)) {
      return errorResponse(400, `MCP-Protocol-Version must be one of ${this.host.revisions.join(", ")}`, idOf(message))
    }
    const serveIn = (session: LiveSession | undefined): Handled => {
      if (session === undefined) {
        return errorResponse(404, "Unknown or expired session. Send initialize again.", idOf(message))
      }
      session.identify(identity)
      return serve(session)
    }
    const live = this.legacy.sessions.use(id, identity.principal)
    if (live !== undefined) return serveIn(live)
    const served = Effect.match(this.legacy.sessions.load(id, identity), {
      onSuccess: serveIn,
      onFailure: (error) => errorResponse(503, error, idOf(message))
    })
    return void this.host.fork(Effect.map(served, (response) => response && responder.respond(response)))
  }
}
