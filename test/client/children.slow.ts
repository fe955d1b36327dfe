import { execFileSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, expect, it, vi } from "@effect/vitest"
import * as Client from "@signalbox/core/Client"
import * as NodeClient from "@signalbox/node/NodeClient"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { example, node, root, sandbox, start, until } from "../support/index.js"

const box = sandbox()
afterAll(box.close)

const odd = (...args: Array<string>) => node(join(root, "test/client/odd-server.mjs"), ...args)
const connect = (options: NodeClient.StdioOptions, revision: Client.Options["revision"] = "handshake") =>
  Client.connect(NodeClient.stdio(options), { name: "odd", revision })
const State = Schema.Struct({ inputs: Schema.Number, env: Schema.Record({ key: Schema.String, value: Schema.String }) })

it.scopedLive.each(["ignores the probe", "exits on the probe"])("finds the revision of a child that %s", (habit) =>
  Effect.map(connect(odd(habit), "auto"), (client) => expect(client.revision).toBe("2024-11-05"))
)

it.scopedLive.each(["dribbles", "chatters"])("reads a child that %s, and sends it nothing extra", (habit) =>
  Effect.gen(function* () {
    const client = yield* connect(odd(habit))
    expect(yield* client.callToolAs(Schema.String, "echo", { message: "日本語 🚦" })).toBe("日本語 🚦")
    expect((yield* client.callToolAs(State, "state")).inputs).toBe(4)
  })
)

it.scopedLive("gives a child its own variables and none of our keys", () =>
  Effect.gen(function* () {
    vi.stubEnv("OPENAI_API_KEY", "ours")
    const { env } = yield* (yield* connect({ ...odd("none"), env: { OWN: "1" } })).callToolAs(State, "state")
    vi.unstubAllEnvs()
    expect([env.OWN, env.PATH, env.OPENAI_API_KEY]).toEqual(["1", process.env.PATH, undefined])
  })
)

it.scopedLive("gives a child our proxy, certificates and display, unless it has its own", () =>
  Effect.gen(function* () {
    const ours = { HTTPS_PROXY: "http://127.0.0.1:1", no_proxy: "a", SSL_CERT_FILE: "/ca.pem", DISPLAY: ":7" }
    for (const [name, value] of Object.entries({ ...ours, http_proxy: "http://127.0.0.1:2" })) vi.stubEnv(name, value)
    const { env } = yield* (yield* connect({ ...odd("none"), env: { HTTP_PROXY: "" } })).callToolAs(State, "state")
    vi.unstubAllEnvs()
    expect([env, env.http_proxy]).toMatchObject([{ ...ours, HTTP_PROXY: "" }, undefined])
  })
)

it.scopedLive("says why a child did not start", () =>
  Effect.gen(function* () {
    const why = (options: NodeClient.StdioOptions) =>
      Effect.map(Effect.flip(connect(options, "auto")), ({ message }) => message)
    expect(yield* why({ command: process.execPath, args: ["-e", "console.error('No key'); process.exit(7)"] })).toBe(
      "odd: The process exited with code 7. Its last lines on stderr:\nNo key"
    )
    expect(yield* why({ command: join(box.cwd, "missing") })).toContain("there is no such command")
    expect(yield* why({ command: box.write("plain.txt", "") })).toContain("not executable")
    expect(yield* why({ ...odd("none"), cwd: join(box.cwd, "missing") })).toContain("working directory")
    expect(yield* why({ ...odd("none"), env: { KEY: "secret\0" } })).not.toContain("secret")
  })
)

it.scopedLive("refuses an answer over the limit, and goes on", () =>
  Effect.gen(function* () {
    const client = yield* connect({ ...odd("none"), maxMessageBytes: 1000 })
    expect((yield* Effect.flip(client.callTool("echo", { message: "x".repeat(200_000) }))).message).toContain(
      "over 1000 bytes"
    )
    expect(yield* client.callToolAs(Schema.String, "echo", { message: "small" })).toBe("small")
  })
)

/** An orphan that nobody has reaped yet counts as gone. */
const isRunning = (pid: string): boolean =>
  execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" })
    .split("\n")
    .some((line) => new RegExp(`^\\s*${pid} +[^Z ]`).test(line))

/** A shell that starts a server that starts a grandchild. Both of these ignore SIGTERM. */
const family = (name: string) => {
  const file = join(box.cwd, name)
  const { command, args } = odd("lingers", file)
  const pids = async () => (await until(() => existsSync(file) && readFileSync(file, "utf8"))).split(" ")
  return {
    program: { command: "sh", args: ["-c", '"$@"; exit $?', "sh", command, ...args] },
    running: async () => (await pids()).filter(isRunning).length,
    gone: () => until(async () => !(await pids()).some(isRunning), "the descendants to end")
  }
}

it("leaves no descendant when it closes", async () => {
  const { program, running, gone } = family("closed")
  expect(await Effect.runPromise(Effect.scoped(Effect.andThen(connect(program), Effect.promise(running))))).toBe(2)
  await gone()
})

it.scopedLive("fails a call at once when the child dies, though a grandchild holds its pipes", () =>
  Effect.gen(function* () {
    const { program, gone } = family("died")
    const client = yield* connect(program)
    const message = "odd: The process exited with code 3. Its last lines on stderr:\nOut of cheese"
    expect(yield* Effect.flip(client.callTool("die"))).toMatchObject({ reason: "Lost", message })
    expect((yield* client.closed).message).toBe(message)
    yield* Effect.promise(gone)
  })
)

it("leaves no descendant when it is killed", async () => {
  const { program, running, gone } = family("killed")
  const client = start(box, example("client", program.command, ...program.args))
  expect(await running()).toBe(2)
  expect((await client.stop("SIGKILL")).code).toBeNull()
  await gone()
})
