/** Failures of a consultation that no adapter raises or handles. Each `message` is shown to the caller. */
import * as Data from "effect/Data"

type Worded = { readonly message: string }

/** An argument is missing, misspelt, of the wrong type, or not supported by the model. Nothing was sent. */
export class InvalidParameter extends Data.TaggedError("InvalidParameter")<Worded> {}

/** `left` is the US dollars that could still be reserved. */
export class OverBudget extends Data.TaggedError("OverBudget")<Worded & { readonly left: number }> {}

/** The call's own `max_input_tokens` or `max_cost` is too low. `needs` has values that would do, where they are known. */
export class OverLimit extends Data.TaggedError("OverLimit")<
  Worded & {
    readonly needs: { readonly max_input_tokens?: number | undefined; readonly max_cost?: number | undefined }
  }
> {}

export class ModelTimeout extends Data.TaggedError("ModelTimeout")<Worded> {}

/** The provider replied, but with a refusal, with nothing, or against the requested schema. */
export class UnusableAnswer extends Data.TaggedError("UnusableAnswer")<Worded> {}

/** The server began to stop between two requests of one turn. */
export class ServerStopping extends Data.TaggedError("ServerStopping")<Worded> {}

/** The files of a call cannot be sent as asked. The message names the path and the fix, and is shown to the caller. */
export class ContextError extends Data.TaggedError("ContextError")<Worded> {}
