import { expect, it } from "vitest"
import { circlesIn, faultsIn } from "../scripts/check-imports.mjs"

it.each([
  ["packages/core/src/A.ts", 'import * as B from "@signalbox/store/B"', "core may not use store"],
  ["packages/models/src/A.ts", 'export type {\n  B\n} from "@signalbox/cli/B"', "models may not use cli"],
  ["packages/protocol/src/A.ts", 'const fs = await import("node:fs")', "must run without Node"],
  ["packages/node/src/A.ts", 'import "../../cli/src/B.js"', "leaves its package"],
  ["packages/cli/src/A.ts", 'import { Effect } from "effect"', "barrel"],
  ["packages/cli/src/A.ts", 'import { z } from "zod"', "not among the root package's dependencies"],
  ["packages/node/src/A.ts", 'import { B } from "@signalbox/core/internal/http/Endpoint"', "internal to core"],
  ["packages/cli/src/A.ts", 'import type { B } from "@signalbox/runtime/config/Explain"', "internal to runtime"],
  ["packages/cli/src/A.ts", 'import { Tool } from "@signalbox/core"', "barrel"],
  ["packages/core/src/A.ts", "const size = Buffer.byteLength(text)", "must run without Node"],
  ["examples/a.ts", 'import * as B from "@signalbox/core/B"', "public"]
])("%s may not have %j", (file, text, fault) => {
  expect(faultsIn(file, text)).toEqual([expect.stringContaining(fault)])
})

it("accepts imports that run the right way", () => {
  const text = ["./B.js", "node:fs", "effect/Effect", "@signalbox/node/NodeClient"]
    .map((name) => `import "${name}"`)
    .join("\n")
  expect(faultsIn("packages/gateway/src/A.ts", text)).toEqual([])
})

it("passes over comments", () => {
  const text = 'export type A = 1\n/**\n * import { Effect } from "effect"\n */\n// See process.env\nexport const b = 2'
  expect(faultsIn("packages/core/src/A.ts", text)).toEqual([])
})

it("finds modules that import each other, unless one takes only types", () => {
  const modules = (last) =>
    new Map([
      ["src/A.ts", 'import { b } from "./internal/B.js"'],
      ["src/internal/B.ts", 'const c = await import("./C.js")'],
      ["src/internal/C.ts", last]
    ])
  expect(circlesIn(modules('export { a } from "../A.js"'))).toEqual([
    expect.stringContaining("src/A -> src/internal/B -> src/internal/C -> src/A")
  ])
  expect(circlesIn(modules('import type { A } from "../A.js"'))).toEqual([])
})
