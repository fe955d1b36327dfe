import { endLength, endsOf, mayEndInId } from "./Envelope.js"

/** Stands in for a message that was longer than the limit, and was thrown away as it came. */
export interface Oversized {
  readonly limit: number
  /** @internal Its start and, unless that holds its id, its end. They tell which call it concerns. */
  readonly ends?: string | undefined
}

/** The text of one message. */
export type Frame = string | Oversized

const newline = 0x0a

const addLine = (text: string, frames: Array<Frame>): void => {
  const line = text.trim()
  if (line !== "") frames.push(line)
}

/**
 * Cuts a byte stream into lines, wherever its chunks happen to end. Blank lines are skipped, and no more than
 * `limit` bytes are ever held. A longer line is reported as soon as its id is known, which may be at its end.
 */
export class LineSplitter {
  private readonly decoder = new TextDecoder()
  /** For a line of several chunks. Decoding a long one all at once would hold up everything else. */
  private readonly streaming = new TextDecoder()
  private held = ""
  private size = 0
  /** The ends so far of a line that is over the limit, and has not been reported. */
  private ends: string | undefined

  constructor(private readonly limit: number) {}

  push(chunk: Uint8Array): Array<Frame> {
    const frames: Array<Frame> = []
    let start = 0
    for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
      const bytes = chunk.subarray(start, end)
      if (this.size === 0 && bytes.length <= this.limit) addLine(this.decoder.decode(bytes), frames)
      else {
        this.hold(bytes, frames)
        this.finishLine(frames)
      }
      start = end + 1
    }
    if (start < chunk.length) this.hold(chunk.subarray(start), frames)
    return frames
  }

  /** The last line, if the stream ended without a newline. */
  end(): Array<Frame> {
    const frames: Array<Frame> = []
    this.finishLine(frames)
    return frames
  }

  private hold(bytes: Uint8Array, frames: Array<Frame>): void {
    if (this.size + bytes.length <= this.limit) this.held += this.streaming.decode(bytes, { stream: true })
    else if (this.size <= this.limit) this.overflow(bytes, frames)
    else if (this.ends !== undefined) this.ends = endsOf(this.ends + this.textAtEnds(bytes))
    this.size += bytes.length
  }

  private overflow(bytes: Uint8Array, frames: Array<Frame>): void {
    const ends = endsOf(this.takeHeld() + this.textAtEnds(bytes))
    const start = ends.slice(0, endLength)
    if (mayEndInId(start)) this.ends = ends
    else frames.push({ limit: this.limit, ends: start })
  }

  private textAtEnds(bytes: Uint8Array): string {
    // A character takes up to four bytes.
    const length = 4 * endLength
    if (bytes.length <= 2 * length) return this.decoder.decode(bytes)
    return this.decoder.decode(bytes.subarray(0, length)) + this.decoder.decode(bytes.subarray(-length))
  }

  private finishLine(frames: Array<Frame>): void {
    addLine(this.takeHeld(), frames)
    if (this.ends !== undefined) frames.push({ limit: this.limit, ends: this.ends })
    this.size = 0
    this.ends = undefined
  }

  private takeHeld(): string {
    const text = this.held + this.streaming.decode()
    this.held = ""
    return text
  }
}
