/** One of an upstream's four lists, as the gateway publishes it. */
import { itemsOf, joinPages } from "@signalbox/core/internal/lists"
import { matcherOf } from "@signalbox/core/internal/uriTemplates"
import { mirrorsOf } from "@signalbox/protocol/internal/Headers"
import { asText, type JsonObject, objectOrEmpty, printJson } from "@signalbox/protocol/internal/Json"
import { type Listing, listings } from "@signalbox/protocol/internal/Method"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Either from "effect/Either"
import type { Upstream } from "../Upstream.js"
import { isSafe, prefixed } from "./names.js"
import { repaired } from "./repair.js"
import { idlePatterns, isServed } from "./toolFilter.js"

export const kinds = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"] as const
export type Kind = (typeof kinds)[number]

export const listingOf = (kind: Kind): Listing => listings.get(kind) as Listing

/** The capability that declares a list, which also names the notification of its changes. */
export const familyOf = (kind: Kind): string => kind.slice(0, kind.indexOf("/"))

export const changeOf = (kind: Kind): string => `notifications/${familyOf(kind)}/list_changed`

export interface Entry {
  /** What the upstream calls it. */
  readonly own: string
  readonly item: JsonObject
}

export interface PublishedList {
  /** The upstream's answer as one page, with the published items. */
  readonly page: Mcp.Result
  /** By published name, URI or URI template. */
  readonly entries: ReadonlyMap<string, Entry>
  readonly problems: ReadonlyArray<string>
}

export const quoted = (name: string): string => JSON.stringify(name.slice(0, 200))

const flawOf = (kind: Kind, item: JsonObject): string | undefined =>
  kind === "tools/list" ? Either.getOrUndefined(Either.flip(mirrorsOf(objectOrEmpty(item.inputSchema)))) : undefined

/** What is valid in MCP, and refused by some clients or their models all the same. */
const warningsOn = ({ own, item }: Entry): ReadonlyArray<string> => {
  const name = String(item.name)
  const { anyOf, oneOf, allOf } = objectOrEmpty(item.inputSchema)
  return [
    ...(name.length > 64 || !isSafe(name)
      ? [`Some clients refuse the name ${quoted(own)}. A prefix makes it safe.`]
      : []),
    ...((anyOf ?? oneOf ?? allOf)
      ? [`Some models refuse ${quoted(own)}, whose input schema is a union at its root.`]
      : [])
  ]
}

/** `isJoined` says that the list will be published together with others. */
export const publish = (
  upstream: Upstream,
  kind: Kind,
  pages: ReadonlyArray<Mcp.Result>,
  isJoined: boolean
): PublishedList => {
  const listing = listingOf(kind)
  const { key, items } = listing
  const page = joinPages(pages, listing)
  const listed = itemsOf(page, listing)
  const renames = key === "name" && upstream.prefix !== false
  const entries = new Map<string, Entry>()

  /** Says why, if the item has to be left out. */
  const add = (given: JsonObject): string | undefined => {
    const own = given[key]
    if (typeof own !== "string" || own === "") return `it has no "${key}"`
    if (kind === "tools/list" && !isServed(upstream, own)) return undefined
    const item = isJoined ? repaired(kind, given) : given
    if (item === undefined) return "it does not have the shape that MCP gives it"
    const published = renames ? prefixed(upstream.name, own) : own
    const flaw = entries.has(published) ? "an earlier one has its name" : flawOf(kind, item)
    if (flaw === undefined) entries.set(published, { own, item: renames ? { ...item, name: published } : item })
    return flaw
  }

  const problems = listed.flatMap((item) => {
    const flaw = add(item)
    return flaw === undefined ? [] : `${quoted(asText(item[key] ?? ""))} is left out of its ${items}: ${flaw}.`
  })
  if (kind === "tools/list") {
    problems.push(
      ...idlePatterns(
        upstream,
        listed.map(({ name }) => asText(name))
      ),
      ...[...entries.values()].flatMap(warningsOn)
    )
  }
  return { page: { ...page, [items]: Array.from(entries.values(), ({ item }) => item) }, entries, problems }
}

export const sameItems = (kind: Kind, a: PublishedList | undefined, b: PublishedList): boolean => {
  const { items } = listingOf(kind)
  return printJson(a?.page[items] ?? []) === printJson(b.page[items])
}

const matchers = new WeakMap<Entry, (uri: string) => unknown>()

/** Whether a URI fits one of the templates in this list. A malformed template fits nothing. */
export const fitsTemplate = (templates: PublishedList, uri: string): boolean =>
  [...templates.entries.values()].some((entry) => {
    const match =
      matchers.get(entry) ??
      Either.getOrElse(
        Either.try(() => matcherOf(entry.own)),
        () => () => undefined
      )
    matchers.set(entry, match)
    return match(uri) !== undefined
  })
