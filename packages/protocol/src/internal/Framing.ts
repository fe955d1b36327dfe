/** Stands in for a message that was longer than the limit, and was thrown away as it came. */
export interface Oversized {
  readonly limit: number
}

/** The text of one message. */
export type Frame = string | Oversized

const newline = 0x0a

/**
 * Cuts a byte stream into lines, wherever its chunks happen to end. Blank lines are skipped, and no more than
 * `limit` bytes are ever held.
 */
export class LineSplitter {
  private readonly decoder = new TextDecoder()
  private held: Array<Uint8Array> = []
  private size = 0

  constructor(private readonly limit: number) {}

  push(chunk: Uint8Array): Array<Frame> {
    const frames: Array<Frame> = []
    let start = 0
    for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
      this.hold(chunk.subarray(start, end), frames)
      this.finishLine(frames)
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
    if (this.size > this.limit) return
    this.size += bytes.length
    if (this.size <= this.limit) this.held.push(bytes)
    else {
      this.held = []
      frames.push({ limit: this.limit })
    }
  }

  private finishLine(frames: Array<Frame>): void {
    const line = this.decoder.decode(this.heldBytes()).trim()
    if (line !== "") frames.push(line)
    this.held = []
    this.size = 0
  }

  private heldBytes(): Uint8Array | undefined {
    if (this.held.length <= 1) return this.held[0]
    const whole = new Uint8Array(this.size)
    let offset = 0
    for (const part of this.held) {
      whole.set(part, offset)
      offset += part.length
    }
    return whole
  }
}
