import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, describe, expect, it } from "vitest"
import {
  connect,
  connectToSignalbox,
  eras,
  mockProviders,
  run,
  sandbox,
  serve,
  textOf,
  until
} from "../support/index.js"
import {
  bearer,
  closed,
  createToken,
  initialize,
  modern,
  open,
  openSession,
  rpc,
  send,
  upgrade,
  witness
} from "./support.js"

const providers = await mockProviders([{ match: { userMessage: "Read" }, response: { content: "Done." } }])
const box = sandbox({ env: { ...providers.envOf.openai, SIGNALBOX_LOG_LEVEL: "debug" } })
afterAll(box.close)
afterAll(providers.close)
const upstream = await witness(box)
const config = {
  auth: { tokens: true },
  mcpServers: { up: { url: upstream.url } },
  rules: [
    { name: "who", when: "tool == 'up__fail' && principal == 'token:local'", action: "block", reason: "Not local" },
    { name: "held", when: "has(args.hold)", action: "pause" }
  ]
}
box.configure(config)
const alice = await createToken(box, "alice", "--role", "approver", "--expires", "90d")
const [one, two] = await Promise.all([serve(box), serve(box)])

const tokens = (...args: ReadonlyArray<string>) => run(box, ["tokens", ...args])
const listed = async (principal: string): Promise<ReadonlyArray<{ id: string; status: string; lastUsedAt: unknown }>> =>
  JSON.parse((await tokens("list", "--json")).stdout).filter(
    (row: { principal: string }) => row.principal === principal
  )
const statusWith = async (token: string, url = one.url) => (await send(url, modern(bearer(token), "tools/list"))).status

describe("a server with API tokens", () => {
  it.each(eras)("serves the official client of %s that has one", async (era) => {
    const client = await connect(box, one.url, { era, headers: bearer(alice) })
    expect(textOf(await client.callTool("up__hello"))).toBe("Hello")
    await client.close()
  })

  it.each([
    ["no header", {}, /^Bearer realm="signalbox"$/],
    ["another scheme", { authorization: `Basic ${alice}` }, /^Bearer realm="signalbox"$/],
    ["an unknown token", bearer(`sbx_${"a".repeat(43)}`), /error="invalid_token".*unknown/],
    ["a token that is cut short", bearer(alice.slice(0, -1)), /error="invalid_token"/]
  ])("refuses %s on every transport", async (_, headers, challenge) => {
    const answers = await Promise.all([
      send(one.url, { headers, body: initialize }),
      send(one.url, modern(headers, "tools/list")),
      send(`${one.url}?access_token=${alice}`, modern(headers, "tools/list")),
      send(new URL("/sse", one.url), { headers }),
      send(one.url, { headers, method: "DELETE" })
    ])
    for (const answer of answers) {
      expect(answer.status).toBe(401)
      expect(answer.headers["www-authenticate"]).toMatch(challenge)
    }
    expect(await upgrade(one.url, headers)).toBe(401)
  })

  it("does not take a token named local for the local user", async () => {
    const client = await connect(box, one.url, { era: "2026-07-28", headers: bearer(await createToken(box, "local")) })
    expect(textOf(await client.callTool("up__fail"))).toContain("Not local")
  })

  it("asks nothing of a client on stdio", async () => {
    expect(textOf(await (await connectToSignalbox(box)).callTool("up__hello"))).toBe("Hello")
  })

  it("refuses a token that has expired", async () => {
    const answer = await send(
      one.url,
      modern(bearer(await createToken(box, "brief", "--expires", "1ms")), "tools/list")
    )
    expect(answer).toMatchObject({ status: 401, body: expect.stringContaining("expired") })
  })

  it("keeps sign-in on when the config drops it", async () => {
    box.configure({ ...config, auth: undefined })
    await one.logged(/Keeping the last good config[\s\S]*Restart Signalbox to remove this/)
    expect((await send(one.url, modern({}, "tools/list"))).status).toBe(401)
    box.configure(config)
  })
})

describe("revoking", () => {
  it("cuts all that a name has open on every instance, and rejects its pauses", async () => {
    const token = await createToken(box, "leaver")
    const headers = bearer(token)
    const session = { ...headers, ...(await openSession(one.url, headers)) }
    const listening = modern(bearer(alice), "subscriptions/listen", { notifications: { toolsListChanged: true } })
    const bystander = await open(two.url, listening)
    const streams = await Promise.all([
      open(one.url, { headers: session }),
      open(new URL("/sse", two.url), { headers }),
      open(two.url, { ...listening, headers: { ...listening.headers, ...headers } }),
      open(two.url, modern(headers, "tools/call", { name: "up__wait" })),
      open(one.url, { headers: session, body: rpc("tools/call", { name: "up__hello", arguments: { hold: true } }) })
    ])
    const sockets = await Promise.all([upgrade(one.url, headers), upgrade(two.url, headers)])
    expect(streams.map((stream) => [stream.status, stream.isOpen()])).toEqual(streams.map(() => [200, true]))

    const { stdout } = await tokens("revoke", "leaver")
    expect(stdout).toMatch(/token:leaver revoked: 1\. Sessions ended: 1\. Pauses rejected: 1\./)
    await Promise.all([...streams.map(({ ended }) => ended), ...sockets.map(closed)])
    expect([await statusWith(token, one.url), await statusWith(token, two.url)]).toEqual([401, 401])
    expect(bystander.isOpen()).toBe(true)
    expect((await run(box, ["pauses", "list", "--json"])).stdout.trim()).toBe("[]")
  })

  it("takes one token of a name by its id, so that tokens can be rotated", async () => {
    const old = await createToken(box, "ci")
    expect(await tokens("create", "ci")).toMatchObject({ code: 1, stderr: expect.stringContaining("--another") })
    const next = await createToken(box, "ci", "--another")
    const session = await openSession(one.url, bearer(old))
    const [first, second] = await listed("token:ci")
    expect((await tokens("revoke", String(first?.id))).stdout).toContain(`Still active: ${second?.id}`)
    await until(async () => (await statusWith(old)) === 401)
    expect((await send(one.url, { headers: { ...bearer(next), ...session }, body: rpc("ping") })).status).toBe(200)
    expect(await listed("token:ci")).toMatchObject([{ status: "revoked" }, { status: "active" }])
  })
})

it.each([
  [["create", "user:ann"], 2, "A name is"],
  [["create", "bob", "--expires", "90"], 2, "--expires takes"],
  [["create", "bob", "--role", "root"], 2, "approver"],
  [["revoke", "alicee"], 1, "Did you mean 'token:alice'"]
])("refuses `tokens %s`", async (args, code, words) => {
  expect(await tokens(...args)).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(words) })
})

it("reads the server's files for a remote caller only once roots is set", async () => {
  box.write("notes.txt", "the server's own notes")
  const client = await connect(box, one.url, { era: "2026-07-28", headers: bearer(alice) })
  const ask = () => client.callTool("chat", { instructions: "Read it", context: ["notes.txt"] })
  expect(textOf(await ask())).toContain("File context is off for remote callers")
  expect(providers.requests).toEqual([])
  box.configure({ ...config, roots: [box.cwd] })
  await one.logged(/Reloaded the config: .*roots/)
  expect(textOf(await ask())).toContain("Done.")
  expect(JSON.stringify(providers.requests)).toContain("the server's own notes")
})

it("lets a caller's token reach no upstream, provider, listing, log or stored row", async () => {
  const listing = await tokens("list")
  expect(listing.stdout).toMatch(/token:alice +approver +active +\d{4}-\S+ +\d{4}-/)
  const logs = await Promise.all([one.stop(), two.stop()])
  const files = readdirSync(box.home, { withFileTypes: true }).filter((entry) => entry.isFile())
  const stored = files.map(({ name }) => readFileSync(join(box.home, name), "latin1")).join()
  expect(stored).toContain("up__hello")
  expect(upstream.received.map(({ headers }) => headers.authorization).filter(Boolean)).toEqual([])
  const everything = JSON.stringify([upstream.received, providers.requests, listing, logs]) + stored
  expect(everything.includes(alice.slice(4, -1))).toBe(false)
})
