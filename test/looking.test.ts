/** The model's tools for files through the built command: real git, the bundled readers, and the rules. */
import { encode } from "iconv-lite"
import { expect, it, onTestFinished } from "vitest"
import { pdf } from "../packages/models/test/context/pdf.js"
import { commit } from "../packages/models/test/context/tree.js"
import { connectToSignalbox, mockProviders, sandbox, textOf } from "./support/index.js"

it("reads what people attach, and passes every look through the rules", async () => {
  const toolCalls = [
    { name: "file_log", arguments: { path: "a.ts" } },
    { name: "file_blame", arguments: { path: "b.ts" } },
    { name: "read_file", arguments: { path: "a.ts", tail: 1 } },
    { name: "search_files", arguments: { query: "^two$", regex: true } }
  ]
  const providers = await mockProviders([
    { match: { hasToolResult: false }, response: { toolCalls } },
    { match: {}, response: { content: "An answer." } }
  ])
  const rules = [
    { name: "tickets", when: "origin == 'model'", phase: "response", action: "redact", patterns: ["TICKET-\\d+"] },
    { name: "blame", when: "tool == 'file_blame'", phase: "response", action: "block", reason: "No blame" }
  ]
  const box = sandbox({ env: providers.env, config: { rules } })
  onTestFinished(async () => {
    await box.close()
    await providers.close()
  })
  commit(box.cwd, "Fix TICKET-42 at last", { "a.ts": "one\nlast\n", "b.ts": "one\ntwo\nUNSEEN\n" })
  box.write("spec.pdf", pdf("Open at nine"))
  box.write("old.c", encode("// 競合状態を防ぐためにロックを取得する", "shift_jis"))

  const client = await connectToSignalbox(box)
  const context = ["a.ts:1", "b.ts#L1", "spec.pdf", "old.c"]
  const text = textOf(await client.callTool("chat", { model: "gpt-4.1", instructions: "Why?", context }))
  const sent = JSON.stringify(providers.requests.at(-1)?.body)
  expect(sent).toMatch(/1\|\/\/ 競合状態.*2\|Open at nine.*Tester: Fix .* at last.*No blame.*2\|last.*2\|two/)
  expect(sent).not.toMatch(/TICKET-42|UNSEEN/)
  expect(text).toContain("Looked into by the model (1): a.ts:2\nSeen only in searches or history (1): b.ts\n")
  expect(text).toContain("Note, not UTF-8, so read as cp932 (1): old.c")
}, 120_000)
