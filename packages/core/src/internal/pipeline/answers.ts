import { toObject } from "@signalbox/protocol/internal/errorObject"
import { Code, type ErrorObject, type McpError } from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Option from "effect/Option"
import type { Direction } from "../../Interceptor.js"
import type { Answer, Outcome } from "../../TapeRecorder.js"

/** A defect's own words may hold anything, so they go to the log, and the caller gets these. */
export const crash: ErrorObject = {
  code: Code.InternalError,
  message: "Internal error. The server's log has the details."
}

export const answerTo = (cause: Cause.Cause<McpError>): Answer => ({
  error: Option.match(Cause.failureOption(cause), { onSome: toObject, onNone: () => crash })
})

export const outcomeOf = (answer: Answer | undefined): Outcome => {
  if (answer === undefined) return "cancelled"
  return answer.error !== undefined || answer.result?.isError === true ? "error" : "ok"
}

/** The way that the answer goes. */
export const opposite = (direction: Direction): Direction =>
  direction === "client-to-server" ? "server-to-client" : "client-to-server"
