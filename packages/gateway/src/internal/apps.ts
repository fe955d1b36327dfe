/**
 * MCP Apps: tools that come with a page, which the client shows and which calls its server's tools in turn. A page
 * knows those tools by their own names, and its URI need not be listed.
 */

import { unescape as percentDecode } from "node:querystring"
import type { Caller } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import type { Entry, PublishedList } from "./PublishedList.js"

export const appsExtension = "io.modelcontextprotocol/ui"

/** Older spellings of `_meta.ui.resourceUri`, which clients still read. */
const flatKeys = ["ui/resourceUri", "openai/outputTemplate"]

export const showsApps = ({ capabilities }: Caller): boolean => isObject(capabilities.extensions?.[appsExtension])

const uiOf = (tool: JsonObject): JsonObject => objectOrEmpty(Meta.of(tool).ui)

export const pageOf = (tool: JsonObject): string | undefined =>
  [uiOf(tool).resourceUri, ...flatKeys.map((key) => Meta.of(tool)[key])].find((uri) => typeof uri === "string")

export const isVisibleTo = (user: "model" | "app", tool: JsonObject): boolean => {
  const { visibility } = uiOf(tool)
  return !Array.isArray(visibility) || visibility.includes(user)
}

/** Whether a client that shows Apps must see the tool in its list, to show its page or to let a page call it. */
export const isPartOfApp = (tool: JsonObject): boolean => pageOf(tool) !== undefined || !isVisibleTo("model", tool)

/** The tools that a server's pages may call, and that are published under other names than those pages use. */
export const renamedForPages = (list: PublishedList | undefined): ReadonlyArray<Entry> => {
  const entries = [...(list?.entries.values() ?? [])]
  if (!entries.some(({ item }) => isPartOfApp(item))) return []
  return entries.filter(({ own, item }) => own !== item.name && isVisibleTo("app", item))
}

/** The tool under its own name, for pages only. Clients let a page call nothing that is not listed. */
export const aliasOf = ({ own, item }: Entry): JsonObject =>
  Meta.add({ ...item, name: own }, { ui: { ...uiOf(item), visibility: ["app"] }, [Meta.aliasOf]: item.name })

const qualifiedPage = /^ui:\/\/signalbox\/([^/]+)\/(.+)$/s

/** The tool with a page URI that names its server, for when an earlier server has a page of the same URI. */
export const withQualifiedPage = (tool: JsonObject, server: string, page: string): JsonObject => {
  const uri = `ui://signalbox/${encodeURIComponent(server)}/${encodeURIComponent(page)}`
  const flat = flatKeys.filter((key) => key in Meta.of(tool)).map((key) => [key, uri])
  return Meta.add(tool, { ...Object.fromEntries(flat), ui: { ...uiOf(tool), resourceUri: uri } })
}

export const parseQualifiedPage = (uri: string): { readonly server: string; readonly page: string } | undefined => {
  const [, server, page] = qualifiedPage.exec(uri) ?? []
  return server === undefined || page === undefined
    ? undefined
    : { server: percentDecode(server), page: percentDecode(page) }
}

/** What was read at `own`, as if it had been read at `uri`. */
export const readAs = (result: Mcp.Result, own: string, uri: string): Mcp.Result =>
  Array.isArray(result.contents)
    ? { ...result, contents: result.contents.map((each) => (each?.uri === own ? { ...each, uri } : each)) }
    : result
