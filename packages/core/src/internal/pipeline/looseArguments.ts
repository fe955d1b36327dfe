/** Finds what rules would read one way, and a lenient server another. Such a call does not run. */
import type * as Mcp from "@signalbox/protocol/Mcp"
import { isObject } from "@signalbox/shared/Json"
import { contradictions, foldCase } from "../decodeJsonStrings.js"
import type { Message } from "./Message.js"

const maxProblems = 10

const inEnvelope = ({ params }: Mcp.Request): string | undefined => {
  if (!isObject(params.arguments ?? {})) return '"arguments" must be an object'
  for (const key in params) {
    if (key === "name" || key === "arguments") continue
    const folded = foldCase(key)
    if (folded === "name" || folded === "arguments") return `"${key}" must be written "${folded}"`
  }
  return undefined
}

/** Signalbox's own tools check their arguments themselves. What a rule or a person wrote is left as it is. */
const inArguments = ({ route, request, original }: Message): string | undefined => {
  const schema = route?.tool?.inputSchema
  if (route?.server === undefined || !isObject(schema)) return undefined
  const found = contradictions(request.params.arguments, schema)
  if (found.length === 0) return undefined
  const sent = new Set(contradictions(original.params.arguments, schema))
  const problems = found.filter((problem) => sent.has(problem))
  return problems.slice(0, maxProblems).join("; ") || undefined
}

/** Why the request, as the chain left it, must not run. */
export const looseArguments = (message: Message): string | undefined => {
  const { method } = message.request
  if (method !== "tools/call" && method !== "prompts/get") return undefined
  const problem = inEnvelope(message.request) ?? inArguments(message)
  return problem && `Invalid arguments: ${problem}. The call did not run, as rules cannot judge it in this form.`
}
