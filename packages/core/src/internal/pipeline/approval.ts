/** Asks the person at the agent to decide a pause, by elicitation. */
import type * as Mcp from "@signalbox/protocol/Mcp"
import { lacking } from "@signalbox/protocol/Method"
import { isObject, isSameJson, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { escapeInvisible } from "@signalbox/shared/Wording"
import * as Record from "effect/Record"
import type { Caller } from "../../Call.js"
import type { Decision } from "../../PauseController.js"
import type { Message } from "./Message.js"

const method = "elicitation/create"
const maxShown = 2000

/** The question's name in `inputRequests`. */
export const approvalKey = "signalbox_approval"

/** It has fields, since some clients accept an empty form without showing it. */
const requestedSchema = {
  type: "object",
  properties: {
    approve: { type: "boolean", title: "Run this call", default: true },
    reason: { type: "string", title: "If not, what to tell the agent", maxLength: 10_000 }
  }
}

export const canBeAsked = ({ capabilities }: Caller): boolean => lacking(capabilities, { method }) === undefined

/** An earlier rule may have filled in a secret, which the client must not get. */
const withoutEdits = (value: unknown, sent: unknown): unknown => {
  if (isSameJson(value, sent) || typeof value === "number" || typeof value === "boolean") return value
  if (!isObject(value)) return "[set by an earlier rule]"
  return Record.map(value, (member, key) => withoutEdits(member, objectOrEmpty(sent)[key]))
}

const inputOf = ({ method, params }: Mcp.Request): unknown => {
  const { _meta, ...rest } = params
  return method === "tools/call" ? (params.arguments ?? {}) : rest
}

export const questionFor = (
  message: Message,
  { rule, reason, where }: { readonly rule: string; readonly reason: string | undefined; readonly where: string }
): Mcp.Request => {
  const server = message.route?.server
  const subject = `${message.tool ?? message.request.method}${server === undefined ? "" : ` on '${server}'`}`
  const input = escapeInvisible(printJson(withoutEdits(inputOf(message.request), inputOf(message.sent))))
  const rest = input.length - maxShown
  const lines = [
    escapeInvisible(`Run ${subject}? Rule '${rule}' paused it${reason === undefined ? "." : `: ${reason}`}`),
    rest > 0 ? `${input.slice(0, maxShown)}… and ${rest} more characters, which are not shown here.` : input,
    ...(where === "" ? [] : [`You can also read it in full, edit it and decide ${where}`])
  ]
  return { method, params: { message: lines.join("\n"), requestedSchema } }
}

/** A dialog that is dismissed, or an answer that is none, decides nothing. */
export const decisionIn = ({ action, content }: JsonObject): Decision | undefined => {
  const { approve = true, reason } = objectOrEmpty(content)
  if (action === "accept" && approve === true) return { _tag: "Resume" }
  if (action !== "accept" && action !== "decline") return undefined
  return {
    _tag: "Reject",
    reason: typeof reason === "string" ? reason.trim().slice(0, 10_000) || undefined : undefined
  }
}

export const approverAt = ({ principal, client }: Caller): string =>
  `${principal} in ${client?.name.slice(0, 100) ?? "the client"}`
