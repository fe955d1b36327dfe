import { isObject, type JsonObject } from "@signalbox/shared/Json"

export const protocolVersion = "io.modelcontextprotocol/protocolVersion"
export const clientInfo = "io.modelcontextprotocol/clientInfo"
export const clientCapabilities = "io.modelcontextprotocol/clientCapabilities"
export const logLevel = "io.modelcontextprotocol/logLevel"
export const subscriptionId = "io.modelcontextprotocol/subscriptionId"
export const serverInfo = "io.modelcontextprotocol/serverInfo"

/** Ours: true on a tool's result whose `content` and `structuredContent` each say all of it. */
export const sameForms = "signalbox/sameForms"

/** The keys that describe one hop. Each side writes its own; every other key travels end to end. */
const perHop: ReadonlySet<string> = new Set([
  protocolVersion,
  clientInfo,
  clientCapabilities,
  logLevel,
  subscriptionId,
  serverInfo,
  "progressToken"
])

const none: JsonObject = Object.freeze({})

/** The `_meta` of parameters or of a result. */
export const of = (holder: JsonObject): JsonObject => (isObject(holder._meta) ? holder._meta : none)

export const add = (holder: JsonObject, entries: JsonObject): JsonObject => ({
  ...holder,
  _meta: holder._meta === undefined ? entries : { ...of(holder), ...entries }
})

/** `holder` without the per-hop keys, and without `_meta` if nothing else was in it. */
export const withoutHop = (holder: JsonObject): JsonObject => {
  if (!isObject(holder._meta)) return holder
  const { _meta, ...rest } = holder
  const meta = holder._meta
  const kept = Object.keys(meta).filter((key) => !perHop.has(key))
  return kept.length === 0 ? rest : { ...rest, _meta: Object.fromEntries(kept.map((key) => [key, meta[key]])) }
}

/** On a tool that the gateway lists a second time under another name: the name that rules and tapes know it by. */
export const aliasOf = "signalbox/aliasOf"
