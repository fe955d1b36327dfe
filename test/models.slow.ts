import type { MessageCreateParamsStreaming } from "@anthropic-ai/sdk/resources/messages"
import type { Content } from "@google/genai"
import type { ChatCompletionCreateParamsStreaming } from "openai/resources/chat/completions"
import type { ResponseCreateParamsStreaming } from "openai/resources/responses/responses"
import { afterAll, describe, expect, it } from "vitest"
import { pretending } from "./formats/fixtures.js"
import {
  connect,
  connectToSignalbox,
  mockProviders,
  pairings,
  run,
  sandbox,
  serve,
  type ToolResult,
  textOf,
  until
} from "./support/index.js"

const providers = await mockProviders([
  { match: { userMessage: "Take your time" }, response: { content: "Slowly ".repeat(400) }, latency: 500 },
  { match: { userMessage: "Say nothing" }, response: { content: " " } },
  { match: { userMessage: "Remember" }, response: { content: "Noted." } },
  { match: { userMessage: "Which word" }, response: { content: "Semaphore." } }
])
afterAll(providers.close)

const endpoints = { local: { url: `${providers.url}/v1`, models: ["llama3.3:70b"], contextWindow: 32_000 } }
const everyProvider = () => sandbox({ env: providers.env, config: { models: { endpoints } } })

const posts = () => providers.requests.filter(({ method }) => method === "POST")
const sessionOf = (result: ToolResult) => (result.structuredContent as { session_id: string }).session_id

/** Each provider's request, read through its own SDK's type: the model, and what each message says. */
const responses = (body: unknown) => {
  const { input, model } = body as ResponseCreateParamsStreaming
  return { model, messages: Array.isArray(input) ? input : [] }
}
const models = [
  { id: "gpt-6.2-sol", tool: "chat_with_gpt_6_2_sol", path: "/v1/responses", read: responses },
  { id: "grok-4.7", tool: "chat_with_grok_4_7", path: "/v1/responses", read: responses },
  {
    id: "gemini-4-neon",
    tool: "chat_with_gemini_4_neon",
    path: "/models/gemini-4-neon:streamGenerateContent",
    read: (body: unknown) => ({ model: "gemini-4-neon", messages: (body as { contents: Array<Content> }).contents })
  },
  {
    id: "claude-opus-5-6",
    tool: "chat_with_claude_opus_5_6",
    path: "/v1/messages",
    read: (body: unknown) => body as MessageCreateParamsStreaming
  },
  {
    id: "llama3.3:70b",
    tool: "chat_with_llama3_3_70b",
    path: "/v1/chat/completions",
    read: (body: unknown) => body as ChatCompletionCreateParamsStreaming
  }
]

const said = (messages: unknown) =>
  JSON.stringify(messages).match(/Remember semaphore|Noted\.|Which word|Semaphore\.|Say nothing/g)

describe.each(pairings)("a $era client over $transport", (pairing) => {
  const box = everyProvider()
  afterAll(box.close)

  it("asks each provider, and continues with the next one after a restart", async () => {
    const server = pairing.transport === "http" ? await serve(box) : undefined
    const before = await (server ? connect(box, server.url, pairing) : connectToSignalbox(box, pairing))
    expect((await before.listTools()).map(({ name }) => name)).toEqual(
      expect.arrayContaining(["chat", "list_models", "list_conversations", ...models.map(({ tool }) => tool)])
    )
    const sessions: Array<string> = []
    for (const { id, path, read, tool } of models) {
      const progress: Array<unknown> = []
      const result = await before.callTool(
        tool,
        { instructions: "Remember semaphore" },
        { onprogress: (update) => progress.push(update) }
      )
      expect(result.structuredContent, textOf(result)).toMatchObject({ answer: "Noted.", model: id })
      expect(textOf(result)).toMatch(new RegExp(`^Noted\\..*session_id: ${sessionOf(result)}`, "s"))
      expect(progress).not.toEqual([])
      expect(posts().at(-1)?.path).toContain(path)
      expect(read(posts().at(-1)?.body).model).toBe(id)
      sessions.push(sessionOf(result))
    }
    await before.close()
    await server?.stop()

    const after = await connectToSignalbox(box, pairing)
    for (const [index, { id, read }] of models.entries()) {
      const session_id = sessions.at(index - 1)
      const result = await after.callTool("chat", { model: id, session_id, instructions: "Which word?" })
      expect(result.structuredContent, textOf(result)).toMatchObject({ answer: "Semaphore.", session_id })
      expect(said(read(posts().at(-1)?.body).messages)).toEqual(["Remember semaphore", "Noted.", "Which word"])
    }
  })
})

describe("with every provider configured", async () => {
  const box = everyProvider()
  afterAll(box.close)
  const client = await connectToSignalbox(box)
  const chat = (args: Record<string, unknown>) =>
    client.callTool("chat", { instructions: "Remember semaphore", ...args })

  it("lists its tools in under 12 KB, with plain schemas", async () => {
    const list = await client.request("tools/list")
    expect(Buffer.byteLength(JSON.stringify(list))).toBeLessThan(12_000)
    expect(JSON.stringify(list)).not.toMatch(/\$ref|anyOf|oneOf|allOf/)
    for (const { inputSchema } of await client.listTools()) expect(inputSchema.type).toBe("object")
  })

  it("refuses bad input before any request leaves", async () => {
    const sent = posts().length
    const refused = await chat({ model: "o3", temperature: 0.2 })
    expect(refused.isError).toBe(true)
    expect(textOf(refused)).toMatch(
      /^Parameter 'temperature' is not supported by model 'o3' because its 'supportsTemperature' is false/
    )
    expect(textOf(await chat({ model: "o3", reasoning_effort: "max" }))).toContain("low, medium, high")
    expect(textOf(await chat({ model: "gpt-6.2-sool" }))).toContain(
      "Unknown model 'gpt-6.2-sool'. Did you mean 'gpt-6.2-sol'?"
    )
    expect(textOf(await chat({ sesion_id: "a" }))).toBe("Unknown parameter 'sesion_id'. Did you mean 'session_id'?")
    expect(posts()).toHaveLength(sent)
  })

  it("sends values that arrived as JSON strings, and nothing that the model lacks", async () => {
    await chat({ model: "gpt-4.1", temperature: "0.5", max_tokens: "300" })
    const expected: Partial<ResponseCreateParamsStreaming> = { temperature: 0.5, max_output_tokens: 300, stream: true }
    expect(posts().at(-1)?.body).toMatchObject(expected)
    expect(posts().at(-1)?.body).not.toHaveProperty("reasoning")
    await chat({ model: "o3" })
    expect(posts().at(-1)?.body).not.toHaveProperty("temperature")
  })

  it("closes the request of a cancelled turn, and keeps neither it nor an empty one", async () => {
    const [abort, sent] = [new AbortController(), posts().length]
    const slow = client.callTool(
      "chat",
      { instructions: "Take your time", session_id: "gaps" },
      { signal: abort.signal }
    )
    const request = await until(() => posts()[sent])
    abort.abort()
    await expect(slow).rejects.toThrow()
    await until(() => request.aborted, "the request to close")
    expect(textOf(await chat({ instructions: "Say nothing", session_id: "gaps" }))).toContain("empty reply")
    await chat({ session_id: "gaps" })
    expect(responses(posts().at(-1)?.body).messages).toHaveLength(1)
  })

  it("takes turns with a second process in one conversation", async () => {
    const other = await connectToSignalbox(box)
    const sent = posts().length
    const args = (n: number) => ({ instructions: `Remember semaphore ${n}`, session_id: "shared" })
    await Promise.all([client, other, client, other].map((one, n) => one.callTool("chat", args(n))))
    expect(
      posts()
        .slice(sent)
        .map(({ body }) => said(body)?.length)
    ).toEqual([1, 3, 5, 7])
  })

  it("carries on with a conversation whose process was killed in mid-turn", async () => {
    const doomed = await serve(box)
    const sent = posts().length
    const lost = (await connect(box, doomed.url)).callTool("chat", {
      instructions: "Take your time",
      session_id: "orphan"
    })
    lost.catch(() => {})
    await until(() => posts()[sent])
    await doomed.stop("SIGKILL")
    expect((await chat({ session_id: "orphan" })).structuredContent).toMatchObject({ answer: "Noted." })
  })

  it("lists, searches, shows, exports and deletes conversations from the command line", async () => {
    await chat({ session_id: "cli", instructions: "Remember the \u001b[31m lever" })
    const conversations = (...args: Array<string>) => run(box, ["conversations", ...args])
    expect((await conversations()).stdout).toMatch(/^cli +gpt-6\.2-sol +1 +\$0\.\d+/m)
    expect(JSON.parse((await conversations("search", "LEVER", "noted", "--json")).stdout)).toMatchObject([
      { id: "cli", turns: 1 }
    ])
    expect((await conversations("show", "cli")).stdout).toMatch(
      /Remember the \\u001b\[31m lever.*gpt-6\.2-sol.*Noted\./s
    )
    expect(JSON.parse((await conversations("export", "cli")).stdout).turns[0].messages).toHaveLength(2)
    expect(await conversations("--project", "elsewhere", "delete", "cli")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`--project ${box.cwd}`)
    })
    expect((await conversations("delete", "cli")).code).toBe(0)
    expect((await conversations("show", "cli")).code).toBe(1)
  })
})

describe("set-up", () => {
  const box = sandbox()
  afterAll(box.close)

  it("starts with no key, and says which variable enables what", async () => {
    const client = await connectToSignalbox(box)
    const variables = /OPENAI_API_KEY.*GEMINI_API_KEY.*XAI_API_KEY.*ANTHROPIC_API_KEY.*OLLAMA_HOST/s
    expect(textOf(await client.callTool("list_models"))).toMatch(variables)
    expect(textOf(await client.callTool("chat", { instructions: "?" }))).toMatch(variables)
    expect(textOf(await client.callTool("chat", { instructions: "?", model: "grok-4.7" }))).toContain(
      "not configured: set XAI_API_KEY"
    )
    expect(client.stderr()).toMatch(variables)
    expect((await run(box, ["models"])).stderr).toMatch(variables)
  })

  it("serves a model that is newer than the catalogue", async () => {
    const custom = { "gpt-9": { like: "gpt-4.1", contextWindow: 32_000, timeout: "1h" } }
    const args = ["--config", box.write("newer.json", JSON.stringify({ models: { custom, tools: ["gpt-9"] } }))]
    const client = await connectToSignalbox(box, { args, env: providers.envOf.openai })
    expect((await client.callTool("chat_with_gpt_9", { instructions: "Remember", temperature: 1 })).isError).toBeFalsy()
    expect(responses(posts().at(-1)?.body).model).toBe("gpt-9")
    const listed = JSON.parse((await run(box, ["models", "--json", ...args])).stdout)
    expect(listed).toContainEqual(expect.objectContaining({ id: "gpt-9", contextWindow: 32_000, available: false }))
  })

  it.each([
    [{ defualt: "o3" }, "Did you mean 'default'?"],
    [{ default: "gpt-6.2-sool" }, "models.default: unknown model 'gpt-6.2-sool'. Did you mean 'gpt-6.2-sol'?"],
    [{ custom: { x: { provider: "opnai" } } }, "Did you mean 'openai'?"],
    [{ custom: { x: { like: "gpt-4.11" } } }, "has no model 'gpt-4.11'. Did you mean 'gpt-4.1'?"],
    [{ custom: { x: { like: "gpt-4.1", timeout: 60 } } }, "a length of time with its unit"],
    [{ custom: { x: {} } }, "provider: is required for a new model"]
  ])("refuses the config %j", async (models, message) => {
    const file = box.write("wrong.json", JSON.stringify({ models }))
    for (const command of [["serve"], ["config", "check"]]) {
      const { code, stderr } = await run(box, [...command, "--config", file])
      expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
      expect(stderr).toMatch(/wrong\.json:1:\d+: models\./)
    }
  })

  it.each([
    [{ roots: ["nowhere"] }, "is not a folder"],
    [{ auth: { tokens: true }, models: { budget: { principals: { junior: 1 } } } }, "junior: must be token:NAME"],
    [{ auth: { tokens: true }, models: { budget: { principals: { "group:a": 1 } } } }, "group:a: must be token:NAME"]
  ])("does not pass %j", async (config, message) => {
    const file = box.write("wrong.json", JSON.stringify(config))
    for (const command of [["serve"], ["config", "check"]]) {
      const { code, stderr } = await run(box, [...command, "--config", file])
      expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
    }
  })

  it("does not call a model ready after its shutdown date", async () => {
    const at = (day: string) =>
      run(box, ["models"], { env: { ...providers.envOf.openai, ...pretending(Date.parse(day)) } })
    expect((await at("2026-12-01")).stdout).toMatch(/^o3 .* ready, shutdown 2026-12-11/m)
    expect((await at("2026-12-12")).stdout).toMatch(/^o3 .*\d +shut down on 2026-12-11/m)
  })
})

describe("under auth", () => {
  const config = (models: object) => ({ auth: { tokens: true }, models })
  const box = sandbox({ env: providers.envOf.openai, config: config({}) })
  afterAll(box.close)

  it("keeps conversations in one project, lists spend, and follows the budget", async () => {
    const server = await serve(box)
    const signIn = async (name: string) => {
      const token = /sbx_\S+/.exec((await run(box, ["tokens", "create", name])).stdout)?.[0]
      const client = await connect(box, server.url, { headers: { authorization: `Bearer ${token}` } })
      return async () => textOf(await client.callTool("chat", { instructions: "Remember", session_id: "ours" }))
    }
    const [ann, bob] = [await signIn("ann"), await signIn("bob")]
    await Promise.all([ann(), bob()])
    expect(JSON.parse((await run(box, ["conversations", "--json"])).stdout)).toMatchObject([
      { project: "team" },
      { project: "team" }
    ])
    expect((await run(box, ["spend", "--since", "2d"])).stderr).toMatch(
      /: \$.*\n {2}token:ann: \$.*\n {2}token:bob: \$/
    )
    expect((await run(box, ["spend", "--principal", "ann"])).stderr).toContain("must be token:NAME")
    expect((await run(box, ["spend", "--principal", "token:anne"])).stderr).toContain("Did you mean 'token:ann'?")
    expect((await run(box, ["spend", "--since", "2999-01-01"])).stderr).toContain("Nothing was spent since 2999-01-01.")

    box.configure(config({ budget: { principals: { "token:ann": 0 } }, default: "o3" }))
    await server.logged(/Restart Signalbox to apply the change to models\.default\./)
    expect(await ann()).toContain("the daily budget of 'token:ann' has $0.00")
    expect(await bob()).toMatch(/^Noted\./)
  })
})
