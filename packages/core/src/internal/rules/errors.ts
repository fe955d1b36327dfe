import * as Data from "effect/Data"

/** A condition that does not compile. The message ends with the place, which `offset` gives from 0. */
export class InvalidCondition extends Data.TaggedError("InvalidCondition")<{
  readonly message: string
  readonly offset: number
}> {}

/** A condition that has no answer for one message. It quotes the condition, and nothing of the message. */
export class ConditionFailed extends Data.TaggedError("ConditionFailed")<{ readonly message: string }> {}

/** A rule that cannot be used: its place in the list, the field at fault, and why. */
export class InvalidRule extends Data.TaggedError("InvalidRule")<{
  readonly index: number
  readonly field: string
  readonly message: string
}> {}
