/** A tape's takes, found by their requests. */

import { asText, canonical } from "@signalbox/protocol/internal/Json"
import { listings } from "@signalbox/protocol/internal/Method"
import * as Suggest from "@signalbox/protocol/internal/Suggest"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { placeholder } from "../../Redaction.js"
import { itemsOf } from "../lists.js"
import { describe, differences, type Ignores, without } from "./difference.js"
import type { Take } from "./takes.js"

/** The takes of one request, in order. */
export interface Shelf {
  readonly request: Mcp.Request
  readonly hasSecret: boolean
  readonly takes: Array<Take>
  played: number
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

export class Library {
  private readonly servers = new Map<string, Set<string>>()
  private readonly exact = new Map<string, Shelf>()
  private readonly byMethod = new Map<string, Array<Shelf>>()

  constructor(readonly ignores: Ignores) {}

  add(request: Mcp.Request, take: Take): void {
    const key = this.keyOf(request)
    let shelf = this.exact.get(key)
    if (shelf === undefined) {
      shelf = { request, hasSecret: key.includes(placeholder), takes: [], played: 0 }
      this.exact.set(key, shelf)
      const siblings = this.byMethod.get(request.method) ?? []
      siblings.push(shelf)
      this.byMethod.set(request.method, siblings)
    }
    this.noteServer(take)
    if (isUnfinished(take) && shelf.takes.length > 0) return
    if (isUnfinished(shelf.takes[0])) shelf.takes.pop()
    shelf.takes.push(take)
  }

  /** The servers that were sent this tool, prompt or URI, or that listed it. Wrapped servers may share a name. */
  serversOf(request: Mcp.Request): ReadonlyArray<string> {
    return [...(this.servers.get(keyOfTarget(request.method, targetOf(request))) ?? [])]
  }

  find(request: Mcp.Request): Shelf | undefined {
    return (
      this.exact.get(this.keyOf(request)) ??
      this.of(request.method).find(
        (shelf) => shelf.hasSecret && differences(shelf.request.params, request.params, this.ignores).length === 0
      )
    )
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
      .sort((a, b) => a.found.length - b.found.length || a.shelf.played - b.shelf.played)
    if (nearest === undefined) return "The tape has no request with this method."
    const { request: recorded, takes } = nearest.shelf
    const heading = `The nearest is ${titleOf(recorded)}, on line ${takes[0]?.entry.frame}:`
    return [heading, ...describe(nearest.found)].join("\n")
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
