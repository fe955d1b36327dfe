import { type Background, stop } from "@signalbox/core/Background"
import type { ClientError } from "@signalbox/core/ClientError"
import type { Outgoing, Receiver } from "@signalbox/core/ClientTransport"
import type { Id } from "@signalbox/protocol/JsonRpc"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"

const deliveryMillis = 30_000

/** The HTTP requests that are carrying messages to a server. */
export class Posts {
  private readonly requests = new Map<Id, Fiber.RuntimeFiber<void>>()
  private readonly oneWay = new Set<Fiber.RuntimeFiber<void>>()

  constructor(
    private readonly background: Background,
    private readonly receiver: Receiver
  ) {}

  /** Returns when the notifications and responses sent so far have been taken, or given up on. */
  readonly taken: Effect.Effect<void> = Effect.suspend(() =>
    Effect.forEach([...this.oneWay], (fiber) => fiber.await, { discard: true })
  )

  start({ id }: Outgoing, post: Effect.Effect<void, ClientError>): void {
    if (id === undefined) {
      const fiber = this.background.fork(Effect.ignoreLogged(Effect.timeout(post, deliveryMillis)))
      this.oneWay.add(fiber)
      fiber.addObserver(() => this.oneWay.delete(fiber))
    } else {
      const fiber = this.background.fork(
        Effect.catchAll(post, (error) => Effect.sync(() => this.receiver.failed(id, error)))
      )
      this.requests.set(id, fiber)
      fiber.addObserver(() => this.requests.delete(id))
    }
  }

  abort(id: Id): void {
    stop(this.requests.get(id))
  }
}
