import * as Schema from "effect/Schema"

/** The store could not do what was asked. `message` names the cause and the fix, and never holds a password. */
export class StoreError extends Schema.TaggedError<StoreError>()("StoreError", {
  reason: Schema.Literal(
    "Full",
    "ReadOnly",
    "Corrupt",
    "NewerVersion",
    "NativeBuild",
    "Unreachable",
    "Denied",
    "Busy",
    "Failed"
  ),
  message: Schema.String
}) {}
