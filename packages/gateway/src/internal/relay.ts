/** Sends a routed request to its upstream, bridging the two ways in which a server asks a client. */
import type * as Call from "@signalbox/core/Call"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { mayAsk } from "@signalbox/protocol/Method"
import { isObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Answer } from "./Callers.js"
import type { Destination, Parking } from "./Parking.js"
import type { Pool } from "./Pool.js"
import { profileOf } from "./sharing.js"
import { type Outcome, UpstreamCall } from "./UpstreamCall.js"

/**
 * A server with a handshake asks for roots once and keeps them. A client without a session does not say when
 * they change, so it is asked before each call.
 */
const askForRoots: Mcp.InputRequired = {
  resultType: "input_required",
  inputRequests: { roots: { method: "roots/list" } },
  requestState: "signalbox:roots"
}

const splitRoots = (request: Mcp.Request): readonly [Mcp.Request, Mcp.Result | undefined] => {
  const { requestState, inputResponses, ...params } = request.params
  if (requestState !== askForRoots.requestState) return [request, undefined]
  const { roots } = objectOrEmpty(inputResponses)
  return [{ method: request.method, params }, isObject(roots) ? roots : undefined]
}

export const relay = (
  parking: Parking,
  pool: Pool,
  destination: Destination,
  request: Mcp.Request,
  call: Call.Service
): Outcome => {
  const { caller } = call
  const isAskedInRounds = caller.peer === undefined && mayAsk.has(request.method) && pool.era !== "modern"
  const needsRoots = () => isAskedInRounds && pool.asksForRoots && caller.capabilities.roots !== undefined
  // An inner call has no rounds with the client, so there is no retry to wait for.
  if (!isAskedInRounds || call.depth > 0 || !profileOf(caller).canBeAsked) {
    const upstreamCall = new UpstreamCall(pool, call, (question) => call.ask(question))
    return upstreamCall.run(request, needsRoots() ? "unknown" : undefined)
  }
  const [sent, roots] = splitRoots(request)
  // The server may first ask for roots while this call waits for its turn.
  const rootsFirst = () => (roots === undefined && needsRoots() ? askForRoots : undefined)
  if (rootsFirst() !== undefined) return Effect.succeed(askForRoots)
  return parking.start(pool, destination, call, (upstreamCall) => upstreamCall.run(sent, roots, rootsFirst))
}

/** That a server is down is news for the agent, which gets to read a tool error but seldom a JSON-RPC one. */
export const failure = (method: string, message: string): Answer =>
  method === "tools/call" ? Effect.succeed(Mcp.toolError(message)) : McpError.unavailable(message)
