/** The reference servers, directly and through the gateway: the client must see the same. */
import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, describe, expect, it } from "vitest"
import {
  type ClientOptions,
  connect,
  connectToSignalbox,
  type Program,
  referenceServer,
  sandbox,
  type TestClient,
  textOf,
  until
} from "../support/index.js"
import { fronting, heard, namesOf, sample } from "./support.js"

const box = sandbox()
afterAll(box.close)

type Step = readonly [method: string, params?: Record<string, unknown>]

const call = (name: string, args = {}): Step => ["tools/call", { name, arguments: args }]
const lists: ReadonlyArray<Step> = [["tools/list"]]

/** The servers stamp what they make with the time. */
const timeless = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value, (key, each) => (key === "blob" && typeof each === "string" ? atob(each) : each)).replace(
      /\d+:\d\d:\d\d(\s[AP]M)?/g,
      "TIME"
    )
  )

const play = async (client: TestClient, steps: ReadonlyArray<Step>) => {
  const answers: Array<unknown> = []
  for (const [method, params] of steps) {
    const answer = await client.request(method, params).catch(({ code, message, data }) => ({ code, message, data }))
    answers.push({ method, params, answer })
  }
  const { sdk } = client
  const { tasks: _, ...capabilities } = sdk.getServerCapabilities() ?? {}
  // The gateway runs a tool that requires a task as one, so its clients call it like any other.
  const plain = JSON.parse(JSON.stringify(answers).replaceAll('"taskSupport":"required"', '"taskSupport":"forbidden"'))
  return timeless({ answers: plain, capabilities, server: sdk.getServerVersion(), instructions: sdk.getInstructions() })
}

const both = (server: Program, transport: "stdio" | "http", options: ClientOptions) =>
  Promise.all([
    connect(box, server, options),
    connectToSignalbox(box, { ...options, transport, args: fronting(server) })
  ])

describe("server-everything", () => {
  const server = referenceServer("everything")
  const document = "demo://resource/static/document/architecture.md"
  const steps: ReadonlyArray<Step> = [
    ...lists,
    ["prompts/list"],
    ["resources/list"],
    ["resources/templates/list"],
    call("echo", { message: "こんにちは 🎉" }),
    call("echo"),
    call("no-such-tool"),
    call("get-sum", { a: 1, b: 2 }),
    call("get-tiny-image"),
    call("get-annotated-message", { messageType: "error", includeImage: true }),
    call("get-resource-links", { count: 3 }),
    call("get-resource-reference", { resourceType: "Blob", resourceId: 2 }),
    call("get-structured-content", { location: "Chicago" }),
    call("trigger-sampling-request", { prompt: "Hi" }),
    call("trigger-elicitation-request"),
    call("trigger-url-elicitation", { url: "https://example.com/a", elicitationId: "one" }),
    call("get-roots-list"),
    ["prompts/get", { name: "args-prompt", arguments: { city: "Oslo" } }],
    ["prompts/get", { name: "no-such-prompt" }],
    ["resources/read", { uri: document }],
    ["resources/read", { uri: "demo://resource/dynamic/text/3" }],
    ["resources/read", { uri: "demo://nothing" }],
    [
      "completion/complete",
      { ref: { type: "ref/prompt", name: "completable-prompt" }, argument: { name: "department", value: "E" } }
    ],
    ["resources/subscribe", { uri: document }],
    call("toggle-subscriber-updates"),
    call("toggle-subscriber-updates"),
    ["resources/unsubscribe", { uri: document }],
    ["ping"]
  ]
  const able = {
    sample,
    elicit: () => ({ action: "accept" as const, content: { name: "Ada" } }),
    roots: [{ uri: "file:///project", name: "project" }]
  }
  const notifications = (client: TestClient) => new Set(client.notifications.map((each) => JSON.stringify(each)))

  it.each([
    { who: "a plain client", transport: "stdio", options: {} },
    { who: "a client that can be asked", transport: "stdio", options: able },
    { who: "a client that can be asked", transport: "http", options: able }
  ] as const)("looks the same to $who on $transport", async ({ transport, options }) => {
    const [direct, through] = await both(server, transport, options)
    // It asks for roots a moment after the handshake, outside any call, and logs that it has them.
    if ("roots" in options) for (const each of [direct, through]) await until(() => heard(each, "message").length > 0)
    expect(await play(through, steps)).toEqual(await play(direct, steps))
    expect(heard(direct, "resources/updated")).not.toEqual([])
    await expect.poll(() => notifications(through), { timeout: 20_000 }).toEqual(notifications(direct))
  })

  it("gives a client with a handshake the same progress, and the error that asks for a visit", async () => {
    const seen = (await both(server, "stdio", able)).map(async (client) => {
      const progress: Array<unknown> = []
      await client.callTool(
        "trigger-long-running-operation",
        { duration: 0.6, steps: 3 },
        { onprogress: (at) => progress.push(at) }
      )
      const error = await client
        .callTool("trigger-url-elicitation", { url: "https://example.com", errorPath: true })
        .catch((e) => e)
      // The SDK may drop the last update, which arrives together with the result.
      return { progress: progress.slice(0, 2), code: error.code, visits: error.data.elicitations.length }
    })
    const [direct, through] = await Promise.all(seen)
    expect(direct).toMatchObject({ code: -32042, progress: [{ progress: 1 }, { progress: 2 }] })
    expect(through).toEqual(direct)
  })

  it("offers a client of revision 2026-07-28 the same tools, and has it make the visit", async () => {
    const direct = await connect(box, server, able)
    const through = await connectToSignalbox(box, { ...able, era: "2026-07-28", args: fronting(server) })
    expect(await namesOf(through)).toEqual(await namesOf(direct))
    expect(textOf(await through.callTool("get-roots-list"))).toContain("file:///project")
    const visited = await through.callTool("trigger-url-elicitation", { url: "https://example.com", errorPath: true })
    expect(visited.isError).toBeFalsy()
  })
})

describe("server-filesystem", () => {
  const folder = join(box.cwd, "files")
  const path = box.write("files/a.txt", "one\ntwo\n")
  const server = referenceServer("filesystem", folder)

  it.each(["stdio", "http"] as const)("looks the same on %s", async (transport) => {
    const steps = [
      ...lists,
      call("write_file", { path: join(folder, "b.txt"), content: "ü".repeat(200_000) }),
      call("read_multiple_files", { paths: [path, join(folder, "b.txt"), join(folder, "missing")] }),
      call("read_text_file", { path, head: 1 }),
      call("edit_file", { path, edits: [{ oldText: "two", newText: "2" }], dryRun: true }),
      call("directory_tree", { path: folder }),
      call("search_files", { path: folder, pattern: "*.txt" }),
      call("read_text_file", { path: join(box.cwd, "outside.txt") }),
      call("list_allowed_directories")
    ]
    const [direct, through] = await both(server, transport, {})
    expect(await play(through, steps)).toEqual(await play(direct, steps))
    expect(through.notifications).toEqual(direct.notifications)
  })

  it.each(["handshake", "2026-07-28"] as const)("works in the roots of a %s client, and follows them", async (era) => {
    const rootAt = (name: string) => {
      mkdirSync(join(box.cwd, name), { recursive: true })
      return { uri: pathToFileURL(join(box.cwd, name)).href }
    }
    const roots = [rootAt("first")]
    const client = await connectToSignalbox(box, { era, roots, args: fronting(server) })
    const allows = (name: string) =>
      until(async () => textOf(await client.callTool("list_allowed_directories")).endsWith(name), name)
    await allows("first")
    roots[0] = rootAt("second")
    if (era === "handshake")
      await client.sdk.transport?.send({ jsonrpc: "2.0", method: "notifications/roots/list_changed" })
    await allows("second")
  })
})
