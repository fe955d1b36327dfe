/** Another Signalbox, behind this one, answers a slow consultation with a handle. A person wants the answer. */
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"

const GET_RESULT = "get_result"

const handleOf = ({ structuredContent }: Mcp.CallToolResult): string | undefined => {
  const { status, job_id, next } = objectOrEmpty(structuredContent)
  const isHandle = status === "running" && typeof next === "string" && next.includes(GET_RESULT)
  return isHandle && typeof job_id === "string" ? job_id : undefined
}

/** Asks the server of `tool` until the job has ended. Each asking waits there. */
export const untilAnswered = (
  tool: string,
  first: Mcp.CallToolResult,
  call: (tool: string, args: { job_id: string }) => Effect.Effect<Mcp.CallToolResult, Client.Failure>
): Effect.Effect<Mcp.CallToolResult, Client.Failure> => {
  const getResult = tool.replace(/^(.*?__)?.*$/, `$1${GET_RESULT}`)
  const job_id = handleOf(first)
  // Somebody who calls get_result may only want to look.
  if (job_id === undefined || tool === getResult) return Effect.succeed(first)
  return Effect.repeat(call(getResult, { job_id }), { while: (result) => handleOf(result) !== undefined })
}
