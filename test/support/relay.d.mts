export interface Relay {
  /** The target's URL, through the relay. */
  readonly url: string
  /** The open connections pass nothing on from now on. New ones work. */
  silence(): void
  /** Breaks the open connections. */
  cut(): void
  /** Whether new connections are broken at once. */
  refuse(is: boolean): void
  /**
   * Fails the next connection that sends this statement, and resolves then. With "hide commit" its transaction is
   * committed, and the connection breaks before the answer.
   */
  failAt(statement: RegExp, fault: "silence" | "cut" | "hide commit"): Promise<void>
  close(): void
}

export function startRelay(target: string): Promise<Relay>
