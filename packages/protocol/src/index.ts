export type { JsonObject } from "./Json.js"
export * as Mcp from "./Mcp.js"
export * as McpError from "./McpError.js"
export * as Revision from "./Revision.js"
