/** The projects that vitest.config.ts runs. */
import type { TestProjectInlineConfiguration } from "vitest/config"

const limits = { testTimeout: 120_000, hookTimeout: 120_000 }

/** Each variable picks end-to-end tests that `npm test` leaves to CI. */
const suffixes = { BROWSER_TESTS: "browser.ts", SLOW_TESTS: "slow.ts", AGENT_TESTS: "agents.ts" }
const suffix = Object.entries(suffixes).find(([variable]) => process.env[variable])?.[1] ?? "test.{ts,mjs}"

const projects: Array<TestProjectInlineConfiguration> = [
  {
    extends: true,
    test: { name: "packages", include: ["packages/*/test/**/*.test.ts", "examples/*.test.ts"], ...limits }
  },
  {
    extends: true,
    test: { name: "e2e", include: [`test/**/*.${suffix}`], globalSetup: "test/support/build.mjs", ...limits }
  }
]

export default projects
