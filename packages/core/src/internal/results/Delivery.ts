/** The last step of a call: puts the result in the shape in which the caller's model will get all of it, once. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { isObject, type JsonObject, keepSpelling, objectOrEmpty } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import * as Effect from "effect/Effect"
import type { Caller } from "../../Call.js"
import type { Message } from "../pipeline/Message.js"
import { blocksOf, withoutStructured } from "./forms.js"
import { checkerOf } from "./outputSchema.js"

/** The member of `structuredContent` that holds the notices, for agents that show their model nothing else. */
export const noticeKey = "signalbox_notice"

const maxCallers = 10_000

/**
 * What an agent gives its model of a result that has both forms.
 *
 * - `text`: the content.
 * - `structured`: the structured content, and the blocks that are not text.
 * - `both`: the whole result in a script, and otherwise the structured content. It checks no output schema.
 */
type Reading = "text" | "structured" | "both"

/** By the start of the client's name, since proxies such as mcp-remote add to it. */
const readings: ReadonlyArray<readonly [name: string, reading: Reading]> = [
  ["claude-code", "structured"],
  ["codex", "both"],
  ["gemini-cli", "text"],
  ["opencode", "text"]
]

const readingOf = ({ client }: Caller): Reading | undefined =>
  readings.find(([name]) => typeof client?.name === "string" && client.name.startsWith(name))?.[1]

/** The schema with the notices as an optional member, if it forbids or restricts members that it does not name. */
const withNoticeProperty = (schema: JsonObject): JsonObject => {
  const { additionalProperties = true, unevaluatedProperties = true, properties } = schema
  if (additionalProperties === true && unevaluatedProperties === true) return schema
  return { ...schema, properties: { ...objectOrEmpty(properties), [noticeKey]: { type: "string" } } }
}

const withNoticeMember = (structured: JsonObject, notice: string): JsonObject => {
  // An upstream Signalbox may have left one.
  const earlier = structured[noticeKey]
  const told = typeof earlier === "string" ? `${earlier}\n${notice}` : notice
  return keepSpelling({ ...structured, [noticeKey]: told }, structured)
}

/** A result of Signalbox's own says everything in each form, so an agent that would show it twice gets it once. */
const saidOnce = (result: Mcp.Result, reading: Reading | undefined): Mcp.Result => {
  if (Meta.of(result)[Meta.sameForms] !== true || !isObject(result.structuredContent)) return result
  if (reading === "both") return withoutStructured(result)
  if (reading !== "structured") return result
  // `data` is `answer`, parsed.
  const { data: _, ...rest } = result.structuredContent
  return { ...result, structuredContent: rest }
}

const keyOf = ({ principal, session, client }: Caller): string => JSON.stringify([principal, session, client?.name])

const noticesOf = ({ notices, structuredNotice }: Message): ReadonlyArray<string> =>
  structuredNotice === undefined ? notices : [...notices, structuredNotice]

export class Delivery {
  /** For each caller that has listed the tools here, whether every list allowed for notices. */
  private readonly allowsNotices = new Recent<string, boolean>(maxCallers)

  /** Most results go out as they are, which takes no Effect. */
  concerns(message: Message, result: Mcp.Result): boolean {
    const { method } = message.request
    if (method !== "tools/call") return method === "tools/list"
    return (
      result.structuredContent !== undefined &&
      (noticesOf(message).length > 0 || Meta.of(result)[Meta.sameForms] === true)
    )
  }

  /** `result` already has the message's notices as text. */
  deliver(message: Message, result: Mcp.Result): Effect.Effect<Mcp.Result> {
    if (message.request.method === "tools/list") return Effect.succeed(this.listed(message, result))
    const reading = readingOf(message.requestor.caller)
    const single = saidOnce(result, reading)
    const needsNotice = noticesOf(message).length > 0 && reading !== "text" && single.structuredContent !== undefined
    return needsNotice ? this.withNotices(message, single, reading) : Effect.succeed(single)
  }

  /** Output schemas allow for notices while an interceptor may give one, and are otherwise left alone. */
  private listed({ requestor, chain }: Message, result: Mcp.Result): Mcp.Result {
    const { caller } = requestor
    if (readingOf(caller) === "text" || !Array.isArray(result.tools)) return result
    const mayNotice = chain.some((interceptor) => interceptor.givesNotices !== false)
    const key = keyOf(caller)
    this.allowsNotices.set(key, mayNotice && this.allowsNotices.get(key) !== false)
    if (!mayNotice) return result
    const tools = result.tools.map((tool) =>
      isObject(tool) && isObject(tool.outputSchema)
        ? { ...tool, outputSchema: withNoticeProperty(tool.outputSchema) }
        : tool
    )
    return { ...result, tools }
  }

  private withNotices(message: Message, result: Mcp.Result, reading: Reading | undefined): Effect.Effect<Mcp.Result> {
    const text = noticesOf(message).join("\n")
    const given = result.structuredContent
    const told = isObject(given) ? withNoticeMember(given, text) : undefined
    return Effect.map(reading === "both" ? Effect.succeed(true) : this.isAccepted(message, told), (isAccepted) => {
      if (told !== undefined && isAccepted) return { ...result, structuredContent: told }
      if (reading !== "structured") return result
      const resource = { type: "resource", resource: { uri: "signalbox:notice", mimeType: "text/plain", text } }
      return { ...result, content: [resource, ...blocksOf(result)] }
    })
  }

  /** Whether this structured content fits the output schema as the caller knows it. */
  private isAccepted({ route, requestor }: Message, structured: unknown): Effect.Effect<boolean> {
    const schema = route?.tool?.outputSchema
    if (!isObject(schema)) return Effect.succeed(route?.tool !== undefined)
    const known = this.allowsNotices.get(keyOf(requestor.caller)) ? withNoticeProperty(schema) : schema
    return Effect.map(checkerOf(known), (checker) => checker.fits(structured))
  }
}
