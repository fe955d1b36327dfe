/** Whose folders `chat` may read, judged by what reaches the provider. */
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest"
import {
  connect,
  connectToSignalbox,
  mockProviders,
  type Providers,
  pairings,
  type Sandbox,
  sandbox,
  serve,
  type TestClient,
  textOf
} from "./support/index.js"
import { bearer, createToken } from "./team/support.js"

let providers: Providers
let box: Sandbox
let lib: string

beforeAll(async () => {
  providers = await mockProviders([{ match: {}, response: { content: "An answer." } }])
})
afterAll(() => providers.close())
beforeEach(() => {
  box = sandbox({ env: providers.envOf.openai })
  lib = join(box.cwd, "../lib")
  box.write("a.ts", "IN-PROJECT")
  box.write("../lib/b.ts", "IN-LIB")
  box.write("../lib/.env", "KEY=HUSH")
})
afterEach(() => box.close())

const rootsOf = (...folders: ReadonlyArray<string>) => folders.map((folder) => ({ uri: pathToFileURL(folder).href }))

const ask = async (client: TestClient, context: ReadonlyArray<string>, tool = "chat", more = {}) => {
  const before = providers.requests.length
  const result = await client.callTool(tool, { instructions: "Look", context, ...more })
  return { said: textOf(result), sent: JSON.stringify(providers.requests.slice(before).map(({ body }) => body)) }
}

it.each(pairings)("reads the roots of a $era client on $transport, but no secret in them", async (pairing) => {
  const client = await connectToSignalbox(box, { ...pairing, roots: rootsOf(box.cwd, lib) })
  const { sent } = await ask(client, ["a.ts", "../lib"])
  expect(sent).toMatch(/IN-LIB.*IN-PROJECT|IN-PROJECT.*IN-LIB/)
  expect(sent).not.toContain("HUSH")
  const panel = await ask(client, ["b.ts"], "consult_panel", { models: ["gpt-4.1", "o3"] })
  expect(panel.sent.match(/IN-LIB/g)).toHaveLength(2)
})

it("gives each client on HTTP its own project, and not the server's", async () => {
  box.write("../other/b.ts", "IN-OTHER")
  const { url } = await serve(box)
  const [one, two] = await Promise.all([
    connect(box, url, { roots: rootsOf(lib) }),
    connect(box, url, { roots: rootsOf(join(box.cwd, "../other")) })
  ])
  // The same call at the same time, which must not be taken for a retry.
  const sent = (await Promise.all([ask(one, ["b.ts"]), ask(two, ["b.ts"])])).map((each) => each.sent).join()
  expect([sent.includes("IN-LIB"), sent.includes("IN-OTHER")]).toEqual([true, true])
  expect((await ask(one, [join(box.cwd, "a.ts")])).said).toContain("outside the roots")
})

it("holds a restriction when the client's root is the restricted folder", async () => {
  box.configure({ files: { restrict: [{ paths: ["customer/**"], only: [] }] } })
  box.write("customer/acme.csv", "PRIVATE-ROW")
  const client = await connectToSignalbox(box, { transport: "http", roots: rootsOf(join(box.cwd, "customer")) })
  expect(await ask(client, ["acme.csv"])).toEqual({ said: expect.stringContaining("barred from"), sent: "[]" })
})

it("passes over the whole disk, its own state, and what is no folder here", async () => {
  const state = join(box.home, "init")
  mkdirSync(state)
  writeFileSync(join(state, "copy.json"), "HUSH")
  const roots = [...rootsOf("/", state, join(lib, "gone")), { uri: "file://elsewhere/share" }]
  const client = await connectToSignalbox(box, { roots })
  expect((await ask(client, ["a.ts"])).sent).toContain("IN-PROJECT")
  expect((await ask(client, [join(state, "copy.json")])).said).toContain("outside the roots")
  expect((await ask(client, ["../lib/b.ts"])).said).toContain("outside the roots")
})

it("uses the working directory when the client's answer is of no use", async () => {
  const client = await connectToSignalbox(box, { roots: [{ url: "misspelt" } as never] })
  expect((await ask(client, ["a.ts"])).sent).toContain("IN-PROJECT")
})

it.each([
  ["names roots", () => ({ roots: [box.cwd] })],
  ["admits other hosts", () => ({ allowedHosts: ["signalbox.example"] })]
])("ignores the client's roots when the config %s", async (_, config) => {
  box.configure(config())
  const client = await connectToSignalbox(box, { transport: "http", roots: rootsOf(lib) })
  expect(await ask(client, [join(lib, "b.ts")])).toEqual({ said: expect.stringContaining("outside"), sent: "[]" })
})

it("gives a signed-in caller nothing for its roots", async () => {
  box.configure({ auth: { tokens: true } })
  const headers = bearer(await createToken(box, "alice"))
  const client = await connectToSignalbox(box, { transport: "http", headers, roots: rootsOf(lib) })
  expect(await ask(client, ["b.ts"])).toEqual({ said: expect.stringContaining("off for remote callers"), sent: "[]" })
})
