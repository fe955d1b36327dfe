import { LLMock } from "@copilotkit/aimock"
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest"
import { citySchema, clientOf, providers, stored, user, weather } from "./harness.js"
import { forwardTo, useStub } from "./stub.js"

const stub = useStub()
const aimock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 3, logLevel: "silent" })
const toolCalls = ["Oslo", "Rome"].map((city) => ({ name: "wx", arguments: { city } }))

aimock.addFixturesFromJSON([
  { match: { userMessage: "weather", hasToolResult: true }, response: { content: "One is sunny." } },
  { match: { userMessage: "weather" }, response: { reasoning: "Need two cities.", toolCalls } },
  { match: { userMessage: "forever" }, response: { toolCalls } },
  { match: { userMessage: "long" }, response: { content: "abc", finishReason: "length" } },
  { match: { userMessage: "where" }, response: { content: '{"city":"Oslo"}' } },
  { match: { userMessage: "hello" }, response: { content: "Hi there, 世界" } }
])

beforeAll(() => aimock.start())
afterAll(() => aimock.stop())
beforeEach(() => stub.script(forwardTo(aimock.url)))

describe.each(providers)("%s against aimock", (provider) => {
  const { ask, failure } = clientOf(stub, provider)

  it("streams an answer with progress", async () => {
    const progress: Array<string> = []
    expect(await ask({ progress })).toMatchObject({ text: "Hi there, 世界", stopReason: "stop", notices: [] })
    expect(progress).toEqual(expect.arrayContaining(["Writing (3 characters)", "Writing (12 characters)"]))
  })

  it("runs parallel calls and returns each result, the failed one too", async () => {
    const reply = await ask({ messages: [user("weather")], tools: [weather] })
    expect(reply.text).toBe("One is sunny.")
    expect(reply.messages?.map(({ role }) => role)).toEqual(["assistant", "tool", "assistant"])
    expect(stub.seen[1]?.raw).toMatch(/Sunny in Oslo.*no data/)
  })

  it("gives up on a model that never stops calling tools", async () => {
    expect((await failure({ messages: [user("forever")], tools: [weather] }))._tag).toBe("TooManyRounds")
  })

  it("reports a truncated answer", async () => {
    expect(await ask({ messages: [user("long")] })).toMatchObject({ text: "abc", stopReason: "length" })
  })

  it("returns structured output", async () => {
    const reply = await ask({ messages: [user("where")], params: { structured_output_schema: citySchema } })
    expect(JSON.parse(reply.text)).toEqual({ city: "Oslo" })
  })
})

it("carries one conversation through every provider, with each turn sent once", async () => {
  let messages = [] as ReturnType<typeof stored>
  for (const [turn, provider] of providers.entries()) {
    messages = [...messages, user(`weather marker-${turn}`)]
    messages = [...messages, ...stored(await clientOf(stub, provider).ask({ messages, tools: [weather] }))]
  }
  expect(stub.seen.at(-1)?.raw.match(/marker-\d/g)).toEqual(providers.map((_, turn) => `marker-${turn}`))
})
