import type { ServerResponse } from "node:http"
import type { Sink } from "@signalbox/core/Connection"
import type { Responder, Response } from "@signalbox/core/internal/http/types"
import { sinkOf } from "./sinks.js"

export class NodeResponder implements Responder {
  constructor(private readonly response: ServerResponse) {}

  respond({ status, headers, body }: Response): void {
    const length = status === 204 ? undefined : { "content-length": Buffer.byteLength(body) }
    this.response.writeHead(status, { ...headers, ...length }).end(body)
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
