/** Opens a channel and finds the revision that the server speaks. */

import * as Mcp from "@signalbox/protocol/Mcp"
import { Code } from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import * as Revision from "@signalbox/protocol/Revision"
import { asText, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { ClientError } from "../../ClientError.js"
import type { ClientTransport } from "../../ClientTransport.js"
import type { Description } from "../../Handler.js"
import { isHandshake } from "../protocolChecks.js"
import type { Failure, Options } from "./types.js"
import { type Owner, Wire } from "./Wire.js"

export interface Identity {
  readonly clientInfo: Mcp.Implementation
  readonly capabilities: Mcp.ClientCapabilities
}

export interface Terms extends Identity {
  readonly wanted: NonNullable<Options["revision"]>
  readonly connectMillis: number
}

export interface Agreement {
  readonly wire: Wire
  readonly revision: Revision.Revision
  readonly server: Description
}

/** How long a probe may go unanswered before the handshake is tried beside it. */
const patience = Duration.seconds(2)

export const envelopeOf = ({ clientInfo, capabilities }: Identity): JsonObject => ({
  [Meta.protocolVersion]: Revision.modern,
  [Meta.clientInfo]: clientInfo,
  [Meta.clientCapabilities]: capabilities
})

const agree = (wire: Wire, revision: Revision.Revision, said: JsonObject): Agreement => ({
  wire,
  revision,
  server: {
    ...Meta.withoutHop(said),
    capabilities: objectOrEmpty(said.capabilities),
    serverInfo: [Meta.of(said)[Meta.serverInfo], said.serverInfo].find(Schema.is(Mcp.Implementation))
  }
})

const initialize = (wire: Wire, terms: Terms, timeoutMillis = terms.connectMillis) => {
  const { wanted, clientInfo, capabilities } = terms
  const protocolVersion = isHandshake(wanted) ? wanted : Revision.handshake[0]
  const request = { method: "initialize", params: { protocolVersion, capabilities, clientInfo } }
  return Effect.flatMap(
    wire.call(request, { revision: undefined, timeoutMillis }, {}),
    ({ protocolVersion: chosen, ...said }) => {
      const allowed: ReadonlyArray<string> = isHandshake(wanted) ? [wanted] : Revision.handshake
      if (isHandshake(chosen) && allowed.includes(chosen)) return Effect.succeed(agree(wire, chosen, said))
      return wire.error("Invalid", `It speaks revision ${asText(chosen).slice(0, 40)}, not ${allowed.join(" or ")}`)
    }
  )
}

const confirm = Effect.fnUntraced(function* (agreement: Agreement) {
  const { wire, revision } = agreement
  wire.revision = revision
  wire.notify({ method: "notifications/initialized", params: {} })
  yield* wire.channel.taken ?? Effect.void
  yield* wire.channel.attend ?? Effect.void
  return agreement
})

export const handshake = (wire: Wire, terms: Terms): Effect.Effect<Agreement, Failure> =>
  Effect.flatMap(initialize(wire, terms), confirm)

const supportedBy = (error: Failure): ReadonlyArray<unknown> | undefined => {
  if (error._tag !== "McpError" || error.code !== Code.UnsupportedRevision) return undefined
  const { supported } = objectOrEmpty(error.data)
  return Array.isArray(supported) ? supported : []
}

const discover = (wire: Wire, terms: Terms): Effect.Effect<Agreement, Failure> => {
  const sending = { revision: Revision.modern, meta: envelopeOf(terms), timeoutMillis: terms.connectMillis } as const
  return wire.call({ method: "server/discover", params: {} }, sending, {}).pipe(
    Effect.retry({ times: 1, while: (error) => supportedBy(error)?.includes(Revision.modern) === true }),
    Effect.flatMap(({ supportedVersions, resultType: _, ...said }) =>
      Array.isArray(supportedVersions) && supportedVersions.includes(Revision.modern)
        ? Effect.succeed(agree(wire, Revision.modern, said))
        : wire.error("Invalid", `It does not speak revision ${Revision.modern}`)
    )
  )
}

/** Whether a probe that failed like this leaves the handshake worth trying. */
const mayBeLegacy = (error: Failure): boolean => {
  if (error._tag === "McpError") {
    const isModern = error.code === Code.HeaderMismatch || error.code === Code.MissingCapability
    return supportedBy(error)?.some(isHandshake) ?? !isModern
  }
  if (error.reason === "Refused") return error.status !== 429 && (error.status ?? 0) <= 501
  return error.reason === "Lost" || error.reason === "Invalid"
}

type Again = (how: typeof handshake) => Effect.Effect<Agreement, Failure>

/** The probe is unanswered: the server is slow to start, ignores what it does not know, or was broken by it. */
const afterSilence = Effect.fnUntraced(function* (
  wire: Wire,
  terms: Terms,
  probe: Fiber.Fiber<Either.Either<Agreement, Failure>>,
  again: Again
) {
  const greeted = yield* Effect.either(initialize(wire, terms, terms.connectMillis / 2))
  const probed = yield* Effect.timeoutOption(Fiber.join(probe), Either.isRight(greeted) ? 10 : patience)
  const modern = Option.flatMap(probed, Either.getRight)
  // A server of both eras now takes this connection for one with a handshake.
  if (Option.isSome(modern)) return Either.isRight(greeted) ? yield* again(discover) : modern.value
  if (Either.isRight(greeted)) return yield* confirm(greeted.right)
  return greeted.left._tag === "McpError" ? yield* greeted.left : yield* again(handshake)
})

const detect = Effect.fnUntraced(function* (wire: Wire, terms: Terms, again: Again) {
  const probe = yield* Effect.forkScoped(Effect.either(discover(wire, terms)))
  const alwaysAnswers = wire.channel.transport === "http"
  const early = yield* Effect.timeoutOption(Fiber.join(probe), alwaysAnswers ? Duration.infinity : patience)
  if (Option.isNone(early)) return yield* afterSilence(wire, terms, probe, again)
  if (Either.isRight(early.value)) return early.value.right
  if (!mayBeLegacy(early.value.left)) return yield* early.value.left
  // Some servers exit on a request that they do not know.
  return yield* Effect.catchIf(
    handshake(wire, terms),
    () => wire.reasonClosed !== undefined,
    () => again(handshake)
  )
}, Effect.scoped)

const asksForFallback = (error: Failure): boolean =>
  error._tag === "ClientError" && error.reason === "Refused" && [400, 404, 405].includes(error.status ?? 0)

export const negotiate: (
  transport: ClientTransport,
  owner: Owner,
  terms: Terms
) => Effect.Effect<Agreement, Failure, Scope.Scope> = Effect.fnUntraced(function* (transport, owner, terms) {
  const outer = yield* Effect.scope
  let current: Scope.CloseableScope | undefined

  /** Closes the channel that is open, if any, and opens another. */
  const open = Effect.fnUntraced(function* (next: ClientTransport) {
    if (current !== undefined) yield* Scope.close(current, Exit.void)
    current = yield* Scope.fork(outer, ExecutionStrategy.sequential)
    const wire = new Wire(owner)
    wire.channel = yield* Scope.extend(next.open(wire), current).pipe(
      Effect.mapError(({ reason, message, status }) => wire.error(reason, message, status))
    )
    yield* Scope.addFinalizer(
      current,
      Effect.sync(() => wire.closed("The Client was closed"))
    )
    return wire
  })
  const over = (next: ClientTransport, how: typeof handshake) => Effect.flatMap(open(next), (wire) => how(wire, terms))
  const auto: typeof handshake = (wire) => detect(wire, terms, (how) => over(transport, how))

  const { wanted, connectMillis } = terms
  const { fallback, needsHandshake } = transport
  const asNamed = wanted === Revision.modern ? discover : handshake
  const first = wanted === "auto" && !needsHandshake ? auto : asNamed
  const agreement = yield* over(transport, first).pipe(
    Effect.catchIf(asksForFallback, (error) =>
      fallback === undefined || wanted === Revision.modern
        ? Effect.fail(error)
        : Effect.mapError(over(fallback, handshake), (second) => (asksForFallback(second) ? error : second))
    ),
    Effect.timeoutFail({
      duration: connectMillis,
      onTimeout: () =>
        new ClientError({
          reason: "TimedOut",
          message: `${owner.name}: It did not answer as an MCP server within ${Duration.format(connectMillis)}`
        })
    })
  )
  agreement.wire.revision = agreement.revision
  return agreement
})
