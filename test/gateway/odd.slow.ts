/** A server that the official clients would refuse, aggregated with Signalbox's own tools. */
import { fileURLToPath } from "node:url"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { connectToSignalbox, eras, node, run, sandbox, type TestClient, textOf } from "../support/index.js"
import { namesOf } from "./support.js"

const odd = node(fileURLToPath(new URL("fixtures/odd-server.mjs", import.meta.url)))
const box = sandbox({
  config: { gateway: { listWait: "60s" }, limits: { maxMessageBytes: 100_000 }, mcpServers: { odd } }
})
afterAll(box.close)

const reports = [
  /"php" is mended in its tools: it had a malformed "inputSchema.properties"/,
  /"lost" is left out of its tools/,
  /"dangling" is listed without its output schema/,
  /"draft4" is listed without its output schema/,
  /"odd__second" is listed without its output schema/,
  /"nextCursor" leads in a circle/,
  /"p" is mended in its prompts/,
  /"odd:\/\/a" is mended in its resources/,
  /Some of its resources are not objects/,
  /"odd:\/\/\{a\}" is mended in its resourceTemplates/
]

describe.each(eras)("the official client of %s", (era) => {
  let client: TestClient
  beforeAll(async () => {
    client = await connectToSignalbox(box, { era })
  })

  it("takes every list, and can call what was mended", async () => {
    const names = await namesOf(client)
    expect([names.includes("chat"), names.includes("odd__lost")]).toEqual([true, false])
    for (const name of ["php", "dangling", "draft4", "second"]) {
      expect(textOf(await client.callTool(`odd__${name}`))).toBe("Done")
    }
    expect((await client.sdk.listPrompts()).prompts).toContainEqual({
      name: "odd__p",
      arguments: [{ name: "a" }],
      icons: []
    })
    expect((await client.sdk.listResources()).resources).toMatchObject([{ uri: "odd://a", name: "odd://a" }])
    expect((await client.sdk.listResourceTemplates()).resourceTemplates).toHaveLength(1)
    for (const report of reports) await expect.poll(client.stderr).toMatch(report)
  })

  it("loses only the calls whose answers cannot be read", async () => {
    const results = await Promise.all(["slow", "huge", "nan", "huge"].map((name) => client.callTool(`odd__${name}`)))
    const problems = ["over 100000 bytes", "not valid JSON", "over 100000 bytes"]
    expect(results.map(textOf)).toEqual(["Done", ...problems.map((problem) => expect.stringContaining(problem))])
    for (const problem of problems) await expect.poll(client.stderr).toContain(problem)
  })
})

it("doctor reports all that is wrong with its lists", async () => {
  const said = (await run(box, ["doctor"])).stdout.replace(/\s+/g, " ")
  for (const report of reports) expect(said).toMatch(report)
})
