/** What one process tells the process that serves a session, through `SessionManager.relay`. */
export type { RelayMessage } from "./internal/server/Sessions.js"
