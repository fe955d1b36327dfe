/** The core services in memory, each showing a test what it was asked and answering as the test says. */
import * as EventTracker from "@signalbox/core/EventTracker"
import type * as Interceptor from "@signalbox/core/Interceptor"
import * as InterceptorChain from "@signalbox/core/InterceptorChain"
import * as PauseController from "@signalbox/core/PauseController"
import * as Services from "@signalbox/core/Services"
import * as SessionManager from "@signalbox/core/SessionManager"
import * as TapeRecorder from "@signalbox/core/TapeRecorder"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

export interface Mock<Id, Seen> {
  readonly layer: Layer.Layer<Id>
  /** What it has been given so far, oldest first. */
  readonly seen: ReadonlyArray<Seen>
}

const mock = <Id, Service, Seen>(
  tag: Context.Tag<Id, Service>,
  base: Layer.Layer<Id>,
  change: (service: Service, note: (seen: Seen) => Effect.Effect<void>) => Service
): Mock<Id, Seen> => {
  const seen: Array<Seen> = []
  const note = (item: Seen) => Effect.sync(() => void seen.push(item))
  return {
    seen,
    layer: Layer.map(Layer.fresh(base), (built) => Context.make(tag, change(Context.get(built, tag), note)))
  }
}

/**
 * Sees each session that is created. `replaced` takes the place of some methods, to make them fail for instance.
 *
 * @example
 * import { Effect } from "effect"
 * import { Mock } from "signalbox/testing"
 *
 * const sessions = Mock.sessionManager({ get: () => Effect.succeed(undefined) })
 * const forgetful = Mock.services(sessions)
 */
export const sessionManager = (
  replaced: Partial<SessionManager.Service> = {}
): Mock<SessionManager.SessionManager, SessionManager.Session> =>
  mock(SessionManager.SessionManager, SessionManager.layerMemory, (memory, note) => ({
    ...memory,
    ...replaced,
    create: (session) => Effect.zipRight(note(session), (replaced.create ?? memory.create)(session))
  }))

/**
 * Sees each event that is appended. `replaced` takes the place of some methods.
 *
 * @example
 * import { Mock } from "signalbox/testing"
 *
 * const events = Mock.eventTracker()
 * const services = Mock.services(events)
 * const sent = () => events.seen.map(({ data }) => data)
 */
export const eventTracker = (
  replaced: Partial<EventTracker.Service> = {}
): Mock<EventTracker.EventTracker, EventTracker.Event> =>
  mock(EventTracker.EventTracker, EventTracker.layerMemory, (memory, note) => ({
    ...memory,
    ...replaced,
    append: (event) => Effect.zipRight(note(event), (replaced.append ?? memory.append)(event))
  }))

/**
 * Sees each message before `interceptors` do.
 *
 * @example
 * import { Interceptor } from "signalbox/core"
 * import { Mock } from "signalbox/testing"
 *
 * const chain = Mock.interceptorChain([{ name: "closed", intercept: () => Interceptor.Block("Closed") }])
 * const services = Mock.services(chain)
 * const methods = () => chain.seen.map(({ message }) => message.method)
 */
export const interceptorChain = (
  interceptors: ReadonlyArray<Interceptor.Interceptor> = []
): Mock<InterceptorChain.InterceptorChain, Interceptor.Context> => {
  const seen: Array<Interceptor.Context> = []
  const watcher = {
    name: "mock",
    order: Number.MIN_SAFE_INTEGER,
    intercept: (context: Interceptor.Context) => void seen.push(context)
  }
  const chain = Layer.provideMerge(InterceptorChain.layer([watcher, ...interceptors]), InterceptorChain.layerMemory)
  // Built apart, or it would share its chain with every other user of the memory Layer.
  return { seen, layer: Layer.scopedContext(Layer.build(chain)) }
}

/**
 * Sees each pause and decides it at once, as a person would: by default with a yes. `undefined` leaves it waiting.
 *
 * @example
 * import { Mock } from "signalbox/testing"
 *
 * const person = Mock.pauseController(({ args }) => (args.force ? { _tag: "Reject" } : { _tag: "Resume" }))
 * const services = Mock.services(person)
 */
export const pauseController = (
  decide: (pause: PauseController.Pause) => PauseController.Decision | undefined = () => ({ _tag: "Resume" })
): Mock<PauseController.PauseController, PauseController.Pause> =>
  mock(PauseController.PauseController, PauseController.layerMemory, (memory, note) => ({
    ...memory,
    hold: Effect.fnUntraced(function* (request) {
      const held = yield* memory.hold(request)
      const pause = yield* memory.get(held.id)
      if (pause?.status !== "waiting") return held
      yield* note(pause)
      const decision = decide(pause)
      if (decision !== undefined) yield* Effect.orDie(memory.decide(held.id, decision, { by: "mock" }))
      return held
    })
  }))

/**
 * Sees each finished call and each notification.
 *
 * @example
 * import { Mock } from "signalbox/testing"
 *
 * const tape = Mock.tapeRecorder()
 * const services = Mock.services(tape)
 * const outcomes = () => tape.seen.map(({ outcome }) => outcome)
 */
export const tapeRecorder = (): Mock<TapeRecorder.TapeRecorder, TapeRecorder.Entry> =>
  mock(TapeRecorder.TapeRecorder, TapeRecorder.layerMemory, (memory, record) => ({ ...memory, record }))

/**
 * These mocks, and the plain memory Layer of every service that none of them stands for.
 *
 * @example
 * import { Layer } from "effect"
 * import { InMemory, Mock } from "signalbox/testing"
 *
 * const client = Layer.provide(InMemory.layer(), Mock.services(Mock.pauseController(), Mock.tapeRecorder()))
 */
export const services = (
  ...mocks: ReadonlyArray<{ readonly layer: Layer.Layer<never> }>
): Layer.Layer<Services.Services> =>
  mocks.reduce<Layer.Layer<Services.Services>>(
    (below, { layer }) => Layer.provideMerge(layer, below),
    Services.layerMemory
  )
