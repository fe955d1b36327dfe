import type { Context } from "@signalbox/core/Interceptor"
import type { Request } from "@signalbox/core/PauseController"

export const args = { snake_case: "nul \u0000 '😀" }

export const request = (changes: Partial<Request> = {}, context: Partial<Context> = {}): Request => ({
  rule: "hold",
  reason: "a write",
  timeout: 1000,
  context: {
    message: { method: "tools/call", params: { name: "write", arguments: context.args ?? args } },
    ...{ phase: "request", direction: "client-to-server", frame: 1, call: "call", parent: undefined },
    ...{ session: undefined, transport: "stdio", origin: "client", principal: "ada", client: "agent" },
    ...{ server: "db", tool: "write", readOnly: false, args, ...context }
  },
  ...changes
})
