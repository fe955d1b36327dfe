/** One of an upstream's four lists, as the gateway publishes it. */
import { itemsOf, joinPages, type Pages } from "@signalbox/core/Lists"
import { mirrorsOf } from "@signalbox/protocol/Headers"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { type Listing, listings } from "@signalbox/protocol/Method"
import { matcherOf } from "@signalbox/protocol/UriTemplate"
import { asText, isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { firstFew } from "@signalbox/shared/Wording"
import * as Either from "effect/Either"
import { isSafe, prefixed } from "../Names.js"
import type { Upstream } from "../Upstream.js"
import type { Check } from "./outputSchemas.js"
import { repair } from "./repair.js"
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
  /** The published names of the tools that a pin keeps out, and the words that follow "is withheld". */
  readonly withheld?: { readonly names: ReadonlySet<string>; readonly why: string }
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

/** The Client runs such a tool as a task and waits for it, so to the gateway's clients it is an ordinary one. */
const withoutTaskDemand = (tool: JsonObject): JsonObject => {
  const execution = objectOrEmpty(tool.execution)
  return execution.taskSupport === "required"
    ? { ...tool, execution: { ...execution, taskSupport: "forbidden" } }
    : tool
}

export const some = (paths: ReadonlyArray<string>): string => firstFew(paths.map(quoted), 3)

/** What `itemsOf` skips. */
const strayIn = ({ pages }: Pages, { items }: Listing): ReadonlyArray<string> => {
  const lists = pages.map((page) => page[items] ?? [])
  if (!lists.every(Array.isArray)) return [`Its "${items}" is not a list, and is left out.`]
  return lists.flat().every(isObject) ? [] : [`Some of its ${items} are not objects, and are left out.`]
}

export interface Publishing {
  /** Whether the list will be published together with others. A proxied one spoils no other, and is not mended. */
  readonly isAggregated: boolean
  readonly checkOutput?: Check | undefined
}

export const publish = (
  upstream: Upstream,
  kind: Kind,
  read: Pages,
  { isAggregated, checkOutput }: Publishing
): PublishedList => {
  const listing = listingOf(kind)
  const { key, items } = listing
  const page = joinPages(read.pages, listing)
  const listed = itemsOf(page, listing)
  const renames = key === "name" && upstream.prefix !== false
  const entries = new Map<string, Entry>()
  const problems = [...(read.problem === undefined ? [] : [read.problem]), ...strayIn(read, listing)]

  const leaveOut = (own: unknown, why: string): undefined => {
    problems.push(`${quoted(asText(own ?? ""))} is left out of its ${items}: ${why}.`)
  }

  const mend = (given: JsonObject, own: string): JsonObject | undefined => {
    const { item, faults } = repair(kind, given, own)
    if (faults.length === 0) return given
    const malformed = `a malformed ${some(faults)}`
    if (!isAggregated) problems.push(`Some clients refuse all its ${items}, since ${quoted(own)} has ${malformed}.`)
    else if (item === undefined) leaveOut(own, `it has ${malformed}`)
    else problems.push(`${quoted(own)} is mended in its ${items}: it had ${malformed}.`)
    return isAggregated ? item : given
  }

  const withUsableOutput = (tool: JsonObject, own: string): JsonObject => {
    const { outputSchema, ...rest } = tool
    const flaw = isObject(outputSchema) ? checkOutput?.(outputSchema) : undefined
    if (flaw === undefined) return tool
    problems.push(`${quoted(own)} is listed without its output schema, which clients cannot compile: ${flaw}.`)
    return rest
  }

  const add = (given: JsonObject): undefined => {
    const own = given[key]
    if (typeof own !== "string" || own === "") return leaveOut(own, `it has no "${key}"`)
    if (kind === "tools/list" && !isServed(upstream, own)) return
    const name = renames ? prefixed(upstream.name, own) : own
    if (entries.has(name)) return leaveOut(own, "an earlier one has its name")
    const mended = mend(given, own)
    if (mended === undefined) return
    const flaw = flawOf(kind, mended)
    if (flaw !== undefined) return leaveOut(own, flaw)
    const item = kind === "tools/list" ? withoutTaskDemand(withUsableOutput(mended, own)) : mended
    entries.set(name, { own, item: renames ? { ...item, name } : item })
  }

  listed.forEach(add)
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
