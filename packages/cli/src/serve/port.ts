import { UsageError } from "@signalbox/runtime/Failure"
import * as Effect from "effect/Effect"

export const parsePort = (text: string | undefined): Effect.Effect<number | undefined, UsageError> => {
  if (text === undefined) return Effect.succeed(undefined)
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Effect.succeed(Number(text))
  return new UsageError({ message: `--port takes a number from 0 to 65535, not '${text}'.` })
}
