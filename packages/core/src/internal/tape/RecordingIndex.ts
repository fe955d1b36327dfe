/** A tape's recordings, found by their requests. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { listings } from "@signalbox/protocol/Method"
import { asText, canonical } from "@signalbox/shared/Json"
import { placeholder } from "@signalbox/shared/Secrets"
import * as Suggest from "@signalbox/shared/Suggest"
import { itemsOf } from "../../Lists.js"
import { describe, differences, type Ignores, weightOf, without } from "./difference.js"
import { fitOf } from "./fingerprints.js"
import type { Recording } from "./recordings.js"

/** The recordings that answer one request, in order. */
export interface Answers {
  readonly request: Mcp.Request
  readonly recordings: Array<Recording>
  played: number
}

/** The recordings of a request that held secrets. They may be different calls, which only look alike without those. */
interface Lookalikes {
  readonly recordings: Array<Recording>
  /** The length of the request's text outside its secrets. */
  readonly shown: number
  /** The answers for each choice of recordings, by their indices and by the requests that made it. */
  readonly chosen: Map<string, Answers>
}

const maxCompared = 2000

const targetOf = ({ params }: Mcp.Request): string => {
  const target = params.name ?? params.uri
  return typeof target === "string" ? target.slice(0, 200) : ""
}

export const titleOf = (request: Mcp.Request): string => `${request.method.slice(0, 200)} ${targetOf(request)}`.trim()

const keyOfTarget = (method: string, target: unknown): string => `${method.split("/")[0]} ${asText(target)}`

/** A call that was given up or put off has no answer to give, so it stands only until the same call has one. */
const isUnfinished = (recording: Recording | undefined): boolean =>
  recording?.entry.outcome === "cancelled" || recording?.entry.outcome === "paused"

const append = ({ recordings }: Answers, recording: Recording): void => {
  if (isUnfinished(recording) && recordings.length > 0) return
  if (isUnfinished(recordings[0])) recordings.pop()
  recordings.push(recording)
}

/** All the items with the highest score. */
const best = <A>(items: ReadonlyArray<A>, score: (item: A) => number): ReadonlyArray<A> => {
  const scores = items.map(score)
  const highest = scores.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY)
  return items.filter((_, index) => scores[index] === highest)
}

export class RecordingIndex {
  private readonly lookalikes = new Map<Answers, Lookalikes>()
  private readonly servers = new Map<string, Set<string>>()
  private readonly exact = new Map<string, Answers>()
  private readonly byMethod = new Map<string, Array<Answers>>()

  constructor(readonly ignores: Ignores) {}

  add(request: Mcp.Request, recording: Recording): void {
    const key = this.keyOf(request)
    let answers = this.exact.get(key)
    if (answers === undefined) {
      answers = { request, recordings: [], played: 0 }
      const shown = key.replaceAll(placeholder, "").length
      if (shown < key.length) this.lookalikes.set(answers, { recordings: [], shown, chosen: new Map() })
      this.exact.set(key, answers)
      const siblings = this.byMethod.get(request.method) ?? []
      siblings.push(answers)
      this.byMethod.set(request.method, siblings)
    }
    this.noteServer(recording)
    this.lookalikes.get(answers)?.recordings.push(recording)
    append(answers, recording)
  }

  /** The servers that were sent this tool, prompt or URI, or that listed it. Wrapped servers may share a name. */
  serversOf(request: Mcp.Request): ReadonlyArray<string> {
    return [...(this.servers.get(keyOfTarget(request.method, targetOf(request))) ?? [])]
  }

  /** `request` is redacted as the tape's were, and `sent` is the same with its secrets. */
  find(request: Mcp.Request, sent: Mcp.Request): Answers | undefined {
    const answers = this.exact.get(this.keyOf(request)) ?? this.findByPlaceholders(request, sent)
    const lookalikes = answers && this.lookalikes.get(answers)
    return answers && lookalikes && lookalikes.recordings.length > 1 ? this.choose(answers, lookalikes, sent) : answers
  }

  of(method: string): ReadonlyArray<Answers> {
    return this.byMethod.get(method) ?? []
  }

  /** The nearest recorded call, and how this one differs. */
  explain(request: Mcp.Request): string {
    const all = this.of(request.method)
    const targets = new Set(all.map((answers) => targetOf(answers.request)))
    const target = targets.has(targetOf(request)) ? targetOf(request) : Suggest.nearest(targetOf(request), targets)
    const [nearest] = all
      .filter((answers) => target === undefined || targetOf(answers.request) === target)
      .slice(0, maxCompared)
      .map((answers) => ({ answers, found: differences(answers.request.params, request.params, this.ignores) }))
      .map((each) => ({ ...each, weight: weightOf(each.found) }))
      .sort((a, b) => a.weight - b.weight || a.answers.played - b.answers.played)
    if (nearest === undefined) return "The tape has no request with this method."
    const { request: recorded, recordings } = nearest.answers
    const heading = `The nearest is ${titleOf(recorded)}, on line ${recordings[0]?.entry.frame}:`
    return [heading, ...describe(nearest.found)].join("\n")
  }

  private matches(recorded: Mcp.Request, request: Mcp.Request): boolean {
    return differences(recorded.params, request.params, this.ignores).length === 0
  }

  /** Of the requests whose placeholders could stand for a part of this one, that which leaves the least to them. */
  private findByPlaceholders(request: Mcp.Request, sent: Mcp.Request): Answers | undefined {
    const fitting = this.of(request.method).filter((answers) => {
      const first = this.lookalikes.get(answers)?.recordings[0]
      return first !== undefined && (this.matches(answers.request, request) || this.matches(first.request, sent))
    })
    return best(fitting, (answers) => this.lookalikes.get(answers)?.shown ?? 0)[0]
  }

  /** The recordings that had the secrets which were sent, as far as the tape tells. If none had, all of them. */
  private choose({ request }: Answers, { recordings, chosen }: Lookalikes, sent: Mcp.Request): Answers {
    const key = this.keyOf(sent)
    const before = chosen.get(key)
    if (before !== undefined) return before
    // A tape may show what would be redacted today.
    const alike = best([...recordings.entries()], ([, recording]) => Number(this.matches(recording.request, sent)))
    const fitting = best(alike, ([, recording]) => fitOf(recording, sent, this.ignores))
    const indices = fitting.map(([index]) => index).join()
    const answers = chosen.get(indices) ?? { request, recordings: [], played: 0 }
    if (answers.recordings.length === 0) for (const [, recording] of fitting) append(answers, recording)
    chosen.set(indices, answers).set(key, answers)
    return answers
  }

  private noteServer({ request, entry: { server: named, result } }: Recording): void {
    const listing = listings.get(request.method)
    // An aggregated list is nobody's, and nor is a call that found no server.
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
