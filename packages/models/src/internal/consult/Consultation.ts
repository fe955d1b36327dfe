/** What passes between the stages of a consultation. `consult.ts` is the sequence. */
import type * as Effect from "effect/Effect"
import type { Prompt, StopReason } from "../../Adapter.js"
import type { Model } from "../../Catalogue.js"
import type { Key, Turn } from "../../Conversations.js"
import type { Reference } from "../../Findings.js"
import type { Bill, Budget } from "../../Ledger.js"
import type { Citation, Message, UserMessage } from "../../Message.js"
import type * as Parameters from "../../Parameters.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import type { Usage } from "../../Usage.js"
import type { Place } from "../project.js"
import type { Review } from "../review/reading.js"
import type { Changes } from "./changes.js"

export interface Options extends Place {
  /** A prompt is filled to this many tokens, unless its call says otherwise. Named files may pass it. Default 150,000. */
  readonly maxInputTokens?: number | undefined
  /** Rounds of tool calls in one consultation. Default 20. */
  readonly maxToolRounds?: number | undefined
  /** Tool calls of one consultation that run at once. Default 8. */
  readonly maxParallelTools?: number | undefined
  /** An Effect is asked before each request, so the budget can change. */
  readonly budget?: Budget | Effect.Effect<Budget> | undefined
  readonly review?: ReviewOptions | undefined
}

export interface ReviewOptions {
  /** Those that `review` asks when its call names none. Default: the model of `chat`. */
  readonly models?: ReadonlyArray<string> | undefined
  /** Added to the prompt of every review. */
  readonly instructions?: string | undefined
}

type Common = typeof Parameters.Common.Type

/** What a caller may ask a call to stay within. */
export type Limits = Pick<Common, "max_input_tokens" | "max_cost">

/** A call whose arguments are validated and routed. */
export interface Request {
  readonly model: Model
  readonly key: Key
  /** Whether the caller chose the `session_id`, and so may think that the conversation exists. */
  readonly isNamed?: boolean | undefined
  /** The `session_id` of a conversation whose turns the model gets as well, if there is one. */
  readonly startsFrom?: string | undefined
  readonly prompt: Pick<
    Common,
    "instructions" | "output_format" | "context" | "priority_context" | "diff" | "dry_run"
  > &
    Limits
  readonly params: Parameters.ForAdapter<Common>
  readonly session: Readonly<Record<string, unknown>>
  readonly options: Options
  /** What token estimates for this model are multiplied by. Default: 1. */
  readonly tokenScale?: number | undefined
  /** Tools that are never offered to a model: the consulting tools themselves. */
  readonly isOwnTool: (name: string) => boolean
  /** The folders that the caller works in, where they take the place of the configured roots. */
  readonly clientRoots?: ReadonlyArray<string> | undefined
  /** Turns of other conversations whose answers the question quotes. Restrictions on their files hold here too. */
  readonly sources?: ReadonlyArray<Turn> | undefined
  readonly isInPanel?: boolean | undefined
  /** The model is asked for findings. Without `diff`, they are of what is uncommitted, or else of the branch. */
  readonly isReview?: boolean | undefined
  readonly changes?: Changes | undefined
  readonly job?: JobLink | undefined
}

/** The space that a prompt is packed into, in tokens. */
export interface Room {
  /** The most input of any request of the turn, with what the model looks up. */
  readonly limit: number
  /** Files that only a folder or a glob names are added up to here. */
  readonly fill: number
  /** `fill` is the configured default, so only named files take the prompt far past it. */
  readonly isSoft?: boolean | undefined
  /** Whether the model may look up what does not fit. */
  readonly searches: boolean
  /** Said when files do not fit, if something other than the window set the size. */
  readonly notice?: string | undefined
}

/** A prompt that fits the call's limits, and the request with the `max_tokens` that they leave. */
export interface Plan {
  readonly request: Request
  readonly draft: Draft
}

/** What one request to a provider used. */
export interface Used extends Usage {
  /** The provider did not report all of it. */
  readonly estimated?: boolean | undefined
}

/** The reservation of one request to a provider. */
export interface Charge {
  readonly id: string
  /** What is booked if the provider never says: the estimated input. */
  readonly ifCutOff: Bill
}

/** What another process needs to finish a consultation that runs in a provider's background. It is stored as JSON. */
export interface Checkpoint {
  readonly model: string
  /** The provider's id of the run. */
  readonly run: string
  readonly charge: Charge | undefined
  /** Those of the rounds before this run. */
  readonly bills: ReadonlyArray<Used>
  readonly sent: Pick<Draft, "message" | "files" | "notices"> & {
    readonly account: Pick<Turn, "receipt" | "trail"> | undefined
  }
}

/** Ties a consultation to its job. */
export interface JobLink {
  /** Present when an earlier process got this far. */
  readonly checkpoint: Checkpoint | undefined
  readonly save: (checkpoint: Checkpoint) => Effect.Effect<void>
  /** True when the process is stopping and the job is not. */
  readonly leaving: () => boolean
  readonly status: (message: string) => void
}

/** Everything that would be sent. */
export interface Draft {
  readonly system: string
  readonly history: ReadonlyArray<Message>
  readonly message: UserMessage
  readonly tools: ReadonlyArray<ModelTool>
  /** The files that the model would see or could look up. */
  readonly files: ReadonlyArray<string>
  /** Some of them did not fit the prompt. */
  readonly overflows?: boolean | undefined
  /** Part of the `diff` did not fit. */
  readonly cutsChange?: boolean | undefined
  readonly notices: ReadonlyArray<string>
  /** Asked for after the answer, since it includes what the model looked up. */
  readonly account?: (() => Pick<Turn, "receipt" | "trail">) | undefined
  /** Only for the stored turn. */
  readonly longReceipt?: (() => Turn["longReceipt"]) | undefined
  /** Checks an answer against what the model saw. `messages` are those of this turn. */
  readonly verify?: ((text: string, messages: ReadonlyArray<Message>) => Verified) | undefined
}

export interface Verified {
  /** Absent when there is nothing to check against, and when an answer without files cites none. */
  readonly references?: ReadonlyArray<Reference> | undefined
  /** Absent when the answer is no review, or cannot be read as one. */
  readonly review?: Review | undefined
  readonly notices: ReadonlyArray<string>
}

export const promptOf = (draft: Draft): Prompt => ({
  system: draft.system,
  messages: [...draft.history, draft.message]
})

export interface Spend {
  readonly usage: Usage
  /** US dollars. Absent when the model has no price. */
  readonly cost?: number | undefined
  /** The provider did not report all of the usage. */
  readonly estimated?: boolean | undefined
}

export interface Answer extends Spend, Verified {
  readonly sessionId: string
  readonly model: string
  readonly text: string
  /** The parsed answer, when the call gave a `structured_output_schema`. */
  readonly data?: unknown
  readonly stopReason: StopReason
  /** Nothing was sent, and the figures are estimates. */
  readonly isDryRun?: boolean | undefined
  /** In a dry run, the US dollars that the request would reserve. */
  readonly maxCost?: number | undefined
  /** Absent when the conversation has no files. */
  readonly receipt?: Turn["receipt"]
  readonly citations: ReadonlyArray<Citation>
}
