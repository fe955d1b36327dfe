import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { type CallOptions, node, type Program, type TestClient, textOf } from "../support/index.js"

export const fixture: Program = node(fileURLToPath(new URL("fixtures/handshake-server.mjs", import.meta.url)))

export const fronting = ({ command, args }: Program): Array<string> => ["--", command, ...args]

/** Calls a tool of the fixture's, all of which answer in JSON. */
export const ask = async (client: TestClient, tool: string, args = {}, options?: CallOptions) => {
  const result = await client.callTool(tool, args, options)
  if (result.isError) throw new Error(textOf(result))
  return JSON.parse(textOf(result))
}

export const namesOf = async (client: TestClient): Promise<Array<string>> =>
  (await client.listTools()).map(({ name }) => name)

export const heard = (client: TestClient, method: string) =>
  client.notifications.filter((each) => each.method === `notifications/${method}`).map(({ params }) => params)

/** A process that has ended counts as gone, even in a container where nothing collects it. */
export const isRunning = (pid: number): boolean => {
  try {
    process.kill(pid, 0)
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))
  } catch {
    return false
  }
}

/** Answers a form with its own message, signed. */
export const answering = (name: string) => (params: Record<string, unknown>) => ({
  action: "accept" as const,
  content: { word: `${name}: ${params.message}` }
})

export const sample = () => ({
  role: "assistant" as const,
  model: "test",
  content: { type: "text" as const, text: "sampled" }
})
