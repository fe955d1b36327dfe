// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's own references
import { homedir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { afterAll, expect, it } from "vitest"
import { sandbox } from "../../../test/support/sandbox.js"
import type { Entry } from "../src/config/Entry.js"
import * as Load from "../src/config/Load.js"
import { upstreamsOf } from "../src/Gateway.js"
import { toUpstream } from "../src/Upstreams.js"

const box = sandbox()
afterAll(box.close)
box.write(".env", Buffer.from('\ufeff# keys\r\nFROM_FILE="a b"\r\nPORT=1\r\n', "utf16le"))
const spaced = box.write("My Tools/server", "")

const env = { TOKEN: "t0ken" }
const url = "https://example.com/mcp"
const bearer = { Authorization: "Bearer t0ken" }

const load = (entry: object) =>
  Load.fromText(JSON.stringify({ mcpServers: { s: entry } }), join(box.cwd, "c.json"), env)
const read = (entry: object) =>
  Effect.flatMap(load(entry), ({ config }) =>
    toUpstream("s", config.mcpServers?.s as Entry, { directory: box.cwd, env })
  )

it.each([
  [
    "Claude Desktop",
    { command: "node", args: ["a.js", 80], env: { PORT: 8080 } },
    { target: { command: "node", args: ["a.js", "80"], env: { PORT: "8080" }, cwd: box.cwd } }
  ],
  [
    "Claude Code",
    { type: "http", url, headers: { Authorization: "Bearer ${TOKEN}" }, timeout: 600000, alwaysLoad: true },
    { target: { url, headers: bearer, sse: false }, timeout: 600_000, alwaysLoad: true }
  ],
  ["Claude Code, on a WebSocket", { type: "ws", url }, { target: { url: "wss://example.com/mcp" } }],
  [
    "Cursor",
    { command: 'npx -y "my server"', env: { A: "${env:TOKEN}" } },
    { target: { command: "npx", args: ["-y", "my server"], env: { A: "t0ken" } } }
  ],
  ["anyone, with a space in a path", { command: spaced }, { target: { command: spaced, args: [] } }],
  [
    "VS Code",
    {
      type: "stdio",
      command: "~/bin/s",
      envFile: ".env",
      env: { PORT: "2", GONE: null },
      cwd: "sub",
      dev: { watch: "*" },
      sandboxEnabled: false
    },
    { target: { command: join(homedir(), "bin/s"), env: { FROM_FILE: "a b", PORT: "2" }, cwd: join(box.cwd, "sub") } }
  ],
  [
    "Codex",
    {
      command: "s",
      env_vars: ["TOKEN", "UNSET"],
      startup_timeout_sec: 20,
      tool_timeout_sec: 1200,
      enabled_tools: ["a"],
      disabled_tools: ["b"]
    },
    { target: { env }, startupTimeout: 20_000, timeout: 1_200_000, include: ["a"], exclude: ["b"] }
  ],
  [
    "Codex, remote",
    { url, bearer_token_env_var: "TOKEN", env_http_headers: { "X-Key": "TOKEN" }, http_headers: { A: "b" } },
    { target: { headers: { ...bearer, "X-Key": "t0ken", A: "b" } } }
  ],
  [
    "Gemini CLI",
    {
      httpUrl: url,
      headers: { Authorization: "Bearer $TOKEN", B: "pa$TOKEN" },
      trust: true,
      includeTools: ["a"],
      excludeTools: ["b"]
    },
    { target: { url, headers: { ...bearer, B: "pa$TOKEN" } }, include: ["a"], exclude: ["b"] }
  ],
  ["Windsurf", { serverUrl: url, disabledTools: ["b"], disabled: false, env: {} }, { target: { url }, exclude: ["b"] }],
  ["Zed", { source: "custom", command: "s", timeout: 120, settings: {}, env: null }, { timeout: 120_000 }],
  [
    "an older Zed",
    { command: { path: "s", args: ["a"], env: { A: "b" } } },
    { target: { command: "s", args: ["a"], env: { A: "b" } } }
  ],
  [
    "our own docs",
    { type: "sse", url, timeout: "2m", prefix: false },
    { target: { sse: true }, timeout: 120_000, prefix: false }
  ]
])("reads an entry as %s writes it", async (_, entry, upstream) => {
  expect(await Effect.runPromise(read(entry))).toMatchObject(upstream)
})

it.each([
  [{}, 'mcpServers.s: needs a "command"'],
  [{ command: "s", url }, "has both"],
  [{ command: "s", args: "a b" }, "s.args: must be a list"],
  [{ command: "s", exlude: [] }, "Did you mean 'exclude'?"],
  [{ command: "s", type: "http" }, "s.type: does not fit"],
  [{ url, env: { KEY: "secret" } }, "s.env: has no effect"],
  [{ url: "example.com/secret" }, "s.url: must begin with http://"],
  [{ url, serverUrl: url }, 'means the same as "url"'],
  [{ command: "s", sandboxEnabled: true }, "s.sandboxEnabled: is not supported"],
  [{ url, headersHelper: "./secret.sh" }, 'token in "headers"'],
  [{ url, bearer_token_env_var: "UNSET" }, "UNSET is not set"],
  [{ command: "s", envFile: "missing.env" }, "there is no such file"]
])("refuses %j", async (entry, words) => {
  const { message } = await Effect.runPromise(Effect.flip(read(entry)))
  expect(message).toContain(words)
  expect(message).not.toContain("secret")
})

it.each([
  ["an indented comment", "A=1\n  # note\nB=2\n"],
  ["a line of spaces", "A=1\n   \nB=2"],
  ["tabs, exports and remarks", "\texport A = 1 # one\n#C=3\nB='2'\n"],
  ["a byte order mark and CRLF", '\ufeffA="1"\r\n\r\nB=2\r\n'],
  ["UTF-16", Buffer.from("\ufeffA=1\r\nB=2\r\n", "utf16le")]
])("reads an envFile with %s", async (_, content) => {
  const upstream = await Effect.runPromise(read({ command: "s", envFile: box.write("saved.env", content) }))
  expect(upstream.target).toHaveProperty("env", { A: "1", B: "2" })
})

it.each([
  ["cmd's syntax", "A=1\r\nset B=secret\r\n", 2],
  ["a value that goes on without quotes", "A=1\n\nB=one\nsecret\n", 4],
  ["UTF-16 appended", Buffer.concat([Buffer.from("A=1\n"), Buffer.from("B=secret-secret\r\n", "utf16le")]), 1],
  ["quoted values of several lines", "A=\"one\n\n  two\nthree\" # note\n  # note\nB='x\n'\nC=\n", undefined]
])("warns of a line of an envFile that sets nothing, given %s", async (_, content, line) => {
  const envFile = box.write("odd.env", content)
  const logs: Array<string> = []
  const logger = Logger.make(({ message }) => logs.push(String(message)))
  await Effect.runPromise(Effect.provide(read({ command: "s", envFile }), Logger.replace(Logger.defaultLogger, logger)))
  const warning = `${envFile}:${line}: This line sets no variable. Write NAME=VALUE, in UTF-8.`
  expect(logs).toEqual(line === undefined ? [] : [warning])
})

it.each([{ enabled: false }, { disabled: true, command: "${UNSET}" }])("leaves out %j", async (entry) => {
  expect(await Effect.runPromise(Effect.flatMap(load(entry), ({ config }) => upstreamsOf(config, box.cwd)))).toEqual([])
})
