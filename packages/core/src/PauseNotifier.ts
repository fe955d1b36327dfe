/** How people hear of a pause, and where they decide it. Only the program around the Server knows either. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Request } from "./PauseController.js"

export interface Opened extends Request {
  readonly id: string
  readonly expiresAt: number
}

export interface Service {
  /** Called once for each new pause. It must return at once. */
  opened(pause: Opened): Effect.Effect<void>
  /** Words that follow "decide", such as "at URL", or none. Without an id, they lead to the list of pauses. */
  where(id?: string): Effect.Effect<string>
}

export class PauseNotifier extends Context.Reference<PauseNotifier>()("signalbox/PauseNotifier", {
  defaultValue: (): Service => ({ opened: () => Effect.void, where: () => Effect.succeed("") })
}) {}
