import type { Connection } from "@signalbox/core/Connection"
import { endsOf } from "@signalbox/protocol/Envelope"
import * as Effect from "effect/Effect"
import type { WebSocket } from "ws"
import { Inbox } from "./Inbox.js"

/** One message in each frame of an open WebSocket. A frame over `limit` is dropped, and one over its `maxPayload` closes it. */
export const socketConnection = (socket: WebSocket, limit = Number.POSITIVE_INFINITY): Connection => {
  const inbox = new Inbox(socket)
  const emptied = Effect.unsafeMakeLatch(true)
  let unsent = 0
  const sent = () => {
    if (--unsent === 0) emptied.unsafeOpen()
  }
  socket.on("message", (data: Buffer) => {
    const text = data.toString()
    inbox.push([data.length > limit ? { limit, ends: endsOf(text) } : text])
  })
  socket.on("error", (error) => inbox.close(error.message))
  socket.once("close", (code) => {
    inbox.close(`The WebSocket closed with code ${code}`)
    emptied.unsafeOpen()
  })
  return {
    transport: "websocket",
    read: inbox.read,
    write: (text) => {
      if (socket.readyState !== socket.OPEN) return
      unsent++
      emptied.unsafeClose()
      socket.send(text, sent)
    },
    writeBytes: (parts) => {
      if (socket.readyState !== socket.OPEN) return
      unsent++
      emptied.unsafeClose()
      for (const part of parts) socket.send(part, { binary: false, fin: false })
      socket.send("", { fin: true }, sent)
    },
    backlog: () => (socket.readyState === socket.OPEN ? socket.bufferedAmount : 0),
    drained: emptied.await,
    end: () => socket.close(1000),
    destroy: () => socket.terminate()
  }
}
