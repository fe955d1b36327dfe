/** The transports by which a Client reaches a server from Node. */
import type { ClientTransport } from "@signalbox/core/ClientTransport"

export interface StdioOptions {
  readonly command: string
  readonly args?: ReadonlyArray<string> | undefined
  /** Added to a small base of harmless variables, such as PATH and HOME. Nothing else is inherited. */
  readonly env?: Readonly<Record<string, string>> | undefined
  readonly cwd?: string | undefined
  /** Gets each line that the child writes to stderr. */
  readonly onStderr?: ((line: string) => void) | undefined
  readonly maxMessageBytes?: number | undefined
}

export interface RemoteOptions {
  readonly url: string | URL
  readonly headers?: Readonly<Record<string, string>> | undefined
  readonly maxMessageBytes?: number | undefined
}

/** Starts a child process, which ends with the Client, as do its descendants. */
export declare const stdio: (options: StdioOptions) => ClientTransport
/** Streamable HTTP. */
export declare const http: (options: RemoteOptions) => ClientTransport
/** The HTTP+SSE transport of revision 2024-11-05. */
export declare const sse: (options: RemoteOptions) => ClientTransport
export declare const webSocket: (options: RemoteOptions) => ClientTransport
/** WebSocket for `ws:` and `wss:`. Otherwise Streamable HTTP, or HTTP+SSE if the server refuses that. */
export declare const url: (options: RemoteOptions) => ClientTransport
