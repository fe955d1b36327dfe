/** Between an `McpError` and the `error` member of a response. */
import { type ErrorObject, McpError } from "./McpError.js"

export const fromObject = ({ code, message, data }: ErrorObject): McpError => new McpError({ code, message, data })

export const toObject = ({ code, message, data }: ErrorObject): ErrorObject =>
  data === undefined ? { code, message } : { code, message, data }
