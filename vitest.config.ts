import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"

const packages = fileURLToPath(new URL("packages", import.meta.url))
const limits = { testTimeout: 120_000, hookTimeout: 120_000 }
const kinds = { BROWSER_TESTS: "browser.ts", SLOW_TESTS: "slow.ts", AGENT_TESTS: "agents.ts" }
const kind = Object.entries(kinds).find(([variable]) => process.env[variable])?.[1] ?? "test.{ts,mjs}"
const endToEnd = `test/**/*.${kind}`
const held = { lines: 90 }

export default defineConfig({
  resolve: {
    alias: [
      { find: /^signalbox$/, replacement: `${packages}/runtime/src/index.ts` },
      { find: /^@?signalbox\/([a-z]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@signalbox\/([a-z]+)\/(.+)$/, replacement: `${packages}/$1/src/$2.ts` }
    ]
  },
  test: {
    projects: [
      {
        extends: true,
        test: { name: "packages", include: ["packages/*/test/**/*.test.ts", "examples/*.test.ts"], ...limits }
      },
      {
        extends: true,
        test: { name: "e2e", include: [endToEnd], globalSetup: "test/support/build.mjs", ...limits }
      }
    ],
    coverage: {
      include: ["packages/{shared,protocol,core,models,gateway}/src/**"],
      reporter: ["text"],
      thresholds: {
        "packages/shared/src/**": held,
        "packages/protocol/src/**": held,
        "packages/core/src/**": held,
        "packages/models/src/**": held,
        "packages/gateway/src/**": held
      }
    }
  }
})
