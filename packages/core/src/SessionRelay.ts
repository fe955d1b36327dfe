/** What one process tells the process that serves a session, through `SessionManager.relay`. */
export type { Word } from "./internal/server/Sessions.js"
