/** What a replay lists and says of itself: what the tape recorded, completed from the calls on it. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { type Listing, listings } from "@signalbox/protocol/Method"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import type { Description } from "../../Handler.js"
import { unionOfCapabilities } from "../../HandlerMerge.js"
import { itemsOf } from "../../Lists.js"
import type { Entry } from "../../TapeRecorder.js"
import { decodeJsonStrings } from "../decodeJsonStrings.js"
import type { RecordingIndex } from "./RecordingIndex.js"
import type { Recording } from "./recordings.js"

/** One answer to a list method or `server/discover` that has all that these answers have. */
export const joinLists = (method: string, entries: ReadonlyArray<Entry>): Mcp.Result => {
  const results = entries.map(({ result }) => result ?? {})
  const { nextCursor: _, ...first } = results[0] ?? {}
  const listing = listings.get(method)
  if (listing === undefined) {
    return {
      ...first,
      capabilities: results.map((each) => objectOrEmpty(each.capabilities)).reduce(unionOfCapabilities, {})
    }
  }
  const items = new Map(results.flatMap((each) => itemsOf(each, listing)).map((item) => [item[listing.key], item]))
  return { ...first, [listing.items]: [...items.values()] }
}

const description = "Known from its recorded calls only."

/** For each list, the method that uses its items, and an item made up from such a call. */
const uses: Readonly<Record<string, readonly [string, (recording: Recording) => JsonObject]>> = {
  "tools/list": [
    "tools/call",
    ({ request, entry }) => ({
      name: request.params.name,
      description,
      inputSchema: { type: "object" },
      annotations: { readOnlyHint: entry.readOnly }
    })
  ],
  "prompts/list": ["prompts/get", ({ request }) => ({ name: request.params.name, description })],
  "resources/list": ["resources/read", ({ request: { params } }) => ({ uri: params.uri, name: params.uri })]
}

const capabilityOf = { tools: "tools/call", prompts: "prompts/get", resources: "resources/read" }

/** The gateway's tool that stands for all that it hides. Tapes name the real tool in its place. */
const proxyTool = "call_tool"

export class ReplayLists {
  readonly description: Description
  private readonly listed = new Map<string, ReadonlyMap<unknown, JsonObject>>()
  private readonly unlisted = new Map<string, ReadonlyMap<unknown, JsonObject>>()

  constructor(private readonly index: RecordingIndex) {
    for (const [method, listing] of listings) {
      const byKey = (items: ReadonlyArray<JsonObject>) => new Map(items.map((item) => [item[listing.key], item]))
      const listed = byKey(this.recordingsOf(method).flatMap(({ entry }) => itemsOf(entry.result ?? {}, listing)))
      const use = uses[method]
      // A resource may come from a template, and `call_tool` reaches tools that are meant to be unlisted.
      const isComplete = (listed.size > 0 && method !== "tools/list") || listed.has(proxyTool)
      const used = isComplete || use === undefined ? [] : this.recordingsOf(use[0]).map(use[1])
      this.listed.set(method, listed)
      this.unlisted.set(method, byKey(used.filter(({ [listing.key]: key }) => !listed.has(key))))
    }
    const recorded = this.aggregated("server/discover") ?? this.recordingsOf("server/discover")[0]?.entry.result ?? {}
    const used = Object.entries({ ...capabilityOf, completions: "completion/complete" })
      .filter(([name, method]) => index.of(method).length + index.of(`${name}/list`).length > 0)
      .map(([name]) => [name, {}])
    const needed = recorded.capabilities === undefined ? { tools: {}, logging: {} } : {}
    const implied = recorded.capabilities === undefined ? Object.fromEntries(used) : this.forUnlisted()
    this.description = {
      ...recorded,
      capabilities: unionOfCapabilities(objectOrEmpty(recorded.capabilities), { ...needed, ...implied })
    }
  }

  tool(name: unknown): Mcp.Tool | undefined {
    return (this.listed.get("tools/list")?.get(name) ?? this.unlisted.get("tools/list")?.get(name)) as Mcp.Tool
  }

  /** Where several servers answered this method, each for itself: all that they said, as one answer. */
  aggregated(method: string): Mcp.Result | undefined {
    const entries = this.recordingsOf(method).map(({ entry }) => entry)
    return new Set(entries.map(({ server }) => server)).size > 1 ? joinLists(method, entries) : undefined
  }

  /** A recorded page, or none, with what was used and never listed added to the last page. */
  complete(method: string, listing: Listing, page: Mcp.Result = {}): Mcp.Result {
    const added = page.nextCursor === undefined ? (this.unlisted.get(method)?.values() ?? []) : []
    return { ...page, [listing.items]: [...itemsOf(page, listing), ...added] }
  }

  /** The request as a live server would have resolved it before it was recorded. */
  resolve(request: Mcp.Request): Mcp.Request {
    if (request.method !== "tools/call") return request
    const decoded = (params: JsonObject) =>
      decodeJsonStrings(params, objectOrEmpty(this.tool(params.name)?.inputSchema))
    const real = Meta.of(this.tool(request.params.name) ?? {})[Meta.aliasOf]
    const params = decoded(real === undefined ? request.params : { ...request.params, name: real })
    const { name, arguments: args = {} } = objectOrEmpty(params.arguments)
    const isProxy = params.name === proxyTool && this.tool("find_tools") !== undefined && typeof name === "string"
    return { method: request.method, params: isProxy ? decoded({ ...params, name, arguments: args }) : params }
  }

  private forUnlisted(): JsonObject {
    const names = Object.keys(capabilityOf).filter((name) => this.unlisted.get(`${name}/list`)?.size)
    return Object.fromEntries(names.map((name) => [name, {}]))
  }

  private recordingsOf(method: string): ReadonlyArray<Recording> {
    return this.index
      .of(method)
      .flatMap(({ recordings }) => recordings.filter(({ entry }) => entry.result !== undefined))
  }
}
