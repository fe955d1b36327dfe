/** Turns the handlers in a Client's options into its capabilities and its answers. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Ask, Options } from "./types.js"

export const capabilitiesOf = ({ onElicit, onSample, roots, capabilities }: Options): Mcp.ClientCapabilities => ({
  ...(onElicit && { elicitation: { form: {} } }),
  ...(onSample && { sampling: {} }),
  ...(roots && { roots: { listChanged: true } }),
  ...capabilities
})

const withDefaults = ({ requestedSchema }: JsonObject, answer: Mcp.ElicitResult): Mcp.ElicitResult => {
  if (answer.action !== "accept" || requestedSchema === undefined) return answer
  const defaults = Object.entries(objectOrEmpty(objectOrEmpty(requestedSchema).properties))
    .map(([name, field]) => [name, objectOrEmpty(field).default])
    .filter(([, value]) => value !== undefined)
  return { ...answer, content: { ...Object.fromEntries(defaults), ...answer.content } }
}

export const answerer =
  ({ onElicit, onSample, roots, onRequest }: Options): Ask =>
  (question) => {
    const { method, params } = question
    if (method === "elicitation/create" && onElicit) {
      return Effect.map(onElicit(params), (answer) => withDefaults(params, answer))
    }
    if (method === "sampling/createMessage" && onSample) return onSample(params)
    if (method === "roots/list" && roots) return Effect.map(roots, (list) => ({ roots: list }))
    return onRequest?.(question) ?? McpError.methodNotFound(method)
  }
