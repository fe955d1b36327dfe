import { userInfo } from "node:os"
import * as Effect from "effect/Effect"

/** Who decides at this machine. A user id need not have a name, as in many containers. */
export const approver: Effect.Effect<string> = Effect.orElseSucceed(
  Effect.try(() => userInfo().username),
  () => `uid ${process.getuid?.()}`
)
