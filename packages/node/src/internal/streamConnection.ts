import type { Readable, Writable } from "node:stream"
import type { Connection } from "@signalbox/core/Connection"
import { LineSplitter } from "@signalbox/protocol/Framing"
import { decodeInSteps, inTurns } from "@signalbox/shared/LargeJson"
import * as Effect from "effect/Effect"
import { Inbox } from "./Inbox.js"
import { type Defer, sinkOf } from "./sinks.js"

/** Newline-delimited messages over a pair of streams: our own stdio, or a child's. */
export const streamConnection = (
  input: Readable,
  output: Writable,
  maxMessageBytes: number,
  defer?: Defer
): Connection => {
  const inbox = new Inbox(input)
  // Nothing follows a call's answer, so the messages behind a large one need not wait while it is decoded.
  const lines = new LineSplitter(maxMessageBytes, (bytes) =>
    inbox.pushLater(Effect.map(Effect.orDie(inTurns(decodeInSteps(bytes))), (text) => text.trim()))
  )
  const sink = sinkOf(output, "\n", defer)
  input.on("data", (chunk: Uint8Array) => inbox.push(lines.push(chunk)))
  input.on("error", (error) => inbox.close(error.message))
  for (const event of ["end", "close"]) {
    input.once(event, () => {
      inbox.push(lines.end())
      inbox.close("The other side closed the stream")
    })
  }
  return {
    ...sink,
    transport: "stdio",
    read: inbox.read,
    destroy: () => {
      sink.destroy()
      input.destroy()
    }
  }
}
