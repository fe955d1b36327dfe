/** What a GET with a session does: open the standalone stream, or resume any stream. */
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as FiberId from "effect/FiberId"
import * as Stream from "effect/Stream"
import type { EventsLost } from "../../EventTracker.js"
import type { LiveSession } from "../server/LiveSession.js"
import type { Sessions } from "../server/Sessions.js"
import { eventId, type Position, standaloneStream } from "./eventIds.js"
import { emptyResponse } from "./messages.js"
import { type Reply, sseMessage } from "./Reply.js"
import { ResumableStream, type Setting, takeOver } from "./ResumableStream.js"

/** A second standalone stream replaces the first, in whichever process that is. */
export const openStandalone = (
  setting: Setting,
  sessions: Sessions,
  session: LiveSession,
  reply: Reply
): Effect.Effect<void> =>
  Effect.suspend(() => {
    if (reply.isOver) return Effect.void
    const stream = new ResumableStream(setting, session, reply, standaloneStream)
    if (reply.sink === undefined) reply.open()
    else reply.onOpen?.()
    return Effect.andThen(session.connect(stream), sessions.tell(session, { _tag: "LineTaken" }))
  })

const explanations: Record<EventsLost["reason"], string> = {
  Unknown: "its events are no longer kept",
  Trimmed: "more was missed than is kept",
  Abandoned: "the server that ran it stopped"
}

/** Tells the client what it would otherwise wait for in vain. */
const reportLoss = (position: Position, reply: Reply, { reason }: EventsLost): Effect.Effect<void> => {
  const message = `The stream cannot be resumed, because ${explanations[reason]}.`
  if (position.requestId !== undefined) {
    return reply.send(JsonRpc.encodeError(position.requestId, McpError.internal(`${message} The call may have run.`)))
  }
  if (reason !== "Trimmed") return Effect.void
  return reply.send(JsonRpc.encodeNotification("notifications/message", { level: "warning", data: message }))
}

export const resume = (
  setting: Setting,
  sessions: Sessions,
  session: LiveSession,
  position: Position,
  reply: Reply
): void => {
  const { stream, seq, isStandalone } = position
  const startAfresh = openStandalone(setting, sessions, session, reply)
  // 204 is how a client of an event stream is told not to come back.
  const end = Effect.sync(() => (reply.sink === undefined ? reply.respond(emptyResponse(204)) : reply.end()))
  // A standalone stream that a newer one replaced is over. One that ended with its process goes on here.
  const afterwards = Effect.suspend(() => (isStandalone && session.line === undefined ? startAfresh : end))
  takeOver(setting, session, stream, reply)
  if (isStandalone) reply.open()
  const follower = setting.host.fork(
    setting.events.follow({ session: session.id, stream, seq }).pipe(
      Stream.runForEach((event) =>
        event.data === "" ? Effect.void : reply.write(sseMessage(event.data, eventId(stream, event.seq)))
      ),
      Effect.andThen(afterwards),
      Effect.catchTag("EventsLost", (lost) =>
        Effect.andThen(reportLoss(position, reply, lost), isStandalone ? startAfresh : end)
      ),
      Effect.onError(() => Effect.sync(() => reply.end()))
    )
  )
  const before = reply.onClose
  reply.onClose = () => {
    before?.()
    follower.unsafeInterruptAsFork(FiberId.none)
  }
}
