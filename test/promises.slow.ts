/** The comparison with a release finds each kind of break, and lets each kind of addition pass. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { declarations } from "../scripts/promises/declarations.js"
import { brokenExports } from "../scripts/promises/library.js"
import { brokenSurface, type Surface } from "../scripts/promises/surface.js"
import { root } from "./support/sandbox.js"

describe("the library", () => {
  const service = (members: string) => `
    export interface Service { ${members} }
declare const Thing_base: Context.TagClass<Thing, "thing", Service>;
export declare class Thing extends Thing_base {
}
    export declare const layer: Layer.Layer<Thing>;`
  const value = (type: string) => `export declare const x: ${type};`
  const options = (members: string) =>
    `interface Options { ${members} }\n${value("(options?: Options) => void")}\nexport {};`
  const schema = (fields: string) => value(`Schema.Struct<{ ${fields} }>`)
  const computed = (parameters: string) =>
    value(`<T>(${parameters}) => { [K in keyof T]: T[K] extends Array<infer A> ? () => A : never }`)

  /** Each is a module, before and after. */
  const breaks: Record<string, readonly [string, string]> = {
    "a value is gone": [`${value("1")}\nexport declare const y: 2;`, value("1")],
    "a type is gone": [`${value("1")}\nexport type Y = 2;`, value("1")],
    "a class is only a type": ["export declare class X { a: 1; }", "export interface X { a: 1; }"],
    "a parameter is narrower": [value("(a: string | number) => void"), value("(a: string) => void")],
    "a parameter is newly required": [value("(a?: string) => void"), value("(a: string, b: 1) => void")],
    "an optional parameter is gone": [value("(a: 1, b?: 2) => void"), value("(a: 1) => void")],
    "a function with a computed result takes less": [computed("a: T, b: 1 | 2"), computed("a: T, b: 1")],
    "an overload is gone": [value("{ (a: 1): 1; (a: 2): 2 }"), value("(a: 1) => 1")],
    "a result is wider": [value("() => string"), value("() => string | undefined")],
    "a result loses an optional member": [value("() => { a: 1; b?: 2 }"), value("() => { a: 1 }")],
    "an option is gone": [options("a?: 1; b?: 2"), options("a?: 1")],
    "a nested option is gone": [options("a?: Array<{ b?: 1; c?: 2 }>"), options("a?: Array<{ b?: 1 }>")],
    "an option is narrower": [options("a?: 1 | 2"), options("a?: 1")],
    "an option is newly required": [options("a?: 1"), options("a?: 1; b: 2")],
    "a callback is given more kinds": [options("on?: (a: 1) => void"), options("on?: (a: 1 | 2) => void")],
    "a union loses a member": ["export type X = 1 | 2;", "export type X = 1;"],
    "an interface gains a required member": ["export interface X { a: 1 }", "export interface X { a: 1; b: 2 }"],
    "a type parameter loses its default": ["export type X<A = 1> = [A];", "export type X<A> = [A];"],
    "a Layer needs more": [value("Layer.Layer<1, never, 2>"), value("Layer.Layer<1, never, 2 | 3>")],
    "a Layer fails in more ways": [value("Layer.Layer<1, 2>"), value("Layer.Layer<1, 2 | 3>")],
    "a Layer provides less": [value("Layer.Layer<1 | 2>"), value("Layer.Layer<1>")],
    "a generic Layer needs more": [
      value("<R>(a: Layer.Layer<1, 2, R>) => Layer.Layer<1, 2, R>"),
      value("<R>(a: Layer.Layer<1, 2, R>) => Layer.Layer<1, 2, R | 3>")
    ],
    "a Layer provides another service": [service("a(): 1;"), service("a(): 1;").replace("Layer<Thing>", "Layer<1>")],
    "a service gains a member": [service("a(): 1;"), service("a(): 1; b(): 2;")],
    "a service loses a member": [service("a(): 1; b(): 2;"), service("a(): 1;")],
    "a service's method takes less": [service("a(b: 1 | 2): 1;"), service("a(b: 1): 1;")],
    "a service's method must return less": [service("a(): 1 | 2;"), service("a(): 1;")],
    "a service has another key": [service("a(): 1;"), service("a(): 1;").replace('"thing"', '"other"')],
    "a Schema needs another field": [
      schema("a: typeof Schema.String"),
      schema("a: typeof Schema.String; b: typeof Schema.String")
    ],
    "a Schema loses an optional field": [
      schema("a: typeof Schema.String; b: Schema.optional<typeof Schema.String>"),
      schema("a: typeof Schema.String")
    ]
  }
  const additions: Record<string, readonly [string, string]> = {
    "an export": [value("1"), `${value("1")}\nexport type Y = 2;`],
    "an optional parameter": [value("(a: 1) => void"), value("(a: 1 | 2, b?: 2) => void")],
    "a parameter beside a computed result": [computed("a: T"), computed("a: T, b?: 1")],
    "an option": [options("a?: 1"), options("a?: 1 | 2; b?: 2")],
    "a member of a result": [value("() => { a: 1 }"), value("() => { a: 1; b: 2 }")],
    "a Layer that needs and fails less": [value("Layer.Layer<1, 2 | 3, 4 | 5>"), value("Layer.Layer<1 | 6, 2, 4>")],
    "an optional member of a service": [service("a(b: 1): 1;"), service("a(b: 1, c?: 2): 1; d?(): 2;")],
    "another name for a hidden type": [options("a?: 1"), options("a?: 1").replaceAll("Options", "Settings")],
    "an optional field of a Schema": [
      schema("a: typeof Schema.String"),
      schema("a: typeof Schema.String; b: Schema.optional<typeof Schema.String>")
    ]
  }
  const cases = Object.entries({ ...breaks, ...additions })
  const nameOf = (title: string) => title.replace(/\W+/g, "-")

  let base: string
  let broken: ReadonlyArray<string>

  const build = (name: string, modules: ReadonlyArray<readonly [string, string]>): string => {
    const folder = join(base, name)
    const imports = ["Context", "Layer", "Schema"].map((one) => `import * as ${one} from "effect/${one}";\n`).join("")
    mkdirSync(folder)
    for (const [title, text] of modules) writeFileSync(join(folder, `${nameOf(title)}.d.ts`), imports + text)
    const exports = Object.fromEntries(modules.map(([title]) => [`./${nameOf(title)}`, `./${nameOf(title)}.js`]))
    writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "signalbox", type: "module", exports }))
    return folder
  }
  const about = (title: string) => broken.filter((one) => one.includes(`signalbox/${nameOf(title)} `))

  beforeAll(async () => {
    // Inside the checkout, where `effect` resolves.
    mkdirSync(join(root, ".cache"), { recursive: true })
    base = mkdtempSync(join(root, ".cache/promises-"))
    const old = build("old", [...cases.map(([title, [text]]) => [title, text] as const), ["dropped", value("1")]])
    const now = build(
      "now",
      cases.map(([title, [, text]]) => [title, text])
    )
    writeFileSync(join(base, "library.d.ts"), await declarations(old))
    broken = await brokenExports(join(base, "library.d.ts"), now)
  })
  afterAll(() => rmSync(base, { recursive: true, force: true }))

  it.each(Object.keys(breaks))("is broken when %s", (title) => expect(about(title)).not.toEqual([]))

  it.each(Object.keys(additions))("may gain %s", (title) => expect(about(title)).toEqual([]))

  it("names what is gone", () => {
    expect(about("dropped")).toEqual(["signalbox/dropped is gone"])
    expect(about("a nested option is gone")).toEqual([
      expect.stringMatching(/^x\(argument 1\)\.a<0>\.c in .* is gone$/)
    ])
  })

  it("refuses a release whose types no longer compile, as they would match anything", async () => {
    const file = join(base, "stale.d.ts")
    writeFileSync(file, readFileSync(join(base, "library.d.ts"), "utf8").replaceAll("effect/Layer", "effect/Gone"))
    await expect(brokenExports(file, join(base, "now"))).rejects.toThrow("does not compile")
  })
})

describe("commands, config, tools and routes", () => {
  const text = readFileSync(join(root, "test/releases/0.1.0/surface.json"), "utf8")
  const released: Surface = JSON.parse(text)

  /** The release with the value at one path replaced, or removed. */
  const edited = (path: string, value: unknown): Surface => {
    const copy = JSON.parse(text)
    const steps = path.replaceAll(" > :", " > properties > ").split(" > ")
    const parent = steps.slice(0, -1).reduce((inner, step) => inner[step], copy)
    parent[steps.at(-1) ?? ""] = value
    return JSON.parse(JSON.stringify(copy))
  }
  const limit = "tools > list_conversations > :limit"
  const keep = "config > :models > :keepConversations"
  const turns = "routes > GET /console/api/conversations/turns"
  const turn = `${turns} > result > :application/json > items`
  const exported = released.commands["tape export"]?.options ?? []
  const flag = (old: string, now: string) => exported.map((one) => one.replace(old, now))

  it.each([
    ["commands > tape export", undefined, "The command tape export is gone"],
    ["commands > tape export > options", flag("--here", "--there"), "--here is gone"],
    ["commands > tape export > options", flag("-o, ", ""), "-o is gone"],
    ["commands > tape export > options", flag("--here", "--here WHERE"), "--here now takes a value"],
    ["commands > tape export > options", flag("--root FOLDER", "--root"), "--root now takes no value"],
    ["commands > tape export > options", flag("--root FOLDER", "--root a|b"), "--root no longer takes other values"],
    ["commands > tape export > options", flag("[--root FOLDER]", "--root FOLDER"), "--root is now required"],
    ["commands > tokens create > options > 0", "[--role viewer|admin]", "--role no longer takes approver"],
    ["commands > tape export > arguments", [], "[FILE] is gone"],
    ["commands > tape export > arguments", ["FILE"], "FILE is now required"],
    ["commands > conversations search > arguments", ["WORD"], "WORD... now takes one value"],
    ["environment", ["SIGNALBOX_HOME", "SIGNALBOX_LOG_LEVEL"], "The variable SIGNALBOX_LOG_FORMAT is gone"],
    ["config > :metrics", undefined, "In the config, metrics is gone"],
    ["config > :metrics > type", "string", "metrics no longer takes boolean"],
    ["config > :history > anyOf", [{ type: "boolean" }], "history no longer takes object"],
    ["config > :roots > items > maxLength", 10, "roots[] now has maxLength 10"],
    ["config > :roots > uniqueItems", true, "roots now has uniqueItems true"],
    ["config > :rules > items > anyOf > 3 > :onTimeout > enum", ["reject"], 'onTimeout no longer takes "resume"'],
    ["config > :rules > items > anyOf > 3 > :detachAfter", undefined, "rules[].detachAfter is gone"],
    ["config > :mcpServers > additionalProperties > :cwd", undefined, "mcpServers.*.cwd is gone"],
    ["config > :mcpServers > additionalProperties", false, "mcpServers.* is gone"],
    ["config > required", ["store"], "store is now required"],
    [`${keep} > pattern`, "^\\d+(\\.\\d+)? ?(ms|s|m|h)$", "models.keepConversations now has pattern"],
    ["tools > get_result", undefined, "The tool get_result is gone"],
    [limit, undefined, "In the tool list_conversations, limit is gone"],
    [`${limit} > maximum`, 199, "limit now has maximum 199"],
    [`${limit} > minimum`, 2, "limit now has minimum 2"],
    ["tools > chat > :temperature > type", "integer", "temperature no longer takes number"],
    ["tools > chat > required", ["instructions", "model"], "model is now required"],
    [turns, undefined, "The route GET /console/api/conversations/turns is gone"],
    [`${turns} > input > :query.id`, undefined, "query.id is gone"],
    [`${turn} > :receipt`, undefined, "[].receipt is gone"],
    [`${turn} > required`, [], "[].answer is now optional"],
    [`${turn} > :answer`, { anyOf: [{ type: "string" }, { type: "null" }] }, "[].answer may now be null"]
  ])("are broken when %s becomes %j", (path, value, fault) => {
    expect(brokenSurface(released, edited(path, value))).toContainEqual(expect.stringContaining(fault))
  })

  it.each([
    ["commands > tape export > options", [...flag("--root FOLDER", "-r, --root PATH"), "[--new]"]],
    ["commands > tape export > arguments", ["[TAPE...]"]],
    ["commands > tokens create > options > 0", "[--role ROLE]"],
    ["config > :added", { type: "string" }],
    ["config > :metrics", { anyOf: [{ type: "object" }, { type: "boolean" }] }],
    [`${keep} > pattern`, "^\\d+(\\.\\d+)? *(ms|s|m|h|d|weeks)$"],
    [limit, { type: "number", minimum: 0 }],
    ["tools > chat > required", []],
    [`${turn} > :added`, { type: "string" }],
    [`${turn} > :answer`, { type: "string", enum: ["yes"] }]
  ])("are kept when %s becomes %j", (path, value) => {
    expect(brokenSurface(released, edited(path, value))).toEqual([])
  })
})
