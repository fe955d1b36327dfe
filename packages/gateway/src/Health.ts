/** How one upstream server is doing. It is plain JSON and holds none of the server's secrets. */
export interface Health {
  readonly name: string
  /** "idle": nothing needs it, so it does not run. "failed": it is down, or was when it was last needed. */
  readonly state: "idle" | "starting" | "ready" | "failed"
  /** How it was last reached: "stdio", "http", "sse" or "websocket". */
  readonly transport?: string | undefined
  /** The revision that it last spoke. */
  readonly revision?: string | undefined
  /** The processes or connections that it has now. */
  readonly instances: number
  readonly pids: ReadonlyArray<number>
  /** How many tools it last listed, without those hidden. */
  readonly tools?: number | undefined
  readonly restarts: number
  /** Why it is down. */
  readonly error?: string | undefined
  /** How its process last ended unasked: with this code, or by this signal. */
  readonly exitCode?: number | undefined
  readonly signal?: string | undefined
  readonly stderr: ReadonlyArray<string>
  /** Names that are invalid or collide, and filters that match nothing. */
  readonly problems: ReadonlyArray<string>
}
