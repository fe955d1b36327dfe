/** The jobs that run in this process. Each is a fiber that outlives the call which started it. */

import type { Call } from "@signalbox/core/Call"
import { logCrash } from "@signalbox/core/CrashLog"
import type { StoreError } from "@signalbox/core/StoreError"
import { printJson } from "@signalbox/shared/Json"
import type { KeyedSemaphore } from "@signalbox/shared/KeyedSemaphore"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import type { Job, Report } from "../../Jobs.js"
import type { Whole } from "../consult/present.js"
import * as Legs from "./legs.js"
import type { Records } from "./records.js"
import { failure, paged } from "./report.js"

export type Work = (ask: Legs.Ask) => Effect.Effect<Whole, Legs.Failure, Legs.Needs>

const FIRST_LOOK_MILLIS = 1000
const LOOK_MILLIS = 5000
const PAUSED = "Waiting for a person to approve it. 'signalbox pauses list' shows the pause"

interface Worker {
  readonly job: Job
  fiber?: Fiber.RuntimeFiber<unknown>
  readonly call: Call["Type"]
  progress: string
  /** As of the last progress. If the call has been paused since, that is what it is doing. */
  pausedMillis: number
  /** The job goes on without this process, so a background run is left going. */
  isLeaving: boolean
  /** A report that the store has not taken yet. */
  unsaved?: Report
}

export const warn = ({ message }: StoreError): Effect.Effect<void> =>
  Effect.logWarning(`A job's record could not be updated. ${message}`)

export class Workers {
  private readonly all = new Map<string, Worker>()

  constructor(
    private readonly records: Records,
    private readonly pageTokens: number,
    /** Each principal has `maxRunning` permits. */
    private readonly permitsOf: KeyedSemaphore
  ) {}

  /** The job, if it has ended and only this process knows. */
  unsaved(id: string): Job | undefined {
    const worker = this.all.get(id)
    return worker?.unsaved && { ...worker.job, status: "done", report: worker.unsaved }
  }

  /**
   * Runs the job under one of its principal's permits, and gives false if none is free. A job that is resumed is paid
   * for already, so it runs even then. The fiber keeps the caller's services, file access among them.
   */
  start(job: Job, call: Call["Type"], saved: Legs.Saved, work: Work): Effect.Effect<boolean, never, Legs.Needs> {
    return Effect.gen(this, function* () {
      const worker: Worker = { job, call, progress: job.progress, pausedMillis: call.pausedMillis(), isLeaving: false }
      const admitted = yield* Deferred.make<boolean>()
      const run = Effect.suspend(() => {
        this.all.set(job.id, worker)
        return Effect.zipRight(Deferred.succeed(admitted, true), this.run(worker, saved, work))
      })
      worker.fiber = yield* this.permitsOf(job.principal, (permits) => permits.withPermitsIfAvailable(1)(run)).pipe(
        Effect.flatMap((ran) => (Option.isNone(ran) && job.isResumable ? run : Effect.void)),
        Effect.ensuring(Deferred.succeed(admitted, false)),
        Effect.forkDaemon
      )
      return yield* admitted
    }).pipe(Effect.uninterruptible)
  }

  private run(worker: Worker, saved: Legs.Saved, work: Work): Effect.Effect<void, never, Legs.Needs> {
    const { job } = worker
    return Effect.raceFirst(this.perform(worker, saved, work), this.supervise(worker)).pipe(
      Effect.interruptible,
      Effect.flatMap((report) => (report === undefined ? Effect.void : this.finish(worker, report))),
      Effect.onExit((exit) => {
        this.all.delete(job.id)
        if (Exit.isSuccess(exit)) return Effect.void
        return Effect.catchAll(this.records.asOwner(job, { owner: undefined }), warn)
      })
    )
  }

  /** Returns once the provider's request is closed, if the job runs here. */
  stop(id: string): Effect.Effect<void> {
    return Effect.suspend(() => {
      const fiber = this.all.get(id)?.fiber
      return fiber === undefined ? Effect.void : Effect.asVoid(Fiber.interrupt(fiber))
    })
  }

  readonly leaveAll: Effect.Effect<void> = Effect.suspend(() => {
    for (const worker of this.all.values()) worker.isLeaving = true
    return Effect.forEach([...this.all.keys()], (id) => this.stop(id), { concurrency: "unbounded", discard: true })
  })

  private perform(worker: Worker, saved: Legs.Saved, work: Work): Effect.Effect<Report, never, Legs.Needs> {
    const { job } = worker
    const save = (reached: Legs.Saved) =>
      this.records.jobs
        .save(job.id, printJson(reached))
        .pipe(
          Effect.zipRight(this.records.asOwner(job, { isResumable: true })),
          Effect.asVoid,
          Effect.catchAll(warn),
          Effect.uninterruptible
        )
    const status = (message: string) => {
      worker.progress = message
      worker.pausedMillis = worker.call.pausedMillis()
    }
    return work(Legs.make(saved, save, { leaving: () => worker.isLeaving, status })).pipe(
      Effect.catchAll(({ message }) => Effect.succeed(failure(message))),
      Effect.catchAllDefect((defect) =>
        Effect.as(logCrash("A job crashed", defect), failure("Internal error. The server's log has the details."))
      ),
      Effect.map((whole) => paged(whole, this.pageTokens))
    )
  }

  /** Publishes progress, and ends when the job is cancelled or taken over in any process. */
  private supervise(worker: Worker): Effect.Effect<undefined> {
    const { records } = this
    return Effect.gen(function* () {
      const changed = yield* Effect.makeLatch(false)
      yield* Effect.catchAll(records.jobs.listen(worker.job.id, changed.open), warn)
      let told = worker.job.progress
      const tell = Effect.suspend(() => {
        const progress = worker.call.pausedMillis() > worker.pausedMillis ? PAUSED : worker.progress
        if (progress === told) return changed.open
        told = progress
        return Effect.catchAll(records.asOwner(worker.job, { progress }), warn)
      })
      yield* Effect.forkScoped(Effect.delay(Effect.repeat(tell, Schedule.spaced(LOOK_MILLIS)), FIRST_LOOK_MILLIS))
      while (true) {
        yield* changed.close
        const stored = yield* Effect.orElseSucceed(records.jobs.get(worker.job.id), () => worker.job)
        worker.isLeaving ||= stored?.status === "running" && !records.isMine(stored)
        if (!records.isMine(stored)) return undefined
        yield* changed.await
      }
    }).pipe(Effect.scoped)
  }

  /** The answer is paid for, so while the store is away it is served from here. */
  private finish(worker: Worker, report: Report): Effect.Effect<void> {
    const store = this.records.finish(worker.job, report)
    return Effect.catchAll(store, (error) => {
      worker.unsaved = report
      const again = Effect.delay(Effect.retry(store, Schedule.spaced(LOOK_MILLIS)), LOOK_MILLIS)
      return Effect.zipRight(warn(error), Effect.interruptible(again))
    }).pipe(Effect.ignore)
  }
}
