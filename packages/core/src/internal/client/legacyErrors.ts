/** Two errors of the handshake revisions are forbidden in revision 2026-07-28, which has other ways to say them. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { mayAsk } from "@signalbox/protocol/Method"
import { objectOrEmpty, objectsIn } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Outcome } from "./Pending.js"

/** Marks the round after error -32042. The server never made this state, so it is not sent. */
const visitState = "signalbox/url-elicitation"

const asVisits = ({ method }: Mcp.Request, { message, data }: McpError.McpError): Outcome => {
  const { elicitations } = objectOrEmpty(data)
  const visits = objectsIn(elicitations)
  if (visits.length === 0 || !mayAsk.has(method)) return McpError.invalidRequest(message, data)
  const questions = visits.map((params, index) => [`url-${index + 1}`, { method: "elicitation/create", params }])
  return Effect.succeed({
    resultType: "input_required",
    inputRequests: Object.fromEntries(questions),
    requestState: visitState
  })
}

export const translateError = (request: Mcp.Request, error: McpError.McpError): Outcome => {
  if (error.code === McpError.Code.UrlElicitationRequired) return asVisits(request, error)
  if (error.code !== McpError.Code.ResourceNotFound || !request.method.startsWith("resources/")) return error
  return McpError.invalidParams(error.message, error.data ?? { uri: request.params.uri })
}

export const followsVisits = (request: Mcp.Request): boolean => request.params.requestState === visitState

/** The request as it first was, if the user agreed to every visit. */
export const afterVisits = ({ method, params }: Mcp.Request): Effect.Effect<Mcp.Request, McpError.McpError> => {
  const { inputResponses, requestState: _, ...original } = params
  return Object.values(objectOrEmpty(inputResponses)).every((answer) => objectOrEmpty(answer).action === "accept")
    ? Effect.succeed({ method, params: original })
    : McpError.blocked("The server needs the user to open a link first, and the user declined")
}
