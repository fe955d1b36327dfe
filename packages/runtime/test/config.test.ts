// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's own references
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import { Ajv } from "ajv"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { afterAll, describe, expect, it } from "vitest"
import { sandbox } from "../../../test/support/sandbox.js"
import { jsonSchema } from "../src/Config.js"
import { explain } from "../src/config/Explain.js"
import * as Fields from "../src/config/Fields.js"
import * as Load from "../src/config/Load.js"
import * as Variables from "../src/config/Variables.js"

const box = sandbox()
afterAll(box.close)

const load = (content: string | Uint8Array) => Effect.runPromise(Load.fromFile(box.write("config.json", content)))
const failure = (loading: Effect.Effect<unknown, Error>) =>
  Effect.runPromise(Effect.map(Effect.flip(loading), (e) => e.message))
const refusal = (text: string, env = {}) => failure(Load.fromText(text, "c.json", env))

describe("a config as people save it", () => {
  const text = '// café\n{\n  "limits": { "maxClients": 7, /* all */ },\n}\n'

  it.each([
    ["comments and trailing commas", text],
    ["a BOM and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["Latin-1", Buffer.from(text, "latin1")],
    ["no-break spaces", text.replaceAll(" ", "\u00a0")]
  ])("reads with %s", async (_, content) => {
    expect((await load(content)).config.limits).toEqual({ maxClients: 7 })
  })

  it.each(["", "// nothing yet\n"])("takes %j for the defaults", async (content) => {
    expect((await load(content)).config).toEqual((await load("{}")).config)
  })
})

describe("a wrong config", () => {
  it.each([
    [
      '{\r\n  "limits": {\r\n    "maxClient": 1 } }',
      "c.json:3:5: limits.maxClient: unknown key. Did you mean 'maxClients'?"
    ],
    ['{ "limits": { "maxClients": "9" } }', "c.json:1:15: limits.maxClients: must be a number, not a string."],
    ['{ "limits": { "maxClients": 0 } }', "c.json:1:15: limits.maxClients: must be a whole number above 0"],
    ['{ "limits": { "shutdownGrace": 5 } }', 'with its unit, such as "500ms"'],
    ['{ "limits": [] }', "c.json:1:3: limits: must be an object, not a list."],
    ['{ "limits": {}\n  "$schema": "" }', "c.json:2:3: Not valid JSON: a comma is missing before this."],
    ['{ "$schema": "C:\\data" }', "in a Windows path"],
    ["{ “limits”: {} }", "straight double quotes"],
    ['{ "limits": {},\n  "limits": {} }', "c.json:2:3: limits: is written twice"],
    ['{ "__proto__": { "limits": {} } }', "__proto__: unknown key"],
    ['{ "rules": [{ "name": "a", "action": { "toString": 0 } }] }', 'c.json:1:28: rules[0].action: must be "block", '],
    ["null", "must be an object, not null."]
  ])("%j is refused with its place and cause", async (text, message) => {
    expect(await refusal(text)).toContain(message)
  })

  it("has its problems listed in the order of the file, up to twenty", async () => {
    const keys = Array.from({ length: 24 }, (_, index) => `"k${index}": 1`)
    const lines = (await refusal(`{ "limits": 1,\n${keys.join(",\n")} }`)).split("\n")
    expect(lines.slice(0, 2)).toEqual(["The config has 25 problems.", expect.stringContaining("c.json:1:3: limits")])
    expect(lines.slice(21)).toEqual(["and 5 more"])
  })

  it("is refused when too deep, too large, binary, a folder or missing", async () => {
    expect(await refusal("[".repeat(100_000))).toBe("c.json:1:65: Nested deeper than 64 levels.")
    await expect(load(" ".repeat(Load.MAX_BYTES + 1))).rejects.toThrow("larger than the limit of 1 MiB")
    await expect(load(Buffer.from([1, 0, 0, 0, 2]))).rejects.toThrow("not a text file")
    expect(await failure(Load.fromFile(box.cwd))).toContain("it is a folder")
    expect(await failure(Load.fromFile(join(box.cwd, "absent.json")))).toContain("there is no such file")
  })

  it("never has a secret quoted", async () => {
    expect(
      await refusal('{ "limits": { "maxClients": "sk-secret", "shutdownGrace": "${KEY}" } }', { KEY: "sk-secret" })
    ).not.toContain("sk-secret")
    expect(await refusal('{ "$schema": sk-secret }')).not.toContain("sk-secret")
    const loaded = await Effect.runPromise(Load.fromText('{ "$schema": "${KEY}" }', "c.json", { KEY: "sk-secret" }))
    expect(loaded.reject([{ path: ["$schema"], message: "cannot use sk-secret" }]).message).toBe(
      "c.json:1:3: $schema: cannot use ${KEY}"
    )
  })
})

describe("variables", () => {
  const env = { A: "a", EMPTY: "", NESTED: "${A}" }

  it.each([
    ["${A}/${env:A}", "a/a"],
    ["${B:-x y}${EMPTY:-z}${A:-no}", "x yza"],
    ["${EMPTY}", ""],
    ["$${A} $A ${1}", "${A} $A ${1}"],
    ["${NESTED}", "${A}"],
    ["${userHome}", homedir()]
  ])("expand %s to %j", (text, expected) => {
    expect(Variables.expand({ key: [text] }, env)).toMatchObject({ value: { key: [expected] }, problems: [] })
  })

  it("are named when unset, except in an entry that is switched off", async () => {
    expect(await refusal('{ "$schema": "${B}" }')).toContain(
      "c.json:1:3: $schema: the environment variable B is not set"
    )
    expect(await refusal('{ "$schema": "${input:key}" }')).toContain("an editor's own feature")
    expect(Variables.expand({ server: { enabled: false, env: { K: "${B}" } } }, env).problems).toEqual([])
  })
})

describe("fields", () => {
  it("resolve paths against the file's folder and the home folder", () => {
    const decode = (path: string) =>
      Effect.runSync(Effect.provideService(Schema.decode(Fields.Path)(path), Fields.BaseDirectory, "/etc/box"))
    expect(["../a", "/b", "~/c", "~d"].map(decode)).toEqual(
      ["/etc/a", "/b", join(homedir(), "c"), "/etc/box/~d"].map((path) => resolve(path))
    )
  })

  it("read lengths of time", () => {
    const millis = (text: string) => Duration.toMillis(Schema.decodeSync(Fields.TimeSpan)(text))
    expect(["250ms", "1.5s", "10m", "2 h", "1d"].map(millis)).toEqual([250, 1500, 600_000, 7_200_000, 86_400_000])
    expect(["250 millis", "1.5 seconds", "1 minute", "2 weeks"].map(millis)).toEqual([250, 1500, 60_000, 1_209_600_000])
  })
})

describe("a union", () => {
  const Rule = Schema.Union(
    Schema.Struct({ action: Schema.Literal("block"), reason: Schema.optional(Schema.String) }),
    Schema.Struct({ action: Schema.Literal("mock"), result: Schema.Struct({ n: Schema.Positive }) })
  )
  const Server = Schema.Union(Schema.Struct({ command: Schema.String }), Schema.Struct({ url: Schema.String }))
  const Tools = Schema.Union(Schema.Literal("all"), Schema.Array(Schema.String))

  it.each<[Schema.Schema.AnyNoContext, unknown, string]>([
    [Rule, { action: "blok" }, `action must be "block" or "mock". Did you mean 'block'?`],
    [Rule, { action: "block", reson: "" }, "reson unknown key. Did you mean 'reason'?"],
    [Rule, { action: "mock" }, "result is required."],
    [Rule, { action: "mock", result: { n: 0 } }, "result.n must be a positive number."],
    [Server, { url: 1 }, "url must be a string, not a number."],
    [Tools, 1, ' must be "all" or a list, not a number.'],
    [Tools, [true], "0 must be a string, not true."]
  ])("is explained by the member that was meant (%#)", (schema, value, expected) => {
    const decoded = ParseResult.decodeUnknownEither(schema)(value, { errors: "all", onExcessProperty: "error" })
    const problems = explain(Either.getOrThrow(Either.flip(decoded)))
    expect(problems.map(({ path, message }) => `${path.join(".")} ${message}`)).toEqual([expected])
  })
})

describe("the JSON Schema for editors", () => {
  const schema = jsonSchema() as { properties: Record<string, { description?: string }> }

  it("judges as the loader does", () => {
    const valid = new Ajv({ strict: false }).compile(schema)
    expect(valid({ limits: { maxClients: 5, shutdownGrace: "5s" } })).toBe(true)
    for (const wrong of [{ limts: {} }, { limits: { maxClients: 0 } }, { limits: { shutdownGrace: "5" } }]) {
      expect(valid(wrong)).toBe(false)
    }
  })

  it("describes every key", () => {
    expect(Object.entries(schema.properties).filter(([, { description }]) => !description)).toEqual([])
  })
})
