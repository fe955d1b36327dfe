import { afterAll, beforeAll, expect, it } from "vitest"
import { example, listen, sandbox, serverConformance } from "./support/index.js"

const box = sandbox()
afterAll(box.close)

let url: string
beforeAll(async () => {
  url = (await listen(box, example("conformance-server", "0"))).url
})

it.each([
  ["2025-11-25", 30, ["server-session-lifecycle", "server-sse-polling", "json-schema-2020-12"]],
  ["2026-07-28", 37, ["http-header-validation", "http-custom-header-server-validation", "json-schema-2020-12"]]
] as const)(
  "passes the conformance suite for %s",
  async (revision, scored, unscored) => {
    const report = await serverConformance(box, url, revision)
    expect(report.failed).toEqual({})
    expect(report.passed).toHaveLength(scored)
    expect(Object.entries(report.unscored.failed).filter(([name]) => !name.startsWith("tasks-"))).toEqual([])
    expect(report.unscored.passed).toEqual(expect.arrayContaining([...unscored]))
  },
  300_000
)
