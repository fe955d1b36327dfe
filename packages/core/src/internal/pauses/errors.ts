import * as Schema from "effect/Schema"

/** A decision came too late, or for no pause at all. Nothing ran because of it. */
export class NotWaiting extends Schema.TaggedError<NotWaiting>()("NotWaiting", {
  reason: Schema.Literal("Unknown", "Decided", "Cancelled", "Expired", "Lost"),
  message: Schema.String
}) {}

/** A decision that does not fit its pause, which goes on waiting. */
export class InvalidDecision extends Schema.TaggedError<InvalidDecision>()("InvalidDecision", {
  message: Schema.String
}) {}

/** A limit on pauses is reached. */
export class CannotPause extends Schema.TaggedError<CannotPause>()("CannotPause", { message: Schema.String }) {}
