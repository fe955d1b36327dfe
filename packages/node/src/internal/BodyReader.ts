import type { IncomingMessage } from "node:http"

const bodiesAtOnce = 8

/** A body's text, or why it was not read. */
export type Body = string | { readonly refused: "too large" | "too many" }

/** Reads request bodies, within a limit for each and for all that are half read. */
export class BodyReader {
  private held = 0

  constructor(private readonly limit: number) {}

  /** `done` is not called for a request that breaks off. */
  read(request: IncomingMessage, done: (body: Body) => void): void {
    let chunks: Array<Buffer> | undefined = []
    let size = 0
    const letGo = () => {
      if (chunks !== undefined) this.held -= size
      chunks = undefined
    }
    request.on("data", (chunk: Buffer) => {
      if (chunks === undefined) return
      chunks.push(chunk)
      size += chunk.length
      this.held += chunk.length
      if (size <= this.limit && (chunks.length === 1 || this.held <= bodiesAtOnce * this.limit)) return
      // The rest is read and dropped, so that the client gets to see the refusal.
      letGo()
      done({ refused: size > this.limit ? "too large" : "too many" })
    })
    request.on("end", () => {
      const whole = chunks?.length === 1 ? chunks[0] : chunks && Buffer.concat(chunks)
      letGo()
      if (whole !== undefined) done(whole.toString())
    })
    request.on("error", letGo)
  }
}
