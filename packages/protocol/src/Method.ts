import { asText, isObject, type JsonObject } from "@signalbox/shared/Json"
import type * as Mcp from "./Mcp.js"

/** The key under which a capability declares the tasks of revision 2026-07-28. */
export const tasksExtension = "io.modelcontextprotocol/tasks"

/** What a list method returns its items under, and the field that tells them apart. */
export interface Listing {
  readonly items: string
  readonly key: string
}

export const listings: ReadonlyMap<string, Listing> = new Map([
  ["tools/list", { items: "tools", key: "name" }],
  ["prompts/list", { items: "prompts", key: "name" }],
  ["resources/list", { items: "resources", key: "uri" }],
  ["resources/templates/list", { items: "resourceTemplates", key: "uriTemplate" }]
])

/** The methods whose result may be `input_required`. */
export const mayAsk: ReadonlySet<string> = new Set(["tools/call", "prompts/get", "resources/read"])

/** Whether the result carries `ttlMs` and `cacheScope`. */
export const isCacheable = (method: string): boolean =>
  listings.has(method) || method === "resources/read" || method === "server/discover"

/** Whether a subscription with this filter wants this notification. */
export const isWanted = (filter: Mcp.SubscriptionFilter, { method, params }: Mcp.Notification): boolean => {
  switch (method) {
    case "notifications/tools/list_changed":
      return filter.toolsListChanged === true
    case "notifications/prompts/list_changed":
      return filter.promptsListChanged === true
    case "notifications/resources/list_changed":
      return filter.resourcesListChanged === true
    case "notifications/resources/updated":
      // An update may name a part of the resource that was subscribed to.
      return (filter.resourceSubscriptions ?? []).some(
        (uri) => params.uri === uri || asText(params.uri).startsWith(uri.endsWith("/") ? uri : `${uri}/`)
      )
    default:
      return false
  }
}

const lacksElicitation = (has: JsonObject | undefined, params: JsonObject): JsonObject | undefined => {
  if (params.mode === "url") return has?.url === undefined ? { elicitation: { url: {} } } : undefined
  if (has === undefined) return { elicitation: {} }
  // An empty object is how clients declared forms before there were modes.
  return has.form === undefined && has.url !== undefined ? { elicitation: { form: {} } } : undefined
}

/** The capabilities that a client lacks for answering this question, if any. */
export const lacking = (
  capabilities: Mcp.ClientCapabilities,
  question: { readonly method: string; readonly params?: unknown }
): JsonObject | undefined => {
  const params = isObject(question.params) ? question.params : {}
  switch (question.method) {
    case "elicitation/create":
      return lacksElicitation(capabilities.elicitation ?? undefined, params)
    case "sampling/createMessage":
      if (!capabilities.sampling) return { sampling: {} }
      return params.tools !== undefined && capabilities.sampling.tools === undefined
        ? { sampling: { tools: {} } }
        : undefined
    case "roots/list":
      return capabilities.roots ? undefined : { roots: {} }
    default:
      return undefined
  }
}
