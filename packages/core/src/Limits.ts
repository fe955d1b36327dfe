import type * as Duration from "effect/Duration"

/** What a Server takes at most. Past a limit it refuses at once, and says which. */
export interface Limits {
  /** Sessions, connections and subscription streams together. */
  readonly maxClients: number
  /** Calls that run at the same time. Paused calls do not count. */
  readonly maxInFlight: number
  readonly maxMessageBytes: number
  /** An HTTP session with no call and no open stream ends after this long. */
  readonly sessionIdleTimeout: Duration.DurationInput
  /** How long a client with a session may take to answer a question. */
  readonly questionTimeout: Duration.DurationInput
  /** How long calls may go on once the server is told to stop. */
  readonly shutdownGrace: Duration.DurationInput
}

export const defaults: Limits = {
  maxClients: 20_000,
  maxInFlight: 1024,
  maxMessageBytes: 32 * 1024 * 1024,
  sessionIdleTimeout: "1 hour",
  questionTimeout: "10 minutes",
  shutdownGrace: "5 seconds"
}
