import { ConnectionClosed } from "@signalbox/core/Connection"
import type { Frame } from "@signalbox/protocol/Framing"
import * as Effect from "effect/Effect"

interface Source {
  pause(): unknown
  resume(): unknown
}

/** Turns a source that pushes messages into one that is read. The source is paused while nobody reads. */
export class Inbox {
  private frames: Array<Frame> = []
  private closed: ConnectionClosed | undefined
  private wake: (() => void) | undefined

  constructor(private readonly source: Source) {}

  push(frames: ReadonlyArray<Frame>): void {
    if (frames.length === 0) return
    this.frames = this.frames.concat(frames)
    if (this.wake === undefined) this.source.pause()
    else this.wake()
  }

  /** Reads fail once the messages that came before this are taken. */
  close(message: string): void {
    this.closed ??= new ConnectionClosed({ message })
    this.wake?.()
  }

  readonly read: Effect.Effect<ReadonlyArray<Frame>, ConnectionClosed> = Effect.async((resume) => {
    const hand = () => {
      const frames = this.frames
      this.frames = []
      this.wake = undefined
      resume(frames.length === 0 && this.closed !== undefined ? Effect.fail(this.closed) : Effect.succeed(frames))
    }
    if (this.frames.length > 0 || this.closed !== undefined) return hand()
    this.wake = hand
    this.source.resume()
    return Effect.sync(() => {
      this.wake = undefined
    })
  })
}
