/** What passes between the stages of a consultation. `consult.ts` is the sequence. */
import type { Background, Prompt, StopReason } from "../Adapter.js"
import type { Model } from "../Catalogue.js"
import type { Key, Turn } from "../Conversations.js"
import type { Citation, Message, UserMessage } from "../Message.js"
import type * as Parameters from "../Parameters.js"
import type { ModelTool } from "../ToolDispatcher.js"
import type { Usage } from "../Usage.js"

export interface Options {
  /** Conversations are kept apart by this name. Usually the project's folder. */
  readonly project: string
  /** Rounds of tool calls in one consultation. Default 20. */
  readonly maxToolRounds?: number | undefined
  /** Tool calls of one consultation that run at once. Default 8. */
  readonly maxParallelTools?: number | undefined
}

type Common = typeof Parameters.Common.Type

/** A call whose arguments are validated and routed. */
export interface Request {
  readonly model: Model
  readonly key: Key
  readonly prompt: Pick<Common, "instructions" | "output_format" | "context" | "priority_context" | "dry_run">
  readonly params: Parameters.ForAdapter<Common>
  readonly session: Readonly<Record<string, unknown>>
  readonly options: Options
  /** Tools that are never lent: the consulting tools themselves. */
  readonly isOwnTool: (name: string) => boolean
  readonly background?: Background | undefined
}

/** Everything that would be sent. */
export interface Draft {
  readonly system: string
  readonly history: ReadonlyArray<Message>
  readonly message: UserMessage
  readonly tools: ReadonlyArray<ModelTool>
  /** The files that the model would see or could look up. */
  readonly files: ReadonlyArray<string>
  readonly notices: ReadonlyArray<string>
  /** Asked for after the answer, since it includes what the model looked up. */
  readonly account?: (() => Pick<Turn, "receipt" | "trail">) | undefined
}

export const promptOf = (draft: Draft): Prompt => ({
  system: draft.system,
  messages: [...draft.history, draft.message]
})

export interface Spend {
  readonly usage: Usage
  /** US dollars. Absent when the model has no price. */
  readonly cost?: number | undefined
}

export interface Answer extends Spend {
  readonly sessionId: string
  readonly model: string
  readonly text: string
  /** The parsed answer, when the call gave a `structured_output_schema`. */
  readonly data?: unknown
  readonly stopReason: StopReason
  /** Absent when the conversation has no files. */
  readonly receipt?: Turn["receipt"]
  readonly citations: ReadonlyArray<Citation>
  readonly notices: ReadonlyArray<string>
}
