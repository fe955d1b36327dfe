/** The model's tools for looking around the attached files, and the record of what it saw through them. */
import * as Path from "node:path"
import type { Call } from "@signalbox/core/Call"
import * as Mcp from "@signalbox/protocol/Mcp"
import { objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { ModelTool } from "../../ToolDispatcher.js"
import { settle } from "../resultText.js"
import * as Disk from "./disk.js"
import { limits } from "./limits.js"
import type { Attachments } from "./lookup/attachments.js"
import { listFiles } from "./lookup/list.js"
import { fileBlame, fileLog } from "./lookup/log.js"
import { readFile } from "./lookup/read.js"
import { findSymbol, searchFiles } from "./lookup/search.js"
import { type Arguments, type Result, refuse, type Tool } from "./lookup/tool.js"
import type { Range } from "./ranges.js"
import * as Ranges from "./ranges.js"
import * as Restrictions from "./restrictions.js"
import * as Tokens from "./tokens.js"

/** Filled as the model calls its tools. Paths are real ones. */
export interface Seen {
  /** The lines that reached the model, or `"all"`. */
  readonly read: Map<string, ReadonlyArray<Range> | "all">
  /** The files of which it got single matching lines, or history. */
  readonly glimpsed: Set<string>
  /** Every file that a result tells of, also one that a rule then stopped or changed. */
  readonly exposed: Set<string>
}

export const nothingSeen = (): Seen => ({ read: new Map(), glimpsed: new Set(), exposed: new Set() })

const ESSENTIAL = [searchFiles, readFile]
const NAVIGATION = [findSymbol, listFiles]
const HISTORY = [fileLog, fileBlame]

const MIN_RESULT_TOKENS = 200

const tokensOf = (tools: ReadonlyArray<Tool>): number => Tokens.estimate(JSON.stringify(tools))

/** The least room in which a model can search: the definitions of two tools, and one useful result. */
export const MIN_TOKENS: number = tokensOf(ESSENTIAL) + MIN_RESULT_TOKENS

const anyInRepository = (paths: Iterable<string>): boolean => {
  const folders = new Set<string>()
  for (const path of paths) {
    for (let folder = Path.dirname(path); !folders.has(folder); folder = Path.dirname(folder)) {
      if (Disk.stat(Path.join(folder, ".git")) !== undefined) return true
      folders.add(folder)
    }
  }
  return false
}

export interface Offer {
  /** Tokens of the window that the tools and their results may take. */
  readonly room: number
  /** Some attached text is not in the prompt. */
  readonly hasUnshown: boolean
}

/** Beyond the essential ones, tools are offered while their definitions leave two thirds of the room to results. */
const toolsFor = (attached: Attachments, { hasUnshown, room }: Offer): ReadonlyArray<Tool> => {
  const tools = hasUnshown ? [...ESSENTIAL] : []
  for (const more of [hasUnshown ? NAVIGATION : [], anyInRepository(attached.paths) ? HISTORY : []]) {
    if (tokensOf([...tools, ...more]) <= room / 3) tools.push(...more)
  }
  return tools
}

const recordReading = (seen: Seen, { glimpsed = [], read = [] }: Result): void => {
  for (const path of glimpsed) seen.glimpsed.add(path)
  for (const { isAll, lines, path } of read) {
    const before = seen.read.get(path) ?? []
    seen.read.set(path, isAll || before === "all" ? "all" : Ranges.merge([...before, lines]))
  }
}

/** The tools' calls take the same path as every other call, so rules can watch, change or stop them. */
export const tools = Effect.fnUntraced(function* (
  call: Call["Type"],
  attached: Attachments,
  seen: Seen,
  offer: Offer
): Effect.fn.Return<ReadonlyArray<ModelTool>> {
  const offered = toolsFor(attached, offer)
  let room = offer.room - tokensOf(offered)
  // One at a time, because each takes its share of what the one before has left.
  const turn = yield* Effect.makeSemaphore(1)

  const look = Effect.fnUntraced(function* (tool: Tool, args: Arguments) {
    if (room < MIN_RESULT_TOKENS) {
      return yield* refuse("The context window is full. Answer with what you have, and say what you could not read.")
    }
    // No result takes more than half of what is left, so that the model can look more than once.
    const result = yield* tool.run(attached, args, Math.min(limits.lookupTokens, Math.floor(room / 2)))
    room -= Tokens.estimate(result.text)
    const { glimpsed = [], mentioned = [], read = [] } = result
    const restricted = Restrictions.witnesses(attached.guard.options, mentioned)
    for (const path of [...glimpsed, ...restricted, ...read.map((one) => one.path)]) seen.exposed.add(path)
    return result
  }, turn.withPermits(1))

  const throughRules = Effect.fnUntraced(function* (tool: Tool, args: Arguments) {
    const results: Array<Result> = []
    const run = ({ params }: Mcp.Request) =>
      look(tool, objectOrEmpty(params.arguments)).pipe(
        Effect.tap((result) => results.push(result)),
        Effect.match({
          onSuccess: ({ text }) => Mcp.textResult(text),
          onFailure: ({ message }) => ({ ...Mcp.textResult(message), isError: true })
        })
      )
    const request = { method: "tools/call", params: { name: tool.name, arguments: args } }
    const text = yield* Effect.flatMap(call.inner(request, { origin: "model", run }), settle)
    for (const result of results) recordReading(seen, result)
    return text
  })

  return offered.map((tool) => ({ ...tool, run: (args) => throughRules(tool, args) }))
})
