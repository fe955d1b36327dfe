import type { ServerResponse } from "node:http"
import type { Sink } from "@signalbox/core/Connection"
import type { Responder, Response } from "@signalbox/core/internal/http/types"
import { sinkOf } from "./sinks.js"

export class NodeResponder implements Responder {
  constructor(private readonly response: ServerResponse) {}

  respond({ status, headers, body }: Response): void {
    const fields: Array<string> = status === 204 ? [] : ["content-length", String(Buffer.byteLength(body))]
    for (const name in headers) fields.push(name, headers[name] as string)
    this.response.writeHead(status, fields).end(body)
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
