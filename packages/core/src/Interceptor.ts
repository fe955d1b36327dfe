import type * as Mcp from "@signalbox/protocol/Mcp"
import type { ErrorObject } from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import { type TimeSpan, toInput } from "@signalbox/shared/TimeSpan"
import type { DurationInput } from "effect/Duration"
import type * as Effect from "effect/Effect"
import type { Origin, Transport } from "./Call.js"

export type Phase = "request" | "response" | "notification"
export type Direction = "client-to-server" | "server-to-client"

/** A response comes with the method and parameters of its request, and has either `result` or `error`. */
export interface Message extends Mcp.Request {
  readonly result?: Mcp.Result | undefined
  readonly error?: ErrorObject | undefined
}

/** A message on its way, as the interceptors before this one left it. Change it only by returning `Modify`. */
export interface Context {
  readonly message: Message
  readonly phase: Phase
  readonly direction: Direction
  /** Counts the messages that this Server or Client has seen. */
  readonly frame: number
  /** A request and its response share this id. */
  readonly call: string
  /** The call that an inner call, a question or a notification is part of. */
  readonly parent: string | undefined
  readonly session: string | undefined
  readonly transport: Transport
  readonly origin: Origin
  readonly principal: string
  /** The caller's roles. The pipeline always sets this, `claims` and `annotations`, if only to an empty value. */
  readonly roles?: ReadonlyArray<string> | undefined
  /** The verified claims of the caller's OAuth access token. */
  readonly claims?: JsonObject | undefined
  /** The name that the client gave itself. */
  readonly client: string | undefined
  /** The upstream server, if one serves the message. */
  readonly server: string | undefined
  /** The tool of a `tools/call`. */
  readonly tool: string | undefined
  /** Whether the tool's server marks it read-only. That is a claim, which nothing checks. */
  readonly readOnly: boolean
  /** The tool's annotations, such as `destructiveHint`, as its server gives them. */
  readonly annotations?: Mcp.Tool["annotations"]
  /** The arguments of a tool or prompt; otherwise empty. */
  readonly args: JsonObject
}

export interface Continue {
  readonly _tag: "Continue"
}

/**
 * Replaces the `params` of a request or notification, or the `result` or `error` of a response. An edit of a tool's
 * `content` alone, or of its `structuredContent` alone, is carried over to the other.
 */
export interface Modify {
  readonly _tag: "Modify"
  readonly params?: JsonObject | undefined
  readonly result?: Mcp.Result | undefined
  readonly error?: ErrorObject | undefined
  /** Added to a tool's result, so that the agent learns of the change. */
  readonly notice?: string | undefined
  /** What was replaced is secret: tapes and history keep only the replacement. */
  readonly conceal?: boolean | undefined
}

export interface Block {
  readonly _tag: "Block"
  readonly reason: string
}

/** Answers with `result`. A mocked request never runs, and a mocked notification is dropped. */
export interface Mock {
  readonly _tag: "Mock"
  readonly result: Mcp.Result
}

/** Holds the message until a person decides. */
export interface Pause {
  readonly _tag: "Pause"
  readonly reason?: string | undefined
  /** Ten minutes by default. */
  readonly timeout?: DurationInput | undefined
  /** "reject" by default. */
  readonly onTimeout?: "reject" | "resume" | undefined
  /** "client" also asks the person at the agent, if its client has elicitation. For a client's requests only. */
  readonly approveIn?: "client" | undefined
  /**
   * After this long, tell the caller to call again. The same call then rejoins this pause. For requests only. By
   * default, shortly before a known client would give up.
   */
  readonly detachAfter?: DurationInput | undefined
}

/** A pause as it is written, with lengths of time in either spelling. */
export interface PauseOptions extends Omit<Pause, "_tag" | "timeout" | "detachAfter"> {
  readonly timeout?: TimeSpan | undefined
  readonly detachAfter?: TimeSpan | undefined
}

/** Lets the message go on after a while. The wait is outside the interceptor's time limit. */
export interface Delay {
  readonly _tag: "Delay"
  readonly duration: DurationInput
}

export type Action = Continue | Modify | Block | Mock | Pause | Delay

/** Nothing means Continue. */
// biome-ignore lint/suspicious/noConfusingVoidType: an interceptor that only watches returns void
export type Answer = Action | void

export interface Interceptor {
  /** Refusals, pauses and tapes name it. Keep it unique: an approval is given to a name. */
  readonly name: string
  /** Lower runs first, and equals run as they were registered. 0 by default. */
  readonly order?: number | undefined
  /** The time limit for an Effect or a Promise: `"5 seconds"` by default. */
  readonly timeout?: DurationInput | undefined
  /**
   * Whether a number that a double would round comes as an `ExactNumber`. By default it comes as the nearest double,
   * and gets its digits back where the interceptor passes it on.
   */
  readonly exactNumbers?: boolean | undefined
  /** @internal `false` for a rule that never leads to a notice. */
  readonly givesNotices?: boolean | undefined
  /**
   * If this fails, throws or runs out of time, the message is refused. The caller reads the message of an Effect's
   * failure. What is thrown may hold anything, so it goes to the log alone.
   */
  intercept(context: Context): Answer | Effect.Effect<Answer, unknown> | Promise<Answer>
}

export const Continue: Continue = { _tag: "Continue" }
/**
 * The action that changes a message.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 *
 * const fewRows: Interceptor.Interceptor = {
 *   name: "few-rows",
 *   intercept: ({ phase, tool, message, args }) => {
 *     if (phase !== "request" || tool !== "query") return
 *     return Interceptor.Modify({ params: { ...message.params, arguments: { ...args, limit: 100 } } })
 *   }
 * }
 */
export const Modify = (changes: Omit<Modify, "_tag">): Modify => ({ _tag: "Modify", ...changes })
/**
 * The action that refuses a message. The caller reads the reason.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 *
 * const noDrop: Interceptor.Interceptor = {
 *   name: "no-drop",
 *   intercept: ({ tool }) => (tool === "drop_table" ? Interceptor.Block("Tables are dropped by hand") : undefined)
 * }
 */
export const Block = (reason: string): Block => ({ _tag: "Block", reason })
/**
 * The action that answers in the Handler's place.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 * import { Mcp } from "signalbox/protocol"
 *
 * const noMail: Interceptor.Interceptor = {
 *   name: "no-mail",
 *   intercept: ({ tool }) => (tool === "send_mail" ? Interceptor.Mock(Mcp.textResult("Sent")) : undefined)
 * }
 */
export const Mock = (result: Mcp.Result): Mock => ({ _tag: "Mock", result })
/**
 * The action that holds a message until a person decides.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 *
 * const approve: Interceptor.Interceptor = {
 *   name: "approve-deploys",
 *   intercept: ({ phase, tool }) =>
 *     phase === "request" && tool === "deploy" ? Interceptor.Pause({ timeout: "5m" }) : undefined
 * }
 */
export const Pause = ({ timeout, detachAfter, ...options }: PauseOptions = {}): Pause => ({
  _tag: "Pause",
  ...options,
  ...(timeout !== undefined && { timeout: toInput(timeout) }),
  ...(detachAfter !== undefined && { detachAfter: toInput(detachAfter) })
})
/**
 * The action that lets a message go on after a while.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 *
 * const slow: Interceptor.Interceptor = { name: "slow-network", intercept: () => Interceptor.Delay("200ms") }
 */
export const Delay = (duration: TimeSpan): Delay => ({ _tag: "Delay", duration: toInput(duration) })

/** What the default export of a module in the config's `interceptors` is called with. */
export interface Api {
  readonly Continue: typeof Continue
  readonly Modify: typeof Modify
  readonly Block: typeof Block
  readonly Mock: typeof Mock
  readonly Pause: typeof Pause
  readonly Delay: typeof Delay
  /** Writes to Signalbox's log. */
  readonly log: (message: string) => void
}
