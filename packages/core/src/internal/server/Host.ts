/** What the parts of a Server share, and the refusals that read the same in every dialect and on every transport. */

import * as McpError from "@signalbox/protocol/McpError"
import type { Revision } from "@signalbox/protocol/Revision"
import type * as Clock from "effect/Clock"
import type * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import type * as Handler from "../../Handler.js"
import type { Limits } from "../../Limits.js"
import type { Pipeline } from "../pipeline/Pipeline.js"
import type { Calls } from "./Calls.js"
import type { Identities } from "./describe.js"
import type { Limit } from "./Limit.js"

/** What all parts of one Server share. */
export interface Host {
  readonly identities: Identities
  /** Whether any interceptor is registered now. */
  hasRules(): boolean
  readonly revisions: ReadonlyArray<Revision>
  readonly limits: Limits
  readonly handler: Handler.Service
  readonly pipeline: Pipeline
  readonly clock: Clock.Clock
  readonly clients: Limit
  readonly calls: Calls
  /** Starts background work that ends with the Server. A failure is logged. */
  fork(work: Effect.Effect<unknown, unknown>): Fiber.RuntimeFiber<unknown, unknown>
}

export const tooLarge = (limit: number): McpError.McpError =>
  McpError.invalidRequest(`The message is larger than ${limit} bytes. Send less, or raise maxMessageBytes.`)

export const stopping = (): McpError.McpError => McpError.unavailable("The server is shutting down. Try again shortly.")

export const unsupportedRevision = (host: Host, requested: string): McpError.McpError =>
  new McpError.McpError({
    code: McpError.Code.UnsupportedRevision,
    message: `Unsupported protocol version. This server speaks ${host.revisions.join(", ")}.`,
    data: { supported: host.revisions, requested }
  })
