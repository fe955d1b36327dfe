/** What the compiler tells someone whose tool returns the wrong thing. */
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { root } from "./support/sandbox.js"

const mistakes = [
  ['run: () => Effect.succeed({ stars: "5", by: { name: "a" } })', /'stars'/],
  ["run: () => Effect.succeed({ stars: 5 })", /Property 'by' is missing/],
  ["run: ({ id }) => Effect.succeed({ stars: id, by: { name: id } })", /by\.name|'name'/],
  ['run: Effect.fnUntraced(function* ({ id }) { return { star: id, by: { name: "a" } } })', /'stars' is missing/]
] as const

const preamble = `import * as Tool from "@signalbox/core/Tool"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
const parameters = Schema.Struct({ id: Schema.Number })
const output = Schema.Struct({ stars: Schema.Number, by: Schema.Struct({ name: Schema.String }) })`

it("names the output field that is wrong", { timeout: 120_000 }, () => {
  const folder = mkdtempSync(join(root, ".compile-errors-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const tools = mistakes.map(([run]) => `Tool.make({ name: "t", parameters, output, ${run} })`)
  writeFileSync(join(folder, "tools.ts"), [preamble, ...tools].join("\n"))
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ extends: "../tsconfig.json", include: ["tools.ts"] }))

  const { stdout } = spawnSync(join(root, "node_modules/.bin/tsc"), ["--pretty", "false"], {
    cwd: folder,
    encoding: "utf8"
  })
  const errors = stdout.trim().split(/^(?=\S)/m)
  expect(errors).toEqual(mistakes.map(([, words]) => expect.stringMatching(words)))
  expect(stdout).not.toContain("Reply")
})
