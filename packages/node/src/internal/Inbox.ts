import { ConnectionClosed } from "@signalbox/core/Connection"
import type { Frame } from "@signalbox/protocol/Framing"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"

const maxUnderWay = 4

interface Source {
  pause(): unknown
  resume(): unknown
}

/** Turns a source that pushes messages into one that is read. The source is paused while nobody reads. */
export class Inbox {
  private frames: Array<Frame> = []
  private closed: ConnectionClosed | undefined
  private underWay = 0
  private wake: (() => void) | undefined

  constructor(private readonly source: Source) {}

  push(frames: ReadonlyArray<Frame>): void {
    if (frames.length === 0) return
    this.frames = this.frames.concat(frames)
    if (this.wake === undefined) this.source.pause()
    else this.wake()
  }

  /** Adds a message that later ones may overtake, unless too many are under way. Says whether it will. */
  pushLater(frame: Effect.Effect<Frame>): boolean {
    if (this.underWay === maxUnderWay) return false
    this.underWay++
    Effect.runCallback(frame, {
      onExit: (exit) => {
        this.underWay--
        if (Exit.isSuccess(exit)) this.push([exit.value])
        if (this.isOver) this.wake?.()
      }
    })
    return true
  }

  /** Reads fail once the messages that came before this are taken. */
  close(message: string): void {
    this.closed ??= new ConnectionClosed({ message })
    if (this.isOver) this.wake?.()
  }

  private get isOver(): boolean {
    return this.closed !== undefined && this.underWay === 0
  }

  readonly read: Effect.Effect<ReadonlyArray<Frame>, ConnectionClosed> = Effect.async((resume) => {
    const hand = () => {
      const frames = this.frames
      this.frames = []
      this.wake = undefined
      resume(frames.length === 0 && this.closed !== undefined ? Effect.fail(this.closed) : Effect.succeed(frames))
    }
    if (this.frames.length > 0 || this.isOver) return hand()
    this.wake = hand
    this.source.resume()
    return Effect.sync(() => {
      this.wake = undefined
    })
  })
}
