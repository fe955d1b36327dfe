import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import { canonical } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import { type Background, stop } from "../../Background.js"
import { logCrash } from "../../CrashLog.js"
import type { Pending } from "./Pending.js"
import type { Ask } from "./types.js"

const maxOpen = 256

interface Open {
  readonly id: JsonRpc.PeerId
  readonly parent: Pending | undefined
  fiber?: Fiber.RuntimeFiber<void>
}

/** The requests that a server has sent us and that are being answered. */
export class Questions {
  /** By the canonical text of the id. */
  private readonly open = new Map<string, Open>()

  constructor(
    private readonly background: Background,
    private readonly reply: (text: string) => void,
    private readonly onSettled: (parent: Pending | undefined) => void
  ) {}

  /** Whether a person may be keeping this call waiting. A question that names no call may belong to any. */
  delays(call: Pending): boolean {
    for (const { parent } of this.open.values()) if (parent === undefined || parent === call) return true
    return false
  }

  answer({ id, method, params }: JsonRpc.Request, ask: Ask, parent: Pending | undefined): void {
    if (this.open.has(canonical(id))) return
    if (method === "ping") this.reply(JsonRpc.encodeResult(id, {}))
    else if (this.open.size < maxOpen) this.begin(id, () => ask({ method, params }), parent)
    else this.reply(JsonRpc.encodeError(id, McpError.unavailable(`${maxOpen} requests are waiting for an answer`)))
  }

  withdraw(id: unknown): void {
    stop(this.open.get(canonical(id))?.fiber)
  }

  /** Gives up on the questions of a call that has ended, or on all of them. */
  abandon(call?: Pending): void {
    for (const { id, parent, fiber } of this.open.values()) {
      if (call !== undefined && parent !== call) continue
      stop(fiber)
      this.reply(JsonRpc.encodeError(id, McpError.internal("The call that asked this has ended")))
    }
  }

  private begin(id: JsonRpc.PeerId, ask: () => ReturnType<Ask>, parent: Pending | undefined): void {
    const open: Open = { id, parent }
    this.open.set(canonical(id), open)
    open.fiber = Effect.suspend(ask).pipe(
      Effect.catchAllDefect((defect) =>
        Effect.zipRight(logCrash("A Client's handler crashed", defect), McpError.internal("Internal error"))
      ),
      Effect.match({
        onSuccess: (result) => this.reply(JsonRpc.encodeResult(id, result)),
        onFailure: (error) => this.reply(JsonRpc.encodeError(id, error))
      }),
      this.background.fork
    )
    open.fiber.addObserver(() => {
      this.open.delete(canonical(id))
      this.onSettled(parent)
    })
  }
}
