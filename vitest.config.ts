import { availableParallelism } from "node:os"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"
import projects from "./vitest.workspace.js"

const packages = fileURLToPath(new URL("packages", import.meta.url))
// Tests of the command often wait for a process, so no core is kept free.
const workers = Math.min(8, availableParallelism() + 1)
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
    projects,
    // Loading Effect and the sources takes longer than most test files run, so a worker loads them once.
    isolate: false,
    // The pool has a fixed size, since one that shrinks can hand a file to a worker that it is ending.
    poolOptions: { forks: { minForks: workers, maxForks: workers } },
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
