import * as Data from "effect/Data"

/** The files of a call cannot be sent as asked. The message names the path and the fix, and is shown to the caller. */
export class ContextError extends Data.TaggedError("ContextError")<{ readonly message: string }> {}
