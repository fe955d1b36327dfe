import { type Capabilities, textOnly } from "../../Capabilities.js"
import * as Parameters from "../../Parameters.js"

export const parameters = Parameters.Common

/** What is assumed where a server does not say. A server that lacks one of these refuses the request itself. */
export const capabilities: Capabilities = {
  ...textOnly,
  supportsTemperature: true,
  supportsStructuredOutput: true,
  supportsTools: true
}

/** Local servers can spend many minutes on reading a long prompt. */
export const DEFAULT_TIMEOUT = "30 minutes"

/** Ollama's window with little memory, whatever the model could take. With more, it is 32,768 or 262,144. */
export const OLLAMA_DEFAULT_WINDOW = 4096
