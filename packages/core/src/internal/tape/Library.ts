/** A tape's takes, found by their requests. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { listings } from "@signalbox/protocol/Method"
import { asText, canonical } from "@signalbox/shared/Json"
import { placeholder } from "@signalbox/shared/Secrets"
import * as Suggest from "@signalbox/shared/Suggest"
import { itemsOf } from "../../Lists.js"
import { describe, differences, type Ignores, weightOf, without } from "./difference.js"
import { fitOf } from "./fingerprints.js"
import type { Take } from "./takes.js"

/** The takes that answer one request, in order. */
export interface Shelf {
  readonly request: Mcp.Request
  readonly takes: Array<Take>
  played: number
}

/** The takes of a request that held secrets. They may be different calls, which only look alike without those. */
interface Lookalikes {
  readonly takes: Array<Take>
  /** The length of the request's text outside its secrets. */
  readonly shown: number
  /** A shelf for each choice of takes, by their indices and by the requests that made it. */
  readonly chosen: Map<string, Shelf>
}

const maxCompared = 2000

const targetOf = ({ params }: Mcp.Request): string => {
  const target = params.name ?? params.uri
  return typeof target === "string" ? target.slice(0, 200) : ""
}

export const titleOf = (request: Mcp.Request): string => `${request.method.slice(0, 200)} ${targetOf(request)}`.trim()

const keyOfTarget = (method: string, target: unknown): string => `${method.split("/")[0]} ${asText(target)}`

/** A call that was given up or put off has no answer to give, so it stands only until the same call has one. */
const isUnfinished = (take: Take | undefined): boolean =>
  take?.entry.outcome === "cancelled" || take?.entry.outcome === "paused"

const shelve = ({ takes }: Shelf, take: Take): void => {
  if (isUnfinished(take) && takes.length > 0) return
  if (isUnfinished(takes[0])) takes.pop()
  takes.push(take)
}

/** All the items with the highest score. */
const best = <A>(items: ReadonlyArray<A>, score: (item: A) => number): ReadonlyArray<A> => {
  const scores = items.map(score)
  const highest = scores.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY)
  return items.filter((_, index) => scores[index] === highest)
}

export class Library {
  private readonly lookalikes = new Map<Shelf, Lookalikes>()
  private readonly servers = new Map<string, Set<string>>()
  private readonly exact = new Map<string, Shelf>()
  private readonly byMethod = new Map<string, Array<Shelf>>()

  constructor(readonly ignores: Ignores) {}

  add(request: Mcp.Request, take: Take): void {
    const key = this.keyOf(request)
    let shelf = this.exact.get(key)
    if (shelf === undefined) {
      shelf = { request, takes: [], played: 0 }
      const shown = key.replaceAll(placeholder, "").length
      if (shown < key.length) this.lookalikes.set(shelf, { takes: [], shown, chosen: new Map() })
      this.exact.set(key, shelf)
      const siblings = this.byMethod.get(request.method) ?? []
      siblings.push(shelf)
      this.byMethod.set(request.method, siblings)
    }
    this.noteServer(take)
    this.lookalikes.get(shelf)?.takes.push(take)
    shelve(shelf, take)
  }

  /** The servers that were sent this tool, prompt or URI, or that listed it. Wrapped servers may share a name. */
  serversOf(request: Mcp.Request): ReadonlyArray<string> {
    return [...(this.servers.get(keyOfTarget(request.method, targetOf(request))) ?? [])]
  }

  /** `request` is redacted as the tape's were, and `sent` is the same with its secrets. */
  find(request: Mcp.Request, sent: Mcp.Request): Shelf | undefined {
    const shelf = this.exact.get(this.keyOf(request)) ?? this.findByPlaceholders(request, sent)
    const lookalikes = shelf && this.lookalikes.get(shelf)
    return shelf && lookalikes && lookalikes.takes.length > 1 ? this.choose(shelf, lookalikes, sent) : shelf
  }

  of(method: string): ReadonlyArray<Shelf> {
    return this.byMethod.get(method) ?? []
  }

  /** The nearest recorded call, and how this one differs. */
  explain(request: Mcp.Request): string {
    const all = this.of(request.method)
    const targets = new Set(all.map((shelf) => targetOf(shelf.request)))
    const target = targets.has(targetOf(request)) ? targetOf(request) : Suggest.nearest(targetOf(request), targets)
    const [nearest] = all
      .filter((shelf) => target === undefined || targetOf(shelf.request) === target)
      .slice(0, maxCompared)
      .map((shelf) => ({ shelf, found: differences(shelf.request.params, request.params, this.ignores) }))
      .map((each) => ({ ...each, weight: weightOf(each.found) }))
      .sort((a, b) => a.weight - b.weight || a.shelf.played - b.shelf.played)
    if (nearest === undefined) return "The tape has no request with this method."
    const { request: recorded, takes } = nearest.shelf
    const heading = `The nearest is ${titleOf(recorded)}, on line ${takes[0]?.entry.frame}:`
    return [heading, ...describe(nearest.found)].join("\n")
  }

  private matches(recorded: Mcp.Request, request: Mcp.Request): boolean {
    return differences(recorded.params, request.params, this.ignores).length === 0
  }

  /** Of the requests whose placeholders could stand for a part of this one, that which leaves the least to them. */
  private findByPlaceholders(request: Mcp.Request, sent: Mcp.Request): Shelf | undefined {
    const fitting = this.of(request.method).filter((shelf) => {
      const first = this.lookalikes.get(shelf)?.takes[0]
      return first !== undefined && (this.matches(shelf.request, request) || this.matches(first.request, sent))
    })
    return best(fitting, (shelf) => this.lookalikes.get(shelf)?.shown ?? 0)[0]
  }

  /** The takes that had the secrets which were sent, as far as the tape tells. If none had, all of them. */
  private choose({ request }: Shelf, { takes, chosen }: Lookalikes, sent: Mcp.Request): Shelf {
    const key = this.keyOf(sent)
    const before = chosen.get(key)
    if (before !== undefined) return before
    // A tape may show what would be redacted today.
    const alike = best([...takes.entries()], ([, take]) => Number(this.matches(take.request, sent)))
    const fitting = best(alike, ([, take]) => fitOf(take, sent, this.ignores))
    const indices = fitting.map(([index]) => index).join()
    const shelf = chosen.get(indices) ?? { request, takes: [], played: 0 }
    if (shelf.takes.length === 0) for (const [, take] of fitting) shelve(shelf, take)
    chosen.set(indices, shelf).set(key, shelf)
    return shelf
  }

  private noteServer({ request, entry: { server: named, result } }: Take): void {
    const listing = listings.get(request.method)
    // A joined list is nobody's, and nor is a call that found no server.
    const server = named ?? (listing === undefined && result !== undefined ? "Signalbox itself" : undefined)
    if (server === undefined) return
    const targets = listing ? itemsOf(result ?? {}, listing).map((item) => item[listing.key]) : [targetOf(request)]
    for (const target of targets.filter(Boolean)) {
      const key = keyOfTarget(request.method, target)
      this.servers.set(key, (this.servers.get(key) ?? new Set<string>()).add(server))
    }
  }

  private keyOf({ method, params }: Mcp.Request): string {
    return canonical([method, without(params, this.ignores)])
  }
}
