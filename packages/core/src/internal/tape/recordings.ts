/**
 * Assembles a tape's entries into recordings: a client's call from its request to its last answer. A question may be
 * on the tape as a part of its call or as a round of it, by the era of the client. In a recording both are the same.
 */

import * as Mcp from "@signalbox/protocol/Mcp"
import { canonical, isObject, type JsonObject, objectOrEmpty, parseJson, printJson } from "@signalbox/shared/Json"
import { escapeRegExp } from "@signalbox/shared/Quoting"
import { Recent } from "@signalbox/shared/Recent"
import type { Entry, Outcome } from "../../TapeRecorder.js"

export interface Round {
  readonly notifications: Array<Mcp.Notification>
  /** What the server asked at the end of the round, by key. The last round of a finished recording asks nothing. */
  questions: Readonly<Record<string, { readonly method: string; readonly params?: JsonObject }>>
  responses: JsonObject
}

export interface Recording {
  readonly request: Mcp.Request
  readonly rounds: ReadonlyArray<Round>
  /** The entry of the last round, with the answer. */
  readonly entry: Entry
}

/** What makes two requests the same call. */
export const identityOf = ({ method, params }: Mcp.Request): Mcp.Request => {
  const { _meta, inputResponses: _, requestState: __, ...rest } = params
  const hasArguments = method === "tools/call" || method === "prompts/get"
  return { method, params: hasArguments ? { ...rest, arguments: rest.arguments ?? {} } : rest }
}

/** A form with nothing filled in comes with empty content or with none. */
const normalised = (response: unknown): unknown => {
  if (!isObject(response)) return response
  const { _meta, content, ...rest } = response
  return isObject(content) && Object.keys(content).length === 0 ? rest : { ...rest, content }
}

/** What was asked and answered up to a round, whatever the keys. `latest` replaces that round's responses. */
export const dialogue = (
  recording: Recording | undefined,
  last: number,
  latest?: JsonObject
): ReadonlyArray<JsonObject> =>
  (recording?.rounds ?? []).slice(0, last + 1).flatMap(({ questions, responses }, round) =>
    Object.entries(questions).map(([key, question]) => ({
      question,
      answer: normalised((round === last ? (latest ?? responses) : responses)[key])
    }))
  )

const newRound = (): Round => ({ notifications: [], questions: {}, responses: {} })

/** Roots differ from one checkout to the next, and a replay has no use for them. */
const isWorthAsking = ({ method }: { readonly method: string }): boolean => method !== "roots/list"

const endRound = (rounds: Array<Round>, asked: Round["questions"], responses: JsonObject): void => {
  const kept = Object.entries(asked).filter(([, question]) => isWorthAsking(objectOrEmpty(question) as never))
  if (kept.length === 0) return
  const last = rounds.at(-1) as Round
  last.questions = Object.fromEntries(kept)
  last.responses = Object.fromEntries(kept.map(([key]) => [key, responses[key]]))
  rounds.push(newRound())
}

const stopped: ReadonlySet<Outcome> = new Set(["blocked", "mocked", "paused"])

const maxUnfinished = 10_000

export class Assembler {
  private readonly parts = new Recent<string, Array<Entry>>(maxUnfinished)
  private readonly asking = new Map<string, Array<{ readonly rounds: Array<Round>; readonly entry: Entry }>>()

  /** The recording that this entry completes, if it completes one. */
  add(entry: Entry): Recording | undefined {
    if (entry.parent !== undefined) return void this.keepPart(entry.parent, entry)
    const parts = this.parts.get(entry.id) ?? []
    this.parts.delete(entry.id)
    if (entry.kind !== "call" || entry.direction !== "client-to-server") return undefined
    const request = identityOf(entry)
    const rounds = this.resume(request, entry) ?? [newRound()]
    for (const { kind, method, params, modifiedParams, result } of parts) {
      const message = { method, params: modifiedParams ?? params }
      if (kind === "notification") rounds.at(-1)?.notifications.push(message)
      else if (result !== undefined) endRound(rounds, { question: message }, { question: result })
    }
    if (entry.result === undefined || !Mcp.isInputRequired(entry.result)) return { request, rounds, entry }
    const key = canonical([request, entry.result.requestState])
    this.asking.set(key, [...(this.asking.get(key) ?? []), { rounds, entry }])
    return undefined
  }

  /** The calls whose last question the client never answered. */
  unfinished(): ReadonlyArray<Recording> {
    return [...this.asking.values()].flat().map(({ rounds, entry }) => {
      endRound(rounds, objectOrEmpty(entry.result?.inputRequests) as Round["questions"], {})
      return { request: identityOf(entry), rounds, entry: { ...entry, result: undefined, outcome: "cancelled" } }
    })
  }

  private keepPart(parent: string, part: Entry): void {
    // Only what reached the client. A consultation and a model's own calls are inside the answer.
    if (part.direction !== "server-to-client" || stopped.has(part.outcome)) return
    const siblings = this.parts.get(parent) ?? []
    siblings.push(part)
    this.parts.set(parent, siblings)
  }

  private resume(request: Mcp.Request, { params }: Entry): Array<Round> | undefined {
    if (params.requestState === undefined && params.inputResponses === undefined) return undefined
    const key = canonical([request, params.requestState])
    const waiting = this.asking.get(key)
    const earlier = waiting?.shift()
    if (waiting?.length === 0) this.asking.delete(key)
    if (earlier === undefined) return undefined
    const asked = objectOrEmpty(earlier.entry.result?.inputRequests) as Round["questions"]
    endRound(earlier.rounds, asked, objectOrEmpty(params.inputResponses))
    return earlier.rounds
  }
}

/** A call of an agent's own tool, which a hook reported and no server ran. An aggregated server's tools have its prefix. */
export const isBuiltin = ({ server, tool }: Entry): boolean =>
  server === "builtin" && tool?.startsWith("builtin__") === false

const inJson = (folder: string): string => JSON.stringify(folder.replace(/[\\/]+$/, "")).slice(1, -1)

/** The value with every path under the folder `from` moved under `to`. The root of a disk is no checkout, and stays. */
export const rebase = <A>(value: A, from: string, to: string): A => {
  const [old, now] = [inJson(from), inJson(to)]
  if (old === now || !/[\\/]/.test(old) || now === "") return value
  // Escapes are matched too, and kept, so that no path is found in the middle of one.
  const paths = new RegExp(String.raw`(?:(?<![\w.-])|(?<=\\[nrt]))${escapeRegExp(old)}(?![\w-]|\.\w)|(\\.)`, "g")
  return parseJson(printJson(value).replace(paths, (_, kept: string | undefined) => kept ?? now))
}
