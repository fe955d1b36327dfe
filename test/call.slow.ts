import { readFileSync } from "node:fs"
import { afterAll, expect, it } from "vitest"
import { mockProviders, referenceServer, run, sandbox, signalbox, start, until } from "./support/index.js"

const box = sandbox()
afterAll(box.close)

it("lists the tools, as a table or as JSON", async () => {
  expect((await run(box, ["call"])).stdout).toMatch(/^TOOL +DESCRIPTION +PARAMETERS\n[\s\S]*^list_models /m)
  const tools = JSON.parse((await run(box, ["call", "--json"])).stdout)
  expect(tools).toContainEqual(expect.objectContaining({ name: "list_models", inputSchema: expect.any(Object) }))
})

it("consults a model, and shows the control characters in its answer", async () => {
  const providers = await mockProviders([{ match: { userMessage: "42" }, response: { content: "Yes\u001b[2J" } }])
  box.defer(providers.close)
  box.write("a.txt", "first file")
  box.write("b.txt", "second file")
  const words = ["call", "chat", "instructions=42", "context=a.txt", "context=b.txt", "max_tokens=500"]
  const { code, stdout } = await run(box, words, { env: providers.envOf.openai })
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("Yes\\u001b[2J") })
  const { body } = providers.requests[0] ?? {}
  expect(body).toMatchObject({ max_output_tokens: 500 })
  expect(JSON.stringify(body)).toMatch(/first file.*second file/)
})

it.each([
  [['{"provider": "x"}'], undefined],
  [["--args", '{"provider": "x"}'], undefined],
  [["provider=x"], undefined],
  [["-"], '\ufeff{"provider": "x"}\r\n'],
  [["-"], '// Saved\n{"provider": "x",}']
])("passes %j through the rules, and fails with 1 when it is blocked", async (words, input) => {
  const rule = { name: "no-x", when: "args.provider == 'x'", action: "block", reason: "Not x" }
  const config = box.write("rules.json", JSON.stringify({ rules: [rule] }))
  expect(await run(box, ["call", "list_models", ...words, "--config", config], { input })).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("Not x")
  })
})

it.each([
  ['{\n  "limit": NaN\n}', "stdin:2:12: Not valid JSON"],
  ["", "Pipe one JSON object"]
])("says what is wrong with the piped arguments %j", async (input, words) => {
  expect(await run(box, ["call", "list_models", "-"], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words)
  })
})

it("stops reading piped arguments at the size of a message", async () => {
  const config = box.write("small.json", JSON.stringify({ limits: { maxMessageBytes: 100_000 } }))
  const input = JSON.stringify({ search: "x".repeat(100_000) })
  expect(await run(box, ["call", "list_models", "-", "--config", config], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("larger than 100,000 bytes")
  })
})

it("describes a tool on --help, and does not call it", async () => {
  const { command, args } = referenceServer("everything")
  const { stdout } = await run(box, ["call", "echo", "message=hi", "--help", "--", command, ...args])
  expect(stdout).toMatch(/^Usage: signalbox call echo message=STRING\n[\s\S]*message=STRING +Message to echo\n$/)
  expect((await run(box, ["call", "list_model", "-h"])).stderr).toContain("Did you mean 'list_models'?")
  expect((await run(box, ["call", "--server", "db", "--help"])).stdout).toMatch(/^Usage: signalbox call \[options\]/)
})

it("names the nearest tool to an unknown one", async () => {
  expect(await run(box, ["call", "list_model"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Did you mean 'list_models'?")
  })
})

it("exits with 2 on arguments that are neither pairs nor JSON", async () => {
  expect(await run(box, ["call", "list_models", "{a:1}"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("NAME=VALUE")
  })
})

it("calls a server named after --, with arguments typed by its schema", async () => {
  const { command, args } = referenceServer("everything")
  const { code, stdout } = await run(box, ["call", "get-sum", "a=2", "b=40", "--", command, ...args])
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("42") })
})

it("keeps a server's stderr out of its output, unless the log level asks for it", async () => {
  const { command, args } = referenceServer("everything")
  const words = ["call", "get-sum", "a=2", "b=40", "--server", "sums", "--", command, ...args]
  expect(await run(box, words)).toMatchObject({ code: 0, stderr: "" })
  expect((await run(box, words, { env: { SIGNALBOX_LOG_LEVEL: "info" } })).stderr).toContain("INFO [sums] ")
})

it.each(["call", "serve --port 0"])("gives a proxied server the variables of every --env of `%s`", async (line) => {
  const name = `${line.length}.seen`
  const script = `require('fs').writeFileSync('${name}', Object.keys(process.env).filter((name) => /^ONE_/.test(name)).join(' '))`
  const flags = ["--env", "ONE_A,ONE_B", "--env", "ONE_C", "--", process.execPath, "-e", script]
  const seen = box.write(name, "")
  start(box, signalbox(...line.split(" "), ...flags), {
    ONE_A: "a",
    ONE_B: "b",
    ONE_C: "c",
    ONE_D: "d"
  })
  expect(await until(() => readFileSync(seen, "utf8"))).toBe("ONE_A ONE_B ONE_C")
})
