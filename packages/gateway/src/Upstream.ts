/** A server behind the gateway: how to reach it, and how it is shown and shared. */

import type { ClientTransport } from "@signalbox/core/ClientTransport"
import type * as OAuth from "@signalbox/node/OAuth"
import type { Revision } from "@signalbox/protocol/Revision"
import type { TimeSpan } from "@signalbox/shared/TimeSpan"

/** A child process on stdio. It gets a few of our variables, such as PATH and HTTPS_PROXY, and its own `env`. */
export interface Program {
  readonly command: string
  readonly args?: ReadonlyArray<string> | undefined
  readonly env?: Readonly<Record<string, string>> | undefined
  /** @internal The names in `env` that came with a whole environment, and were not meant for this server. */
  readonly inherited?: ReadonlyArray<string> | undefined
  readonly cwd?: string | undefined
}

export interface SignIn extends Omit<OAuth.Options, "browser" | "advice"> {
  /** @internal The command that signs in, for the error that says it is needed. */
  readonly command?: string | undefined
}

export interface Remote {
  readonly url: string
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** Speak HTTP+SSE from the start. Otherwise that is tried when Streamable HTTP is refused. */
  readonly sse?: boolean | undefined
  /** Use and renew the sign-in that the TokenStore holds for this URL, if the gateway is given a TokenStore. */
  readonly oauth?: SignIn | undefined
}

export interface Upstream {
  /** Appears in names, rules, errors and logs. */
  readonly name: string
  readonly target: Program | Remote | ClientTransport
  /** @internal It is the same server in whichever folder it runs, as on the instances of a team's server. */
  readonly isPortable?: boolean | undefined
  /** `false` keeps the names of its tools and prompts. By default they become `name__tool`. */
  readonly prefix?: boolean | undefined
  /** Serve only these tools. `*` stands for any characters. */
  readonly include?: ReadonlyArray<string> | undefined
  /** Never serve these tools. */
  readonly exclude?: ReadonlyArray<string> | undefined
  /** List its tools even when the others are behind `find_tools`. */
  readonly alwaysLoad?: boolean | undefined
  /** Give every session an instance of its own, even where sharing would be safe. */
  readonly isolate?: boolean | undefined
  /** Processes or connections at once. By default 16 processes, or 256 connections. */
  readonly maxInstances?: number | undefined
  /** By default the newest that the server speaks. */
  readonly revision?: Revision | "handshake" | "auto" | undefined
  /** For a call, counted from its last progress and without waits for a person. By default the caller decides. */
  readonly timeout?: TimeSpan | undefined
  /** For starting, and for each list. One minute by default. */
  readonly startupTimeout?: TimeSpan | undefined
  /** An instance that nothing has used for this long is stopped. Ten minutes by default. */
  readonly idleTimeout?: TimeSpan | undefined
}
