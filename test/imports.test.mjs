import { expect, it } from "vitest"
import { faultsIn } from "../scripts/check-imports.mjs"

it.each([
  ["packages/core/src/A.ts", 'import * as B from "@signalbox/store/B"', "core may not use store"],
  ["packages/models/src/A.ts", 'export type {\n  B\n} from "@signalbox/cli/B"', "models may not use cli"],
  ["packages/protocol/src/A.ts", 'const fs = await import("node:fs")', "must run without Node"],
  ["packages/node/src/A.ts", 'import "../../cli/src/B.js"', "leaves its package"],
  ["packages/cli/src/A.ts", 'import { Effect } from "effect"', "barrel"],
  ["packages/cli/src/A.ts", 'import { z } from "zod"', "not among the root package's dependencies"],
  ["examples/a.ts", 'import * as B from "@signalbox/core/B"', "public"]
])("%s may not have %j", (file, text, fault) => {
  expect(faultsIn(file, text)).toEqual([expect.stringContaining(fault)])
})

it("accepts imports that run the right way", () => {
  const text = ["./B.js", "node:fs", "effect/Effect", "@signalbox/node/B"].map((name) => `import "${name}"`).join("\n")
  expect(faultsIn("packages/gateway/src/A.ts", text)).toEqual([])
})
