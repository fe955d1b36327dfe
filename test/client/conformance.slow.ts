import { afterAll, expect, it } from "vitest"
import { clientConformance, example, sandbox } from "../support/index.js"

const box = sandbox()
afterAll(box.close)

const client = example("conformance-client")

it.each([
  ["2025-11-25", 18],
  ["2026-07-28", 32]
] as const)(
  "passes the conformance suite's client scenarios for %s",
  async (revision, scored) => {
    const report = await clientConformance(box, client, revision)
    // The suite starts all scenarios at once, and this one times a reconnection, which a busy machine upsets.
    const { "sse-retry": wasLate, ...failed } = report.failed
    const alone = wasLate ? await clientConformance(box, client, revision, { scenario: "sse-retry" }) : undefined
    expect({ ...failed, ...alone?.failed }).toEqual({})
    expect([...report.passed, ...(alone?.passed ?? [])]).toHaveLength(scored)
    expect(report.unscored.passed).toEqual(
      expect.arrayContaining(["json-schema-2020-12-preservation", "auth/client-credentials-basic"])
    )
  },
  300_000
)
