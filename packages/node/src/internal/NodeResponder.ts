import type { ServerResponse } from "node:http"
import type { Sink } from "@signalbox/core/Connection"
import type { Responder, Response } from "@signalbox/core/HttpEndpoint"
import { sinkOf } from "./sinks.js"

/** Node never closes a response that waits behind another when their connection ends, so its call would never end. */
const closeWithConnection = (response: ServerResponse): void => {
  const { socket } = response.req
  const close = () => response.destroy().emit("close")
  socket.setMaxListeners(0).once("close", close)
  response.once("socket", () => socket.off("close", close))
}

/** So that a long run of requests does not hold up its first answers. */
const maxQueued = 32

/**
 * Sends the responses of one turn of the event loop together, at its end. Waking a client costs more than the write
 * does, and a client with several calls in flight is then woken once.
 */
export class ResponseQueue {
  private readonly queued: Array<{ readonly response: ServerResponse; readonly body: string }> = []

  add(response: ServerResponse, body: string): void {
    const count = this.queued.push({ response, body })
    if (count === 1) setImmediate(this.flush)
    else if (count === maxQueued) this.flush()
  }

  private readonly flush = (): void => {
    for (const { response, body } of this.queued.splice(0)) response.end(body)
  }
}

export class NodeResponder implements Responder {
  constructor(
    private readonly response: ServerResponse,
    private readonly queue: ResponseQueue
  ) {
    if (response.socket === null) closeWithConnection(response)
  }

  respond({ status, headers, body }: Response, bytes?: ReadonlyArray<Uint8Array>): void {
    const length = bytes?.reduce((sum, part) => sum + part.length, 0) ?? Buffer.byteLength(body)
    const fields: Array<string> = status === 204 ? [] : ["content-length", String(length)]
    for (const name in headers) fields.push(name, headers[name] as string)
    this.response.writeHead(status, fields)
    if (bytes === undefined) this.queue.add(this.response, body)
    else {
      for (const part of bytes) this.response.write(part)
      this.response.end()
    }
  }

  stream(headers: Response["headers"]): Sink {
    this.response.writeHead(200, headers).flushHeaders()
    return sinkOf(this.response)
  }

  onClose(listener: () => void): void {
    if (this.response.destroyed) listener()
    else this.response.on("close", listener)
  }
}
