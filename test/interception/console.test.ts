import { afterAll, expect, it } from "vitest"
import { apiAt, startConsole } from "../console/support.js"
import { sandbox } from "../support/index.js"

const box = sandbox()
afterAll(box.close)

it("says in a line what is wrong with a request that does not fit", async () => {
  const api = apiAt((await startConsole(box)).link)
  for (const [path, body, message] of [
    ["pauses/any", { action: "resume" }, "Parameter '_tag' is required."],
    ["pauses/any", { _tag: "resume" }, `Parameter '_tag': Expected "Resume" | "Reject" | "Mock", actual "resume"`],
    ["pauses/any", { _tag: "Mock" }, "Parameter 'result' is required."],
    ["pauses/any", { _tag: "Resume", args: [] }, expect.stringMatching(/^Parameter 'args': .{1,100}$/)],
    ["tools/call", { arguments: {} }, "Parameter 'name' is required."],
    ["spend", undefined, "Parameter 'since' is required."]
  ]) {
    const response = await api.send(path, body)
    expect([response.status, await response.json()]).toEqual([400, { _tag: "Invalid", message }])
  }
})
