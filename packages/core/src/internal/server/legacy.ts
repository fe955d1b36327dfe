/** The server's dialect for the handshake revisions, where a session says who sends each request. */

import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import * as Revision from "@signalbox/protocol/Revision"
import { maxUriLength } from "@signalbox/protocol/UriTemplate"
import { isObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Identity } from "../../Authenticator.js"
import type { Transport } from "../../Call.js"
import { Requestor } from "../pipeline/Requestor.js"
import { routerOf } from "../pipeline/routing.js"
import { isLogLevel } from "../protocolChecks.js"
import { cancel } from "./Calls.js"
import { clientOf } from "./describe.js"
import { downgradeError, downgradeResult, withoutTasks } from "./downgrade.js"
import { Exchange } from "./Exchange.js"
import { type Host, unsupportedRevision } from "./Host.js"
import type { LiveSession } from "./LiveSession.js"
import { isQuestionId } from "./Questions.js"
import { gathering, type ResponseWriter, refuse } from "./ResponseWriter.js"
import type { RelayMessage, Sessions } from "./Sessions.js"
import { maxSubscriptions, subscribe, tooManySubscriptions } from "./subscribe.js"

type Work = Effect.Effect<Mcp.Result, McpError.McpError>

const maxBatchSize = 100
/** These bound what a session keeps for its whole life, and what a client can have written to the store. */
const maxGreetingLength = 256 * 1024
const maxRelayedIdLength = 1024

const brokenAnswer = { code: McpError.Code.InvalidRequest, message: "The client's answer is not a valid response" }

export const needsAnswer = (message: JsonRpc.Message): boolean =>
  message._tag === "Request" || message._tag === "Invalid"

export class Legacy {
  constructor(
    private readonly host: Host,
    readonly sessions: Sessions
  ) {}

  /** `opened` gets the session before the client gets its answer. */
  initialize(
    message: JsonRpc.Request,
    identity: Identity,
    transport: Transport,
    writer: ResponseWriter,
    opened: (session: LiveSession) => void
  ): Exchange {
    const { host } = this
    const { principal } = identity
    const work = Effect.gen(this, function* () {
      const { protocolVersion, capabilities = {}, clientInfo } = message.params
      if (typeof protocolVersion !== "string" || !isObject(capabilities)) {
        return yield* McpError.invalidParams('initialize needs "protocolVersion" and an object as "capabilities"')
      }
      if (JSON.stringify([capabilities, clientInfo]).length > maxGreetingLength) {
        return yield* McpError.invalidParams(`"capabilities" and "clientInfo" may take ${maxGreetingLength} characters`)
      }
      const spoken = Revision.handshake.filter((revision) => host.revisions.includes(revision))
      const revision = spoken.find((each) => each === protocolVersion) ?? spoken[0]
      if (revision === undefined) return yield* unsupportedRevision(host, protocolVersion)
      const client = clientOf(clientInfo)
      const draft = { principal, transport, revision, client, capabilities: withoutTasks(capabilities) }
      const [session, result] = yield* this.sessions.open(draft, identity, (session) => {
        const discover = { method: "server/discover", params: {} }
        const requestor = new Requestor(session.caller)
        const described = host.pipeline.request(discover, requestor, routerOf(host.handler, session.caller))
        return Effect.map(described, (result) => [session, result] as const)
      })
      opened(session)
      const { supportedVersions: _, ...description } = host.identities.describe(session.caller, result)
      const greeting = {
        ...description,
        protocolVersion: revision,
        capabilities: withoutTasks(description.capabilities)
      }
      return downgradeResult("server/discover", greeting, revision)
    })
    const statusOf = ({ code }: McpError.McpError) => (code === McpError.Code.Unavailable ? 503 : 200)
    const exchange = new Exchange(message, { principal, transport, capabilities: {} }, writer, {
      logLevel: undefined,
      statusOf
    })
    host.calls.start(exchange, work)
    return exchange
  }

  /** Takes anything that a client sends once it has a session. Only requests and faults use the writer. */
  receive(session: LiveSession, message: JsonRpc.Message | JsonRpc.Batch, writer: ResponseWriter): void {
    switch (message._tag) {
      case "Request": {
        const exchange = new Exchange(message, session.caller, writer, session)
        const work = Effect.suspend(() => this.answer(session, message, exchange))
        this.host.calls.start(exchange, work, session.calls)
        break
      }
      case "Notification":
        this.hear(session, message)
        break
      case "Batch":
        this.receiveBatch(session, message.messages, writer)
        break
      case "Invalid":
        refuse(writer, message.id, message.error, 400)
        if (message.answers !== undefined)
          this.settle(session, { _tag: "Error", id: message.answers, error: brokenAnswer })
        break
      default:
        this.settle(session, message)
    }
  }

  private settle(session: LiveSession, response: JsonRpc.Response): void {
    if (session.questions.settle(response) || !isQuestionId(response.id)) return
    this.passOn(session, { _tag: "Answer", response })
  }

  /** For what may concern another process. It is written to the store, so it counts as a call while it waits. */
  private passOn(session: LiveSession, message: RelayMessage): void {
    if (session.stored.transport === "http") this.host.fork(this.host.calls.admit(this.sessions.tell(session, message)))
  }

  /** Why this session cannot send this batch, if it cannot. */
  checkBatch(session: LiveSession | undefined, { messages }: JsonRpc.Batch): McpError.McpError | undefined {
    if (session?.stored.revision !== "2025-03-26") {
      return McpError.invalidRequest("Batches need a session of revision 2025-03-26. Send one message at a time.")
    }
    return messages.length > maxBatchSize
      ? McpError.invalidRequest(`A batch may hold ${maxBatchSize} messages at most`)
      : undefined
  }

  private receiveBatch(session: LiveSession, messages: ReadonlyArray<JsonRpc.Message>, writer: ResponseWriter): void {
    const shared = gathering(writer, messages.filter(needsAnswer).length)
    for (const message of messages) this.receive(session, message, shared)
  }

  private hear(session: LiveSession, { method, params }: JsonRpc.Notification): void {
    const { host } = this
    const { caller } = session
    if (method === "notifications/initialized") return
    if (method === "notifications/cancelled") {
      const { requestId } = params
      if (cancel(session.calls, requestId) || !JsonRpc.isId(requestId)) return
      if (String(requestId).length <= maxRelayedIdLength) this.passOn(session, { _tag: "Cancel", requestId })
      return
    }
    const passed = host.pipeline.notification({ method, params }, { caller, direction: "client-to-server" }, (sent) =>
      host.handler.notify(sent, caller)
    )
    host.fork(host.calls.admit(passed))
  }

  private answer(session: LiveSession, { method, params }: JsonRpc.Request, exchange: Exchange): Work {
    const { host } = this
    switch (method) {
      case "ping":
        return Effect.succeed({})
      case "initialize":
        return McpError.invalidRequest("This session is initialized already")
      case "subscriptions/listen":
        return McpError.methodNotFound(method)
      case "logging/setLevel":
        return isLogLevel(params.level)
          ? Effect.as(this.sessions.update(session, { logLevel: params.level }), {})
          : McpError.invalidParams(`"level" must be one of ${Mcp.logLevels.join(", ")}`)
      case "resources/subscribe":
      case "resources/unsubscribe":
        return typeof params.uri === "string" && params.uri.length <= maxUriLength
          ? this.setSubscribed(session, exchange, params.uri, method === "resources/subscribe")
          : McpError.invalidParams(`"uri" must be the URI of a resource, of ${maxUriLength} characters at most`)
    }
    const router = routerOf(host.handler, exchange.caller)
    const served = host.pipeline.complete({ method, params: Meta.withoutHop(params) }, exchange, router)
    return Effect.matchEffect(served, {
      onSuccess: (result) => Effect.succeed(downgradeResult(method, result, session.stored.revision)),
      onFailure: (error) => downgradeError(method, error)
    })
  }

  private setSubscribed(session: LiveSession, exchange: Exchange, uri: string, isWanted: boolean): Work {
    const uris = session.subscribedUris
    if (isWanted && uris.length >= maxSubscriptions && !uris.includes(uri)) return tooManySubscriptions()
    const params = { notifications: { resourceSubscriptions: [uri] } }
    const listening = subscribe(this.host, exchange, params, (change) => session.deliver(change))
    return (isWanted ? session.subscribe(uri, listening) : session.unsubscribe(uri)).pipe(
      Effect.andThen(() => this.sessions.update(session, { subscriptions: session.subscribedUris })),
      Effect.as({})
    )
  }
}
