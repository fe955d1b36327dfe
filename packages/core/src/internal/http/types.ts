import type { Sink } from "../../Connection.js"

/** By name in lower case. */
export type Headers = Readonly<Record<string, string | ReadonlyArray<string> | undefined>>

/** What is known of a request before its body is read. */
export interface Head {
  readonly method: string
  /** The path and the query. */
  readonly url: string
  readonly headers: Headers
}

export interface Response {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  readonly body: string
}

/** How a listener answers one request: either `respond` or `stream`, once. */
export interface Responder {
  respond(response: Response): void
  /** Sends status 200 and these headers now. */
  stream(headers: Readonly<Record<string, string>>): Sink
  /** Calls back when the response is over or the client has gone; at once if that is so already. */
  onClose(listener: () => void): void
}

export const header = (headers: Headers, name: string): string | undefined => {
  const value = headers[name]
  return typeof value === "object" ? value.join(", ") : value
}
