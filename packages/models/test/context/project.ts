/** A project folder and some mock models, consulted in-process through the whole flow. */
import { Call } from "@signalbox/core/Call"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import type { Capabilities } from "../../src/Capabilities.js"
import * as Conversations from "../../src/Conversations.js"
import { FileAccess, type Options } from "../../src/FileAccess.js"
import { FileIndex } from "../../src/FileIndex.js"
import type { Answer, Request } from "../../src/internal/consult/Consultation.js"
import { consult } from "../../src/internal/consult/consult.js"
import * as TokenScale from "../../src/internal/consult/tokenScale.js"
import { makeMemory } from "../../src/internal/memoryIndex.js"
import * as Ledger from "../../src/Ledger.js"
import type { Message } from "../../src/Message.js"
import { type Files, tree } from "./tree.js"

type Replies = NonNullable<MockAdapter.Options["replies"]>

export interface Ask extends Partial<Request["prompt"]>, Pick<Request["params"], "images" | "max_tokens"> {
  /** Also the name of its provider. */
  readonly model?: string
  readonly can?: Partial<Capabilities>
  readonly replies?: Replies
  readonly principal?: string
  readonly session?: string
  readonly access?: Partial<Options>
}

export const textOf = (messages: ReadonlyArray<Message>): string =>
  messages
    .flatMap((message) => {
      if (message.role === "user") return message.parts.map((part) => (part.type === "image" ? "" : part.text))
      return message.role === "tool" ? message.results.map(({ text }) => text) : message.text
    })
    .join("\n")

export const project = (files: Files, defaults: Ask = {}) => {
  const root = tree(files)
  const conversations = Context.get(
    // The scope stays open, since the conversations need it for every call.
    Effect.runSync(Effect.flatMap(Scope.make(), (scope) => Layer.buildWithScope(Conversations.layerMemory, scope))),
    Conversations.Conversations
  )
  const memory = makeMemory()
  const indexed: Array<string> = []
  const put: typeof memory.put = (documents) => {
    indexed.push(...documents.map(({ path }) => path))
    return memory.put(documents)
  }
  const fetched: Array<string> = []
  const entries: typeof memory.entries = (paths) => {
    fetched.push(...paths)
    return memory.entries(paths)
  }
  const requests: Array<MockAdapter.Request> = []
  const inner: Array<Mcp.Request> = []
  // Stands where the pipeline does, which the end-to-end tests use for real.
  const call: Call["Type"] = {
    ...({} as Call["Type"]),
    stopping: Effect.never,
    inner: (request, options) => {
      inner.push(request)
      return Effect.provideService(options?.run?.(request) ?? Effect.dieMessage("No handler"), Call, call)
    }
  }
  const keyOf = ({ principal = "local", session = "s" }: Ask) => ({ principal, project: "p", id: session })

  const attempt = async (given: Ask) => {
    const ask = { ...defaults, ...given }
    const { model = "big", images, max_tokens, context, priority_context, dry_run, max_input_tokens, max_cost } = ask
    const blueprint = MockAdapter.model(model, ask.can)
    const mock = MockAdapter.make({ provider: model, models: [blueprint], replies: ask.replies ?? (() => "Fine.") })
    const consulted = { adapter: mock.adapter, blueprint, parameters: [] }
    const result = await consult({
      model: consulted,
      tokenScale: Effect.runSync(Effect.provideService(TokenScale.read(consulted), FileIndex, memory)),
      key: keyOf(ask),
      prompt: {
        instructions: ask.instructions ?? "Review this.",
        context,
        priority_context,
        diff: ask.diff,
        dry_run,
        max_input_tokens,
        max_cost
      },
      params: { images, max_tokens },
      session: {},
      options: { project: "p" },
      isOwnTool: () => false
    }).pipe(
      Effect.provide(Ledger.layerMemory),
      Effect.provideService(Call, call),
      Effect.provideService(Conversations.Conversations, conversations),
      Effect.provideService(FileIndex, { ...memory, entries, put }),
      Effect.provideService(FileAccess, { current: Effect.succeed({ roots: [root], ...ask.access }) }),
      Effect.either,
      Effect.runPromise
    )
    requests.push(...mock.requests)
    return result
  }

  return {
    root,
    requests,
    inner,
    indexed,
    /** The paths whose entries were read from the index. */
    fetched,
    /** The text of the latest request to a provider. */
    prompt: (): string => textOf(requests.at(-1)?.messages ?? []),
    turns: () => Effect.runPromise(conversations.read(keyOf({}))),
    ask: async (ask: Ask = {}): Promise<Answer> => Either.getOrThrowWith(await attempt(ask), (error) => error),
    /** The message of the error. */
    refusal: async (ask: Ask): Promise<string> =>
      Either.getOrThrowWith(Either.flip(await attempt(ask)), () => new Error("The call succeeded")).message
  }
}

export const withheld = ({ receipt }: Answer): Record<string, ReadonlyArray<string>> =>
  Object.fromEntries((receipt?.withheld ?? []).map(({ paths, reason }) => [reason, paths]))

/** About 1,000 estimated tokens in each file, with a word that only it has. */
export const filler = (count: number, folder = "src"): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `${folder}/f${n}.ts`,
      `// marker${n}\n${"export const value = compute(alpha, beta)\n".repeat(60)}`
    ])
  )

export const small: Ask = { model: "small", can: { contextWindow: 16_000, maxOutputTokens: 2_000 } }

export const png = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex")
