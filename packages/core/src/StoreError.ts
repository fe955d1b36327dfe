import * as Schema from "effect/Schema"

/** A service could not read or write what it keeps. The message names the cause and the fix, and holds no secret. */
export class StoreError extends Schema.TaggedError<StoreError>()("StoreError", {
  message: Schema.String,
  reason: Schema.optional(
    Schema.Literal(
      "Full",
      "ReadOnly",
      "Corrupt",
      "NewerVersion",
      "NativeBuild",
      "Unreachable",
      "Denied",
      "Busy",
      "Failed"
    )
  )
}) {}
