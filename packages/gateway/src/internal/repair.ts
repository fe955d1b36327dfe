/** The official clients refuse a whole list for one malformed item, so in a joined list it would spoil the rest. */
import { type JsonObject, objectOrEmpty } from "@signalbox/protocol/internal/Json"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Schema from "effect/Schema"
import type { Kind } from "./PublishedList.js"

const checks: Record<Kind, (item: unknown) => boolean> = {
  "tools/list": Schema.is(Mcp.Tool),
  "prompts/list": Schema.is(Mcp.Prompt),
  "resources/list": Schema.is(Mcp.Resource),
  "resources/templates/list": Schema.is(Mcp.ResourceTemplate)
}

const withoutNulls = (object: JsonObject): JsonObject =>
  Object.values(object).includes(null)
    ? Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null))
    : object

/** Arguments are always an object, so to say so changes no meaning. */
const withObjectRoot = (tool: JsonObject): JsonObject => {
  const schema = withoutNulls(objectOrEmpty(tool.inputSchema))
  return schema === tool.inputSchema && schema.type === "object"
    ? tool
    : { ...tool, inputSchema: { ...schema, type: "object" } }
}

/** The item with the usual slips put right, or `undefined` if it is malformed even so. */
export const repaired = (kind: Kind, item: JsonObject): JsonObject | undefined => {
  const mended = kind === "tools/list" ? withObjectRoot(withoutNulls(item)) : withoutNulls(item)
  return checks[kind](mended) ? mended : undefined
}
