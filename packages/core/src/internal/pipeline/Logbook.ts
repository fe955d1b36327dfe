import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import type * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type * as InterceptorChain from "../../InterceptorChain.js"
import type * as TapeRecorder from "../../TapeRecorder.js"
import { shortId } from "../shortId.js"
import { Passage, type Start } from "./Passage.js"

export type Placing = Pick<Start, "thread" | "direction" | "origin" | "parent" | "router">

/** Gives each message its number and its chain as it enters, and records it as it leaves. */
export class Logbook {
  private readonly idPrefix = shortId()
  private frames = 0

  constructor(
    private readonly chain: InterceptorChain.Service,
    private readonly recorder: TapeRecorder.Service | undefined,
    private readonly isObserved: boolean,
    private readonly clock: Clock.Clock
  ) {}

  get isRecording(): boolean {
    return this.recorder !== undefined
  }

  nextFrame(): number {
    return ++this.frames
  }

  begin(message: Mcp.Request, { thread, direction, origin, parent, router }: Placing, server?: string): Passage {
    const frame = this.nextFrame()
    const id = `${this.idPrefix}-${frame}`
    const at = this.clock.unsafeCurrentTimeMillis()
    const nanos = this.isRecording || this.isObserved ? this.clock.unsafeCurrentTimeNanos() : 0n
    const start = { frame, at, nanos, chain: this.chain.current(), thread, direction, origin, parent, router }
    return new Passage(id, start, message, server)
  }

  /** A message that a call sends towards its caller, and that runs nothing. */
  beginPart(parent: Passage, message: Mcp.Request): Passage {
    const { thread, origin } = parent.start
    const placing: Placing = { thread, origin, parent, direction: "server-to-client", router: undefined }
    return this.begin(message, placing, parent.route?.server)
  }

  /** However `work` ends, the recorder and the observer then learn all that happened to the message. */
  recorded<A, E extends McpError>(
    passage: Passage,
    kind: TapeRecorder.Entry["kind"],
    work: Effect.Effect<A, E>
  ): Effect.Effect<A, E> {
    if (!this.isRecording && passage.observation === undefined) return work
    return Effect.onExit(work, (exit) => {
      if (exit._tag === "Failure") passage.endWith(exit.cause)
      const entry = this.entry(passage, kind)
      if (passage.isSuspended) return Effect.sync(() => passage.observation?.endRound(entry))
      passage.observation?.end(entry, passage.route)
      return this.record(entry)
    })
  }

  entry(passage: Passage, kind: TapeRecorder.Entry["kind"]): TapeRecorder.Entry {
    return passage.entry(kind, this.clock.unsafeCurrentTimeNanos())
  }

  record(entry: TapeRecorder.Entry): Effect.Effect<void> {
    return this.recorder?.record(entry) ?? Effect.void
  }
}
