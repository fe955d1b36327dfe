/** The projects that vitest.config.ts runs. `npm test` takes the first two, and CI all of them. */
import type { TestProjectInlineConfiguration } from "vitest/config"

const project = (name: string, include: Array<string>, globalSetup?: string): TestProjectInlineConfiguration => ({
  extends: true,
  test: {
    name,
    include,
    globalSetup,
    setupFiles: "test/support/worker.mjs",
    testTimeout: 120_000,
    hookTimeout: 120_000
  }
})

const build = "test/support/build.mjs"

const projects: Array<TestProjectInlineConfiguration> = [
  project("packages", ["packages/*/test/**/*.test.ts", "examples/*.test.ts"]),
  project("e2e", ["test/**/*.test.{ts,mjs}"], build),
  project("slow", ["test/**/*.slow.ts"], build),
  // These need what their steps in .ci/steps set up, so they run only when asked for.
  ...(process.env.BROWSER_TESTS ? [project("browser", ["test/**/*.browser.ts"], build)] : []),
  ...(process.env.AGENT_TESTS ? [project("agents", ["test/**/*.agents.ts"], build)] : [])
]

export default projects
