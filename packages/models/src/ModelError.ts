/** Why a consultation failed. Each `message` is shown to the caller, so it names the cause and holds no secret. */
import * as Schema from "effect/Schema"

/** The provider refused or failed the request, and any retries are used up. */
export class ProviderError extends Schema.TaggedError<ProviderError>()("ProviderError", {
  provider: Schema.String,
  reason: Schema.Literal(
    "Unauthorized",
    "OutOfQuota",
    "RateLimited",
    "InvalidRequest",
    "Unavailable",
    "Network",
    "BadResponse"
  ),
  message: Schema.String,
  status: Schema.optional(Schema.Number),
  /** True when the reply broke off after it had begun, so that the request was probably billed. */
  accepted: Schema.optional(Schema.Boolean)
}) {}

/** The provider said that the prompt does not fit. The consultation may pack tighter and try once more. */
export class PromptTooLong extends Schema.TaggedError<PromptTooLong>()("PromptTooLong", {
  provider: Schema.String,
  message: Schema.String,
  /** The window, when the provider named it. */
  limit: Schema.optional(Schema.Number)
}) {}

/** The model kept calling tools past the dispatcher's cap. */
export class TooManyRounds extends Schema.TaggedError<TooManyRounds>()("TooManyRounds", { limit: Schema.Number }) {
  override get message(): string {
    return `The model was still calling tools after ${this.limit} replies. Narrow the question, or raise models.maxToolRounds.`
  }
}

/** What `generate` may fail with. */
export type AdapterError = ProviderError | PromptTooLong | TooManyRounds

export class UnknownModel extends Schema.TaggedError<UnknownModel>()("UnknownModel", { message: Schema.String }) {}

/** The model is known, but its provider has no key. */
export class NotConfigured extends Schema.TaggedError<NotConfigured>()("NotConfigured", { message: Schema.String }) {}

/** An adapter, or a model in the config, is declared wrongly. Raised when it is registered. */
export class InvalidBlueprint extends Schema.TaggedError<InvalidBlueprint>()("InvalidBlueprint", {
  message: Schema.String
}) {}
