import { fileURLToPath } from "node:url"
import { expect, it, onTestFinished } from "vitest"
import { connectToSignalbox, node, sandbox, textOf } from "../support/index.js"

const server = node(fileURLToPath(new URL("fixtures/review-server.mjs", import.meta.url)))

const isServers = (text: string | undefined): boolean => text?.includes("The server's") === true

it.for([false, true])("leaves `review` to a server only if it has no prefix (prefix: %s)", async (prefix) => {
  const box = sandbox({ config: { gateway: { listWait: "60s" }, mcpServers: { s: { ...server, prefix } } } })
  onTestFinished(box.close)
  const client = await connectToSignalbox(box)
  const described = (items: ReadonlyArray<{ name: string; description?: string | undefined }>, name: string) =>
    items.filter((item) => item.name === name).map(({ description }) => isServers(description))

  // Before any list, as a script would.
  expect(isServers(textOf(await client.callTool("review")))).toBe(!prefix)
  expect(isServers(JSON.stringify(await client.sdk.getPrompt({ name: "review", arguments: {} })))).toBe(!prefix)
  const tools = await client.listTools()
  expect(described(tools, "review")).toEqual([!prefix])
  expect(described((await client.sdk.listPrompts()).prompts, "review")).toEqual([!prefix])
  expect(described(tools, "chat")).toEqual([false])
})
