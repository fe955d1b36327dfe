/** Serves a tape in place of the servers that it was recorded from. Nothing that it is asked goes any further. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Stream from "effect/Stream"
import * as Handler from "./Handler.js"
import { ignoring } from "./internal/tape/difference.js"
import { load } from "./internal/tape/load.js"
import { Player } from "./internal/tape/Player.js"
import type * as Tape from "./Tape.js"

export interface Options {
  /** Fields that need not match, each the end of a path such as `requestId` or `filter.since`. `*` is any one key. */
  readonly ignore?: ReadonlyArray<string> | undefined
  /** Makes it a miss to send a call more often than the tape has it. By default its last answer is given again. */
  readonly strict?: boolean | undefined
  /** The folder that the client works in. Paths under it match paths under the folder of the recording. */
  readonly root?: string | undefined
  /** Is told of each miss, before the client is. */
  readonly onMiss?: ((message: string) => Effect.Effect<void>) | undefined
}

export interface Service extends Handler.Service {
  /** What was said of each call that the tape could not answer, up to the first 1,000. */
  readonly misses: Effect.Effect<ReadonlyArray<string>>
}

export class Replay extends Context.Tag("signalbox/Replay")<Replay, Service>() {}

/**
 * A Handler that answers from a tape, to merge with others.
 *
 * @example
 * import { Effect } from "effect"
 * import { Handler, Replay } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const handler = Effect.map(
 *   Effect.all([Replay.make(TapeFile.read("weather.jsonl")), Replay.make(TapeFile.read("mail.jsonl"))]),
 *   Handler.merge
 * )
 */
export const make = <E, R>(tape: Stream.Stream<Tape.Line, E, R>, options: Options = {}): Effect.Effect<Service, E, R> =>
  Effect.gen(function* () {
    const player = new Player(yield* load(tape, ignoring(options.ignore ?? [])), options)
    return {
      ...Handler.make({
        describe: () => Effect.succeed(player.lists.description),
        route: (request) => Effect.sync(() => player.route(request))
      }),
      misses: Effect.sync(() => [...player.misses])
    }
  })

/**
 * The Handler for a Server, from `TapeFile.read` or `Tape.decode`. `Replay` tells afterwards what was missed.
 *
 * @example
 * import { Layer } from "effect"
 * import { Replay, Services } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 * import { InMemory } from "signalbox/testing"
 *
 * const replay = Replay.layer(TapeFile.read("weather.jsonl"), { ignore: ["requestId"] })
 * const client = Layer.provide(InMemory.layer(), [replay, Services.layerMemory])
 */
export const layer = <E, R>(
  tape: Stream.Stream<Tape.Line, E, R>,
  options?: Options
): Layer.Layer<Handler.Handler | Replay, E, R> =>
  Layer.effectContext(
    Effect.map(make(tape, options), (replay) => Context.add(Context.make(Replay, replay), Handler.Handler, replay))
  )
