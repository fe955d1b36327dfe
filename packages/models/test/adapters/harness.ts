/** Calls a built-in adapter as a consultation would, with a given environment and nothing from the real one. */
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import type { Adapter, Background, Reply } from "../../src/Adapter.js"
import type { Message, UserMessage } from "../../src/Message.js"
import type { AdapterError } from "../../src/ModelError.js"
import * as Providers from "../../src/Providers.js"
import * as ToolDispatcher from "../../src/ToolDispatcher.js"
import type { Usage } from "../../src/Usage.js"

export const KEY = "sk-test-0123456789"

export const providers = ["openai", "google", "xai", "anthropic", "local"] as const

export interface Setup extends Providers.Options {
  readonly env?: Record<string, string>
}

/** Every provider, pointed at one server. */
export const everyProviderAt = (url: string): Required<Pick<Setup, "env" | "endpoints">> => ({
  env: {
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    GEMINI_API_KEY: KEY,
    GOOGLE_GEMINI_BASE_URL: url,
    XAI_API_KEY: KEY,
    XAI_BASE_URL: `${url}/v1/`,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url
  },
  endpoints: { local: { url: `${url}/v1`, apiKey: KEY } }
})

export const withAdapter = <A, E>(
  setup: Setup,
  provider: string,
  use: (adapter: Adapter) => Effect.Effect<A, E>
): Effect.Effect<A, E> =>
  Providers.make(setup).pipe(
    Effect.flatMap((adapters) => {
      const adapter = adapters.find((candidate) => candidate.provider === provider)
      return adapter === undefined ? Effect.dieMessage(`No provider ${provider}`) : use(adapter)
    }),
    Effect.provide(Providers.layerHttpClient),
    Effect.withConfigProvider(ConfigProvider.fromMap(new Map(Object.entries(setup.env ?? {}))))
  )

export const user = (text: string): UserMessage => ({ role: "user", parts: [{ type: "text", text }] })

export const citySchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] } as const

export const weather: ToolDispatcher.ModelTool = {
  name: "wx",
  description: "Weather",
  inputSchema: citySchema,
  run: ({ city }) => (city === "Rome" ? Effect.fail({ message: "no data" }) : Effect.succeed(`Sunny in ${city}`))
}

export const picture: UserMessage = {
  role: "user",
  parts: [
    { type: "file", path: "a.ts", hash: "h", text: "<file>" },
    { type: "image", mediaType: "image/png", data: "AAAA" }
  ]
}

/** A turn with tool calls, from a provider whose ids and replay data nobody else accepts. */
export const foreignHistory: ReadonlyArray<Message> = [
  user("before"),
  {
    role: "assistant",
    text: "Looking.",
    toolCalls: [{ id: "functions.wx:0", name: "wx", arguments: { city: "Oslo" } }],
    replay: { provider: "other", model: "other", data: [{ secret: "signature" }] }
  },
  { role: "tool", results: [{ callId: "functions.wx:0", name: "wx", text: "Rain", isError: false }] },
  { role: "assistant", text: "It rains.", toolCalls: [] }
]

export interface Call {
  readonly model?: string
  readonly messages?: ReadonlyArray<Message>
  readonly params?: Record<string, unknown>
  readonly tools?: ReadonlyArray<ToolDispatcher.ModelTool>
  readonly background?: Background
  /** These two are filled in as the call runs. */
  readonly progress?: Array<string>
  readonly billed?: Array<Usage>
}

export const generate = (setup: Setup, provider: string, call: Call = {}): Effect.Effect<Reply, AdapterError> =>
  withAdapter(setup, provider, (adapter) =>
    Effect.gen(function* () {
      if (adapter.missing !== undefined) return yield* Effect.dieMessage(adapter.missing)
      const model = adapter.models.find(({ id }) => call.model === undefined || id === call.model) ?? {
        id: call.model ?? "tiny",
        description: "Not in the catalogue",
        capabilities: adapter.capabilities,
        timeout: "1 minute"
      }
      return yield* adapter.generate(
        { system: "Be brief.", messages: call.messages ?? [user("hello")] },
        call.params ?? {},
        {
          model,
          cacheKey: "cache-key",
          progress: (message) => Effect.sync(() => void call.progress?.push(message)),
          billed: (usage) => Effect.sync(() => void call.billed?.push(usage)),
          background: call.background
        },
        yield* ToolDispatcher.make(call.tools ?? [], { maxRounds: 3 })
      )
    })
  )

/** `ask` and `refusal` for one provider at a stub. */
export const clientOf = (stub: { readonly url: string }, provider: string) => ({
  ask: (call?: Call): Promise<Reply> => Effect.runPromise(generate(everyProviderAt(stub.url), provider, call)),
  failure: (call?: Call): Promise<AdapterError> =>
    Effect.runPromise(Effect.flip(generate(everyProviderAt(stub.url), provider, call)))
})

/** A history as it comes back from the store. */
export const stored = (reply: Reply): ReadonlyArray<Message> => JSON.parse(JSON.stringify(reply.messages))
