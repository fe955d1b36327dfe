import { afterAll, expect, it } from "vitest"
import { apiAt, startConsole } from "../console/support.js"
import { sandbox } from "../support/index.js"

const box = sandbox()
afterAll(box.close)

it("tells the sender of a body that is no decision what to send", async () => {
  const api = apiAt((await startConsole(box)).link)
  for (const body of [{ action: "resume" }, { _tag: "Mock" }, { _tag: "Resume", args: [] }]) {
    const response = await api.send("pauses/any", body)
    const refusal = { _tag: "Invalid", message: expect.stringMatching(/^Send \{"_tag": "Resume"\}/) }
    expect([response.status, await response.json()]).toEqual([400, refusal])
  }
})
