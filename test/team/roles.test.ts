/** Every route of the console's API, asked for what is Alice's: by Alice, by Bob, and by a holder of each role. */
import { afterAll, describe, expect, it } from "vitest"
import { type Env, mockProviders, sandbox, serve, until } from "../support/index.js"
import { bearer, createToken, modern, open, openSession, send, witness } from "./support.js"

const secret = "alices-own-words"
const providers = await mockProviders([{ match: { userMessage: secret }, response: { content: "Said." } }])
const box = sandbox({ env: providers.envOf.openai })
afterAll(box.close)
afterAll(providers.close)
box.configure({
  auth: { tokens: true, roles: { approver: ["token:lead"] } },
  models: { project: "p" },
  mcpServers: { up: { url: (await witness(box)).url } },
  rules: [{ name: "held", when: "has(args.hold)", action: "pause" }]
})
const people = {
  alice: bearer(await createToken(box, "alice")),
  bob: bearer(await createToken(box, "bob")),
  lead: bearer(await createToken(box, "lead")),
  auditor: bearer(await createToken(box, "auditor", "--role", "viewer"))
}
type Person = keyof typeof people
const { url } = await serve(box)

const api = (headers: Env, path: string, body?: object) =>
  open(new URL(`/console/api${path}`, url), { headers, ...(body && { body }) })
const read = async (who: Person, path: string) => JSON.parse(await (await api(people[who], path)).ended)
const decide = (who: Person, id: string) => api(people[who], `/pauses/${id}`, { _tag: "Resume" })

const hold = async (who: Person, note: string) => {
  const call = await open(url, modern(people[who], "tools/call", { name: "up__hello", arguments: { hold: note } }))
  const pause = await until(async () =>
    (await read(who, "/pauses")).find((row: { principal: string }) => row.principal === `token:${who}`)
  )
  return { call, id: pause.id as string }
}

const chat = { name: "chat", arguments: { model: "o3", instructions: secret, session_id: "review" } }
await send(url, modern(people.alice, "tools/call", chat))
await openSession(url, people.alice)
const decided = await hold("alice", "earlier")
await decide("lead", decided.id)
const pause = await hold("alice", secret)
const entry = await until(async () => (await read("alice", "/traffic?filter=tool%3D%3D'chat'")).rows[0])
await until(async () => (await read("auditor", "/upstreams")).length > 0)
await until(async () => (await read("alice", "/running")).length > 0)
await until(async () => (await read("alice", "/rules/tallies")).tallies.length > 0)

const [traffic, pauses] = [
  ["alice", "auditor"],
  ["alice", "lead", "auditor"]
] as const
const [everybody, principal] = [Object.keys(people) as ReadonlyArray<Person>, "token:alice"]

/** The route, the request, the words that give Alice away, and who gets to see them. */
type Row = readonly [route: string, path: string, words: string, seenBy: ReadonlyArray<Person>, body?: object]

const rows: ReadonlyArray<Row> = [
  ["GET /traffic", "/traffic", principal, traffic],
  ["GET /traffic", `/traffic?filter=${encodeURIComponent(`principal == '${principal}' || true`)}`, principal, traffic],
  ["GET /traffic/{id}", `/traffic/${entry.id}`, secret, traffic],
  ["GET /running", "/running", principal, traffic],
  ["GET /rules", "/rules", "held", ["auditor"]],
  ["GET /rules/tallies", "/rules/tallies", "held", traffic],
  ["POST /rules/trial", "/rules/trial", secret, traffic, { text: '{ "name": "all", "action": "block" }' }],
  ["POST /tape", "/tape", secret, traffic, {}],
  ["POST /tape", "/tape", secret, traffic, { ids: [entry.id] }],
  ["GET /pauses", "/pauses", pause.id, pauses],
  ["GET /pauses/watch", "/pauses/watch", pause.id, pauses],
  ["GET /pauses/ended", "/pauses/ended", decided.id, pauses],
  ["GET /pauses/{id}", `/pauses/${pause.id}`, secret, pauses],
  ["POST /pauses/{id}", `/pauses/${decided.id}`, "NotWaiting", ["lead"], { _tag: "Resume" }],
  ["GET /conversations", "/conversations?search=alices", secret, traffic],
  ["GET /conversations/turns", `/conversations/turns?principal=${principal}&project=p&id=review`, secret, traffic],
  ["GET /spend", "/spend?since=2000-01-01", principal, traffic],
  ["GET /sessions", "/sessions", principal, traffic],
  ["GET /upstreams", "/upstreams", '"up"', ["auditor"]],
  ["GET /me", "/me", principal, ["alice"]],
  ["GET /openapi.json", "/openapi.json", "Signalbox console", everybody],
  ["GET /tools", "/tools", "up__hello", everybody],
  ["POST /tools/call", "/tools/call", secret, ["alice"], { name: "list_conversations", arguments: {} }]
]

describe("the console's API", () => {
  it.for(rows)("%s", async ([route, path, words, seenBy, body]) => {
    const ask = async (who: Person) => {
      const answer = await api(people[who], path, body)
      const text = route.endsWith("/watch") ? await until(() => /.*\n/.exec(answer.body())?.[0]) : await answer.ended
      return { who, status: answer.status, text }
    }
    const answers = await Promise.all(everybody.map(ask))
    const seen = answers.filter(({ text }) => text.includes(words)).map(({ who }) => who)
    expect(seen, JSON.stringify(answers)).toEqual(seenBy)
    expect((await api({}, path, body)).status).toBe(401)
  })

  it("has no route that this table leaves out", async () => {
    const routes = Object.entries<object>((await read("bob", "/openapi.json")).paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("/console/api", "")}`)
    )
    expect(new Set(rows.map(([route]) => route))).toEqual(new Set(routes))
  })

  it("lets only an approver decide a pause, and not their own", async () => {
    const statuses = []
    for (const who of ["bob", "alice", "auditor", "lead"] as const) statuses.push((await decide(who, pause.id)).status)
    expect(statuses).toEqual([404, 403, 403, 200])
    expect(await pause.call.ended).toContain("Hello")
    expect(await read("alice", `/pauses/${pause.id}`)).toMatchObject({ decidedBy: "token:lead" })
    expect((await decide("lead", (await hold("lead", "mine")).id)).status).toBe(403)
  })
})
