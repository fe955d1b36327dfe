/** The model tools behind the real pipeline, with mock adapters and memory services. */
import type { Caller } from "@signalbox/core/Call"
import * as Handler from "@signalbox/core/Handler"
import type { Interceptor } from "@signalbox/core/Interceptor"
import { InterceptorChain } from "@signalbox/core/InterceptorChain"
import * as Pipeline from "@signalbox/core/internal/pipeline/Pipeline"
import { Requestor } from "@signalbox/core/internal/pipeline/Requestor"
import { routerOf } from "@signalbox/core/internal/pipeline/routing"
import { PauseController } from "@signalbox/core/PauseController"
import * as Services from "@signalbox/core/Services"
import type { Tool } from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Adapter } from "../src/Adapter.js"
import * as Catalogue from "../src/Catalogue.js"
import * as Conversations from "../src/Conversations.js"
import { textOf } from "../src/internal/resultText.js"
import * as Jobs from "../src/Jobs.js"
import * as Ledger from "../src/Ledger.js"
import * as ModelTools from "../src/ModelTools.js"

export interface Options extends Omit<Catalogue.Options, "review">, Partial<ModelTools.Options> {
  /** Served beside the model tools, as a gateway's would be. */
  readonly others?: ReadonlyArray<Tool>
  /** The store of an earlier server, to stand for another process. */
  readonly store?: Context.Context<Store>
  readonly capabilities?: Caller["capabilities"]
  /** Opens when the server begins to stop. */
  readonly stopping?: Effect.Latch
  readonly interceptors?: ReadonlyArray<Interceptor>
}

type Store = Conversations.Conversations | Jobs.Jobs | Ledger.Ledger

export const newStore = Layer.build(Layer.mergeAll(Conversations.layerMemory, Jobs.layerMemory, Ledger.layerMemory))

export const modelServer = Effect.fnUntraced(function* (adapters: ReadonlyArray<Adapter>, options: Options = {}) {
  const catalogue = Layer.provideMerge(Catalogue.layerAdapter(Effect.succeed(adapters)), Catalogue.layer(options))
  const store = Layer.succeedContext(options.store ?? (yield* newStore))
  const services = yield* Layer.build(Layer.mergeAll(Services.layerMemory, store, catalogue))
  return yield* Effect.gen(function* () {
    yield* (yield* InterceptorChain).register(options.interceptors ?? [])
    const models = yield* ModelTools.make({
      project: "/app",
      jobs: { handleAfter: Number.POSITIVE_INFINITY },
      ...options
    })
    const handler = Handler.merge([models, yield* Toolbox.make({ tools: options.others ?? [] })])
    const pipeline = yield* Pipeline.make({ signsState: false })
    const progress: Array<unknown> = []
    const notify = ({ params }: Mcp.Notification) => Effect.sync(() => void progress.push(params.message))
    const stopping = () => options.stopping?.await ?? Effect.never
    const request = (method: string, params: JsonObject = {}, principal = "local") => {
      const caller: Caller = { principal, transport: "memory", capabilities: options.capabilities ?? {} }
      const agent = new (class extends Requestor {
        override get wantsProgress() {
          return true
        }
        override stopping = stopping
        protected override write = notify
      })(caller)
      return pipeline.request({ method, params }, agent, routerOf(handler, caller))
    }
    const call = (name: string, args: JsonObject = {}, principal?: string) =>
      Effect.map(request("tools/call", { name, arguments: args }, principal), (result) => ({
        text: textOf(result),
        failed: result.isError === true,
        data: (result.structuredContent ?? {}) as JsonObject
      }))
    const chat = (args: JsonObject = {}) => call("chat", { instructions: "Why?", ...args })
    return {
      request,
      call,
      chat,
      /** The message of a chat that must fail. */
      refusal: (args: JsonObject = {}) =>
        Effect.map(chat(args), ({ failed, text }) => (failed ? text : "It succeeded")),
      tools: Effect.map(request("tools/list"), ({ tools }) => tools as ReadonlyArray<Mcp.Tool>),
      progress,
      handler,
      jobs: yield* Jobs.Jobs,
      spent: (yield* Ledger.Ledger).totals({}),
      conversations: yield* Conversations.Conversations,
      pauses: yield* PauseController
    }
  }).pipe(Effect.provide(services))
})

/** Lets other fibers run until `probe` gives something. */
export const eventually = <A, E>(probe: Effect.Effect<A | undefined | false, E>): Effect.Effect<A, E> =>
  Effect.flatMap(probe, (found) =>
    found
      ? Effect.succeed(found)
      : Effect.zipRight(
          Effect.promise(() => new Promise(setImmediate)),
          eventually(probe)
        )
  )
