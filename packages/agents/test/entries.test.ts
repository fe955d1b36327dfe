import { mkdirSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import { expect, it, onTestFinished } from "vitest"
import { type Client, clients } from "../src/Clients.js"
import { masker } from "../src/internal/diff.js"
import { checkNode } from "../src/internal/doctor/basics.js"
import { lintTools } from "../src/internal/doctor/lint.js"
import { withVariables } from "../src/internal/entries.js"
import { wrap } from "../src/internal/wrap.js"

const client = (id: string) => clients.find((each) => each.id === id) as Client
const installation = { node: "/node", script: "/signalbox.js", home: "/home" }
const front = ["/signalbox.js", "serve", "--home", "/home", "--server", "a"]

const wrapped = (id: string, entry: JsonObject, open: ReadonlyArray<string> = []) =>
  Either.merge(wrap({ name: "a", path: [], entry }, { client: client(id), installation, project: "/none", open }))

it.each([
  ["darwin", "claude-desktop", "/u/Library/Application Support/Claude/claude_desktop_config.json"],
  ["win32", "claude-desktop", "/appdata/Claude/claude_desktop_config.json"],
  ["darwin", "vscode", "/u/Library/Application Support/Code/User/mcp.json"],
  ["linux", "vscode", "/xdg/Code/User/mcp.json"],
  ["darwin", "zed", "/u/.config/zed/settings.json"],
  ["win32", "zed", "/appdata/Zed/settings.json"],
  ["linux", "codex", "/codex/config.toml"]
] as const)("on %s, looks for %s's file in its place", (platform, id, path) => {
  const env = { APPDATA: "/appdata", XDG_CONFIG_HOME: "/xdg", CODEX_HOME: "/codex" }
  expect(client(id).userFiles({ platform, userHome: "/u", project: "/p", env })[0]).toBe(path)
})

it("prefers the file in Claude Desktop's MSIX package on Windows", () => {
  const local = mkdtempSync(join(tmpdir(), "signalbox-"))
  onTestFinished(() => rmSync(local, { recursive: true }))
  for (const name of ["Claude_pzs8sxrjxfjjc", "Notepad_8wekyb3d8bbwe"]) {
    mkdirSync(join(local, "Packages", name), { recursive: true })
  }
  const env = { APPDATA: "/appdata", LOCALAPPDATA: local }
  expect(client("claude-desktop").userFiles({ platform: "win32", userHome: "/u", project: "/p", env })).toEqual([
    `${local}/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json`,
    "/appdata/Claude/claude_desktop_config.json"
  ])
})

it("wraps opencode's entries in opencode's own shape", () => {
  const environment = { A: "{env:B}" }
  expect(wrapped("opencode", { type: "local", command: ["x", "1"], environment })).toEqual({
    type: "local",
    command: ["/node", ...front, "--env", "all,A", "--", "x", "1"],
    environment
  })
  expect(wrapped("opencode", { type: "remote", url: "{env:URL}", oauth: false })).toEqual({
    type: "local",
    command: ["/node", ...front, "--url", "SIGNALBOX_URL"],
    environment: { SIGNALBOX_URL: "{env:URL}" }
  })
})

it("refers to a key in each client's own way", () => {
  const editor = { env: { K: `\${env:K}` } }
  expect(Object.fromEntries(clients.map((each) => [each.id, withVariables({}, each, ["K"])]))).toEqual({
    "claude-code": { env: { K: `\${K:-}` } },
    "claude-desktop": {},
    cursor: editor,
    vscode: editor,
    codex: { env_vars: ["K"] },
    gemini: { env: { K: `\${K}` } },
    opencode: { env: { K: "{env:K}" } },
    windsurf: editor,
    zed: {}
  })
})

it("wraps Zed's older form, and Cursor's command line in one string", () => {
  expect(wrapped("zed", { command: { path: "x", args: ["1"], env: { A: "b" } } })).toEqual({
    command: { path: "/node", args: [...front, "--env", "all,A", "--", "x", "1"], env: { A: "b" } }
  })
  expect(wrapped("cursor", { command: "npx -y 'a b'" })).toMatchObject({
    args: [...front, "--env", "all", "--", "npx", "-y", "a b"]
  })
})

it("names an entry's own variables, so that they are not taken for inherited ones", () => {
  const entry = { command: "x", env: { LICENCE: "hunter22", "odd,name": "b" }, env_vars: ["SEAT"] }
  expect(wrapped("codex", entry)).toMatchObject({ args: [...front, "--env", "all,LICENCE,SEAT", "--", "x"] })
})

it("keeps a remote server's URL and headers out of the arguments", () => {
  const httpUrl = "https://a.invalid/mcp?key=1"
  expect(wrapped("gemini", { httpUrl, headers: { "X-Team": "$TEAM" }, timeout: 5 }, ["a"])).toEqual({
    command: "/node",
    args: [...front, "--url", "SIGNALBOX_URL", "--headers", "X-Team=SIGNALBOX_HEADER_1?"],
    env: { SIGNALBOX_URL: httpUrl, SIGNALBOX_HEADER_1: "$TEAM" },
    timeout: 5
  })
})

it.each([
  [{ url: "https://a.invalid", headers: { Authorization: "x" }, oauth: {} }, 'signs in to it ("oauth")'],
  [{ serverUrl: "https://a.invalid" }, "--public a"],
  [{ command: "x", sandboxEnabled: true }, "sandbox"],
  [{ command: "x", enabled: false }, "switched off"],
  [{ settings: {} }, "no command or URL"]
])("leaves %j alone", (entry, why) => {
  expect(wrapped("vscode", entry)).toContain(why)
})

it.each([
  '{ "env": { "DB": "s3cr\\u0065t-value" } }',
  '{ "env": { "PASSWORD": "s3cr" } }',
  '{ "headers": { "X-Auth": "Bearer s3cret-value" } }',
  '{ "args": ["--api-key", "s3cret value"] }',
  '{ "args": ["-e", "GITHUB_TOKEN=s3cret"] }',
  '{ "args": ["--header", "Authorization: Basic s3cret=="] }',
  '{ "command": ["db", "--api-key", "s3cret value"] }',
  '{ "args": ["postgres://me:s3cr@host/db"] }',
  '{ "url": "https://a.invalid/mcp?k=s3cret" }',
  '{ "url": "https://a.invalid/s3cretAAAABBBBCCCCDDDDEEEE/mcp" }',
  '{ "primaryApiKey": "s3cret" }',
  '{} // was "token": "s3cret"'
])("masks %s", (line) => {
  expect(masker([JSON.parse(line.replace(/ \/\/ .*/, ""))])(line)).not.toMatch(/s3cr/)
})

it("masks no reference or name", () => {
  const value = {
    env: { API_KEY: `\${API_KEY:-}`, TOKEN: `\${input:token}`, B: `Bearer \${env:T}` },
    args: ["--url", "SIGNALBOX_URL", "--headers", "Authorization=SIGNALBOX_HEADER_1"],
    environment: { API_KEY: "{env:API_KEY}", SECRET: "{file:~/key}" },
    bearer_token_env_var: "DOCS_TOKEN"
  }
  expect(masker([value])(JSON.stringify(value))).toBe(JSON.stringify(value))
})

it.each([
  ["a.b", {}, "a name with more than"],
  ["a".repeat(51), {}, "Cursor's 59 characters"],
  ["a", { anyOf: [] }, "a union at the root"],
  ["a", { properties: { b: { $ref: "#/$defs/b" } } }, "a $ref"],
  ["a", { properties: { b: { anyOf: [{ type: "array" }] } } }, 'an array without "items"'],
  ["a", { properties: { "b[]": {} } }, "a parameter whose name"],
  ["a".repeat(50), { properties: { $ref: {}, b: { type: "array", items: {} } } }, "a parameter whose name"]
])("has one warning for the tool %s with %j", (name, schema, said) => {
  const found = lintTools("", "signalbox", [{ name, inputSchema: { type: "object", ...schema } }], [client("cursor")])
  expect(found.map(({ message }) => message)).toEqual([expect.stringContaining(said)])
})

it("knows which Node is too old", () => {
  expect(["20.18.3", "20.19.0", "22.0.0"].map((version) => checkNode(version).status)).toEqual(["fault", "ok", "ok"])
})
