import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { afterAll, expect, it } from "vitest"
import { connect, example, sandbox, textOf } from "./support/index.js"

const box = sandbox()
afterAll(box.close)

it("serves the example's own adapter like a built-in one", async () => {
  const echo = createServer((request, response) => request.pipe(response)).listen(0, "127.0.0.1")
  await once(echo, "listening")
  box.defer(() => echo.close().closeAllConnections())
  const env = { ACME_URL: `http://127.0.0.1:${(echo.address() as AddressInfo).port}` }
  const client = await connect(box, example("custom-adapter"), { env })
  const sent = async (tool: string, args: object) => {
    const { structuredContent } = await client.callTool(tool, { instructions: "Hi", session_id: "s", ...args })
    return JSON.parse((structuredContent as { answer: string }).answer)
  }

  expect(await sent("chat_with_acme_2", {})).toMatchObject({ model: "acme-2", seed: 42 })
  const older = await sent("chat", { model: "acme-1" })
  expect(older).not.toHaveProperty("seed")
  expect(older.messages).toHaveLength(3)
  expect(textOf(await client.callTool("chat", { instructions: "Hi", model: "acme-1", seed: 1 }))).toContain(
    "Parameter 'seed' is not supported by model 'acme-1' because its 'supportsSeed' is false"
  )
})
