/** On a team's server, what each role sees and may decide of Alice's calls. */
import type {
  Conversation,
  Page,
  PauseRow,
  Running,
  Session,
  Spend,
  Tallies,
  Trial
} from "@signalbox/console/api/Shapes"
import { afterAll, describe, expect, it } from "vitest"
import { connect, mockProviders, run, sandbox, serve, textOf, until } from "../support/index.js"
import { apiAt, createToken, linkOf, production } from "./support.js"

const providers = await mockProviders([{ match: { userMessage: "" }, response: { content: "An answer." } }])
const box = sandbox({ env: providers.envOf.openai })
box.configure({ ...production(box), auth: { tokens: true } })
afterAll(box.close)
afterAll(providers.close)

const server = await serve(box)
const link = await linkOf(server)
const person = async (name: string, ...roles: ReadonlyArray<string>) => {
  const token = await createToken(box, name, ...roles)
  return { token, ...apiAt(link, token) }
}
const [alice, bob, viewer, approver] = await Promise.all([
  person("alice"),
  person("bob"),
  person("viewer", "viewer"),
  person("approver", "approver")
])
const people = { alice, bob, viewer, approver }

const agent = await connect(box, server.url, { headers: { authorization: `Bearer ${alice.token}` } })
await agent.listTools()
await agent.callTool("chat", { instructions: "A private question" })
const writing = agent.callTool("db__write", { sql: "private" })
const pause = await until(async () => (await alice.get<Array<PauseRow>>("pauses"))[0], "the pause")
const running = await until(async () => (await alice.get<Array<Running>>("running"))[0], "the running call")
const call = (await alice.get<Page>("traffic")).rows.find(({ tool }) => tool === "chat")?.id
const [{ principal, project, id }] = await alice.get<[Conversation]>("conversations")

const firstLine = async (response: Response) => {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader()
  const line = await reader?.read()
  await reader?.cancel()
  return line?.value ?? ""
}

it("prints a link without a token", () => expect(link).not.toContain("#"))

describe.each([
  { name: "alice", traffic: true, pauses: true },
  { name: "bob", traffic: false, pauses: false },
  { name: "viewer", traffic: true, pauses: true },
  { name: "approver", traffic: false, pauses: true }
] as const)("$name", ({ name, traffic, pauses }) => {
  const { get, send, status } = people[name]
  const hers = (rows: ReadonlyArray<{ principal: string }>) => rows.some((row) => row.principal === principal)

  it(`${traffic ? "sees" : "does not see"} her traffic, conversations, spend and sessions`, async () => {
    for (const query of [
      "",
      "?after=0",
      `?${new URLSearchParams({ filter: `principal == '${principal}'`, principal })}`
    ]) {
      expect(hers((await get<Page>(`traffic${query}`)).rows), query).toBe(traffic)
    }
    for (const path of ["conversations", "conversations?search=private", "spend?since=2020-01-01", "sessions"]) {
      expect(hers(await get<Array<Conversation | Spend | Session>>(path)), path).toBe(traffic)
    }
    for (const path of [`traffic/${call}`, `conversations/turns?${new URLSearchParams({ principal, project, id })}`]) {
      expect(await status(path), path).toBe(traffic ? 200 : 404)
    }
    for (const selection of [{}, { ids: [call] }]) {
      expect((await (await send("tape", selection)).text()).includes("A private question")).toBe(traffic)
    }
  })

  it(`${pauses ? "sees" : "does not see"} her pause`, async () => {
    expect(hers(await get("pauses"))).toBe(pauses)
    expect((await firstLine(await send("pauses/watch"))).includes(pause.id)).toBe(pauses)
    expect(await status(`pauses/${pause.id}`)).toBe(pauses ? 200 : 404)
  })

  it(`${traffic ? "sees" : "does not see"} her running call, and her calls in a trial`, async () => {
    for (const path of ["running", `running?id=${running.id}`]) expect(hers(await get(path)), path).toBe(traffic)
    const trial: Trial = await (await send("rules/trial", { text: '{"name": "all", "action": "block"}' })).json()
    expect(trial.messages.some(({ id }) => id === call)).toBe(traffic)
    expect((await get<Tallies>("rules/tallies")).next > 0).toBe(traffic)
  })

  it("reads the servers' logs and the rules only as a viewer", async () => {
    for (const path of ["upstreams", "rules"]) expect(await status(path), path).toBe(name === "viewer" ? 200 : 403)
  })
})

it("lets only the approver decide her pause", async () => {
  for (const decision of [{ _tag: "Resume" }, { _tag: "Reject" }, { _tag: "Mock", result: {} }]) {
    const tries = [alice, bob, viewer].map(({ status }) => status(`pauses/${pause.id}`, decision))
    expect(await Promise.all(tries)).toEqual([403, 404, 403])
  }
  const decided = await approver.send(`pauses/${pause.id}`, { _tag: "Resume" })
  expect(await decided.json()).toMatchObject({ status: "resumed", decidedBy: "token:approver" })
  expect(textOf(await writing)).toContain("ran")
  expect([await bob.get("pauses/ended"), await alice.get("pauses/ended")]).toMatchObject([[], [{ id: pause.id }]])
})

it("tries a tool under the person's own name, so that an approver cannot pass their own call", async () => {
  const trying = await approver.send("tools/call", { name: "db__write", arguments: { sql: "mine" } })
  const own = await until(async () => (await approver.get<Array<PauseRow>>("pauses"))[0], "the pause")
  expect(own).toMatchObject({ principal: "token:approver", mayDecide: false })
  expect(await approver.status(`pauses/${own.id}`, { _tag: "Resume" })).toBe(403)
  await trying.body?.cancel()
})

it("reads no file of the server for a tried tool", async () => {
  box.write("notes.txt", "on the server")
  const tried = await bob.send("tools/call", {
    name: "chat",
    arguments: { instructions: "Read", context: ["notes.txt"] }
  })
  expect(await tried.text()).toContain("File context is off for remote callers")
})

it("ends the stream of a token that is revoked", async () => {
  const stream = await viewer.send("pauses/watch")
  expect((await run(box, ["tokens", "revoke", "viewer"])).code).toBe(0)
  await stream.text()
  expect(await viewer.status("me")).toBe(401)
})
