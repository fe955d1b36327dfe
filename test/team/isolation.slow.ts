/**
 * Bob, who has a good token, tries each route with each id of Alice's, on her instance and on another. Alice then
 * sends the same request, which shows that it was well formed and that Bob's changed nothing.
 */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, describe, expect, it } from "vitest"
import { type Env, mockProviders, node, root, run, sandbox, serve, until } from "../support/index.js"
import { bearer, createToken, initialize, messageOf, modern, open, openSession, rpc, send } from "./support.js"

const secret = "alices-own-words"
const providers = await mockProviders([
  { match: { userMessage: "in private" }, response: { content: `${secret} `.repeat(6000) }, chunkSize: 50_000 },
  { match: { userMessage: "Say" }, response: { content: "Said." } }
])
const box = sandbox({ env: providers.envOf.openai })
afterAll(box.close)
afterAll(providers.close)
const journal = box.write("ran.jsonl", "")
box.configure({
  auth: { tokens: true },
  gateway: { listWait: "60s" },
  mcpServers: {
    db: node(join(root, "test/interception/upstream.mjs"), journal),
    tasks: node(join(root, "test/gateway/fixtures/task-server.mjs"))
  },
  rules: [{ name: "writes", when: "tool == 'db__write'", action: "pause" }]
})
const [alice, bob] = [bearer(await createToken(box, "alice")), bearer(await createToken(box, "bob"))]
const [{ url: home }, { url: other }] = await Promise.all([serve(box), serve(box)])

const ask = async (as: Env, url: string, method: string, params?: Record<string, unknown>) =>
  (await send(url, modern(as, method, params, method.startsWith("tasks/") || params?.name === "tasks__greet"))).body
const call = (as: Env, url: string, name: string, args: object = {}) =>
  ask(as, url, "tools/call", { name, arguments: args })
const statusOf = async (answer: Promise<{ readonly status: number }>) => String((await answer).status)
const sessionOf = async (as: Env, url: string) => ({ ...as, ...(await openSession(url, as)) })
const accept = { action: "accept", content: { word: secret } }

/** A call of Alice's that waits for her answer, in a session. */
const questioned = async () => {
  const session = await openSession(home, alice)
  const body = rpc("tools/call", { name: "db__migrate", arguments: { sql: secret } }, 7)
  const stream = await open(home, { headers: { ...alice, ...session }, body })
  await until(() => stream.body().includes("elicitation/create"), "the question")
  const answer = { jsonrpc: "2.0", id: messageOf(stream.body()).id, result: accept }
  return { session, stream, answer, lastEventId: /^id: (.*)$/m.exec(stream.body())?.[1] ?? "" }
}

const answered = async () => {
  const asked = await questioned()
  await send(home, { headers: { ...alice, ...asked.session }, body: asked.answer })
  await asked.stream.ended
  return asked
}

const task = async () => {
  const { taskId } = messageOf(await call(alice, home, "tasks__greet")).result
  await until(async () => (await ask(alice, home, "tasks/get", { taskId })).includes("input_required"))
  return taskId as string
}

const chat = (instructions: string, session_id: string) => ({ model: "o3", instructions, session_id })

type Attempt = (as: Env, url: string) => Promise<string>

/** What is tried, what Bob gets, what Alice gets, and how to make something of Alice's and ask for it. */
type Row = readonly [what: string, bob: RegExp, alice: RegExp, prepare: () => Promise<Attempt>]

const inSession = (what: string, granted: RegExp, method: string, body?: object): Row => [
  what,
  /^404$/,
  granted,
  async () => {
    const session = await openSession(home, alice)
    return (as, url) => statusOf(open(url, { method, headers: { ...as, ...session }, ...(body && { body }) }))
  }
]

const onTask = (method: string, granted: RegExp, more: object = {}): Row => [
  `${method} on an upstream's task`,
  /names no task/,
  granted,
  async () => {
    const taskId = await task()
    return (as, url) => ask(as, url, method, { taskId, ...more })
  }
]

/** A job of Alice's. Its answer is longer than a page, so she is told its id. */
const job = async (): Promise<string> => {
  const answer = await call(alice, home, "chat", chat("Say it in private", crypto.randomUUID()))
  return messageOf(answer).result.structuredContent.job_id
}

const onJob = (what: string, granted: RegExp, attempt: (as: Env, url: string, id: string) => Promise<string>): Row => [
  `${what} on a job`,
  /names no task|There is no job/,
  granted,
  async () => {
    const id = await job()
    return (as, url) => attempt(as, url, id)
  }
]

const rows: ReadonlyArray<Row> = [
  inSession("a request in a session", /200/, "POST", rpc("tools/list")),
  inSession("a cancellation in a session", /202/, "POST", rpc("notifications/cancelled", { requestId: 7 }, null)),
  inSession("a session's stream", /200/, "GET"),
  inSession("ending a session", /200/, "DELETE"),
  [
    "answering a session's question",
    /^404$/,
    /202/,
    async () => {
      const { session, answer } = await questioned()
      return (as, url) => statusOf(send(url, { headers: { ...as, ...session }, body: answer }))
    }
  ],
  [
    "resuming a stream",
    /Unknown or expired session/,
    RegExp(secret),
    async () => {
      const { session, lastEventId } = await answered()
      return async (as, url) => (await send(url, { headers: { ...as, ...session, "last-event-id": lastEventId } })).body
    }
  ],
  [
    "resuming a stream from a session of one's own",
    /"error"/,
    RegExp(secret),
    async () => {
      const { session, lastEventId } = await answered()
      return async (as, url) => {
        const own = as === alice ? { ...as, ...session } : await sessionOf(as, url)
        return (await send(url, { headers: { ...own, "last-event-id": lastEventId } })).body
      }
    }
  ],
  [
    "posting to an HTTP+SSE connection",
    /^404$/,
    /202/,
    async () => {
      const stream = await open(new URL("/sse", home), { headers: alice })
      const [query] = await until(() => /\?sessionId=\S+/.exec(stream.body()))
      return (as, url) => statusOf(send(url + query, { headers: as, body: initialize }))
    }
  ],
  [
    "continuing a call by its requestState",
    /Invalid requestState/,
    RegExp(`ran .*${secret}`),
    async () => {
      const params = { name: "db__migrate", arguments: { sql: secret } }
      const { requestState, inputRequests } = messageOf(await ask(alice, home, "tools/call", params)).result
      const inputResponses = Object.fromEntries(Object.keys(inputRequests).map((key) => [key, accept]))
      return (as, url) => ask(as, url, "tools/call", { ...params, requestState, inputResponses })
    }
  ],
  onTask("tasks/get", /input_required/),
  onTask("tasks/update", /"result"/, { inputResponses: { who: accept } }),
  onTask("tasks/cancel", /"result"/),
  onJob("get_result", RegExp(secret), (as, url, job_id) => call(as, url, "get_result", { job_id })),
  onJob("get_result with cancel", RegExp(secret), (as, url, job_id) =>
    call(as, url, "get_result", { job_id, cancel: true })
  ),
  onJob("tasks/get", RegExp(secret), (as, url, taskId) => ask(as, url, "tasks/get", { taskId })),
  onJob("tasks/update", /"result"/, (as, url, taskId) => ask(as, url, "tasks/update", { taskId, inputResponses: {} })),
  onJob("tasks/cancel", /"result"/, (as, url, taskId) => ask(as, url, "tasks/cancel", { taskId })),
  [
    "finding a conversation",
    /No conversations found/,
    RegExp(secret),
    async () => {
      await call(alice, home, "chat", chat(`Say zebra ${secret}`, "listed"))
      return (as, url) => call(as, url, "list_conversations", { search: "zebra" })
    }
  ],
  [
    "continuing a conversation by its name",
    /Say more/,
    RegExp(secret),
    async () => {
      await call(alice, home, "chat", chat(`Say ${secret}`, "review"))
      return async (as, url) => {
        await call(as, url, "chat", chat("Say more", "review"))
        return JSON.stringify(providers.requests.at(-1)?.body)
      }
    }
  ]
]

describe("one principal", () => {
  it.each(rows)("is refused another's: %s", async (_, refused, granted, prepare) => {
    const attempt = await prepare()
    for (const url of [home, other]) {
      const answer = await attempt(bob, url)
      expect(answer).toMatch(refused)
      expect(answer).not.toContain(secret)
    }
    expect(await attempt(alice, home)).toMatch(granted)
  })

  it("cannot answer or cancel another's call from a session of its own", async () => {
    const { session, stream, answer } = await questioned()
    for (const url of [home, other]) {
      const headers = await sessionOf(bob, url)
      await send(url, { headers, body: { ...answer, result: { action: "decline" } } })
      await send(url, { headers, body: rpc("notifications/cancelled", { requestId: 7 }, null) })
    }
    await send(home, { headers: { ...alice, ...session }, body: answer })
    expect(await stream.ended).toContain("ran {")
    expect(readFileSync(journal, "utf8")).not.toContain("decline")
  })

  it("gains nothing from the approval of another's identical call", async () => {
    const write = (as: Env) => open(home, modern(as, "tools/call", { name: "db__write", arguments: { sql: "same" } }))
    const waiting = async (): Promise<ReadonlyArray<{ id: string; principal: string }>> =>
      JSON.parse((await run(box, ["pauses", "list", "--json"])).stdout)
    const [hers, his] = [await write(alice), await write(bob)]
    const pause = await until(async () => (await waiting()).find(({ principal }) => principal === "token:alice"))
    await run(box, ["pauses", "resume", pause.id])
    expect(await hers.ended).toContain("ran {")
    expect(await waiting()).toMatchObject([{ principal: "token:bob" }])
    expect(his.isOpen()).toBe(true)
  })
})
