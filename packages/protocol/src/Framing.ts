import { largeSize } from "@signalbox/shared/LargeJson"
import { endLength, endsOf, envelopeOf, mayEndInId } from "./Envelope.js"

/** Stands in for a message that was longer than the limit, and was thrown away as it came. */
export interface Oversized {
  readonly limit: number
  /** @internal Its start and, unless that holds its id, its end. They tell which call it concerns. */
  readonly ends?: string | undefined
}

/** The text of one message. */
export type Frame = string | Oversized

const newline = 0x0a

/**
 * Cuts a byte stream into lines, wherever its chunks happen to end. Blank lines are skipped, and no more than
 * `limit` bytes are ever held. A longer line is reported as soon as its id is known, which may be at its end.
 */
export class LineSplitter {
  private readonly decoder = new TextDecoder()
  private held: Array<Uint8Array> = []
  private size = 0
  /** The ends so far of a line that is over the limit, and has not been reported. */
  private ends: string | undefined

  /** `takeAnswer` is offered the bytes of each large answer, and says whether it took them in place of a frame. */
  constructor(
    private readonly limit: number,
    private readonly takeAnswer?: (bytes: ReadonlyArray<Uint8Array>) => boolean
  ) {}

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
    if (this.size + bytes.length <= this.limit) this.held.push(bytes)
    else if (this.size <= this.limit) this.overflow(bytes, frames)
    else if (this.ends !== undefined) this.ends = endsOf(this.ends + this.textAtEnds(bytes))
    this.size += bytes.length
  }

  private overflow(bytes: Uint8Array, frames: Array<Frame>): void {
    const ends = this.endsOfAll([...this.held, bytes])
    const start = ends.slice(0, endLength)
    this.held = []
    if (mayEndInId(start)) this.ends = ends
    else frames.push({ limit: this.limit, ends: start })
  }

  private endsOfAll(parts: ReadonlyArray<Uint8Array>): string {
    return parts.reduce((text, part) => endsOf(text + this.textAtEnds(part)), "")
  }

  private textAtEnds(bytes: Uint8Array): string {
    // A character takes up to four bytes.
    const length = 4 * endLength
    if (bytes.length <= 2 * length) return this.decoder.decode(bytes)
    return this.decoder.decode(bytes.subarray(0, length)) + this.decoder.decode(bytes.subarray(-length))
  }

  private finishLine(frames: Array<Frame>): void {
    const isTaken = this.size > largeSize && this.holdsAnswer() && this.takeAnswer?.(this.held)
    const line = isTaken ? "" : this.decoder.decode(this.heldBytes()).trim()
    if (line !== "") frames.push(line)
    if (this.ends !== undefined) frames.push({ limit: this.limit, ends: this.ends })
    this.held = []
    this.size = 0
    this.ends = undefined
  }

  private holdsAnswer(): boolean {
    const envelope = envelopeOf(this.endsOfAll(this.held))
    return envelope?.id !== undefined && !envelope.hasMethod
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
