/** Checks a tool result that a person wrote. Without `content`, some clients reject it and others show nothing. */
import type { JsonObject } from "@signalbox/shared/Json"

export const NEEDS_CONTENT = 'needs a "content" list, as in {"content": [{"type": "text", "text": "Done"}]}'

export const lacksContent = (method: string, { content, resultType = "complete" }: JsonObject): boolean =>
  method === "tools/call" && resultType === "complete" && !Array.isArray(content)
