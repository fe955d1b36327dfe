/** What callers do with jobs: start or join one, wait for it, and cancel it. */

import { Call } from "@signalbox/core/Call"
import { StoreError } from "@signalbox/core/StoreError"
import { parseJson } from "@signalbox/shared/Json"
import * as KeyedSemaphore from "@signalbox/shared/KeyedSemaphore"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { Catalogue } from "../../Catalogue.js"
import { type Job, Jobs, type Options } from "../../Jobs.js"
import { includes, type Place } from "../project.js"
import * as Legs from "./legs.js"
import { isJobId, Records, type Wanted } from "./records.js"
import { type Work, Workers, warn } from "./Workers.js"

export type Needs = Legs.Needs | Catalogue

/** A job as its caller sees it. */
export interface Seen extends Omit<Job, "status"> {
  readonly status: Job["status"] | "lost"
}

export interface Order extends Omit<Wanted, "principal" | "project"> {
  readonly plan: Legs.Plan
  readonly work: Work
}

/** Makes the work of a plan that another process saved. */
export type Revive = (plan: Legs.Plan) => Effect.Effect<Work, Legs.Failure, Needs>

const MAX_RUNNING = 64
/** How often a waiting call checks that the job's process is alive. */
const RECHECK_MILLIS = 5000

export class Runner {
  private readonly handleAfter: number
  private readonly maxRunning: number

  constructor(
    private readonly records: Records,
    private readonly workers: Workers,
    private readonly revive: Revive,
    options: Options
  ) {
    this.handleAfter = TimeSpan.toMillis(options.handleAfter ?? "50 seconds")
    this.maxRunning = options.maxRunning ?? MAX_RUNNING
  }

  /** Returns when the job has ended, or when it is time for a handle. */
  submit(order: Order): Effect.Effect<{ readonly job: Seen; readonly joined: boolean }, Legs.Failure, Needs> {
    return Effect.gen(this, function* () {
      const call = yield* Call
      let isStopping = false
      const noteStop = Effect.map(call.stopping, () => {
        isStopping = true
      })
      yield* Effect.forkScoped(noteStop)
      return yield* Effect.acquireUseRelease(
        this.enter(order, call),
        ({ job, joined }) => Effect.map(this.wait(job, { quietly: !joined }), (seen) => ({ job: seen, joined })),
        ({ job }, exit) => {
          if (Exit.isSuccess(exit)) return this.leave(job, exit.value.job.status === "running" ? "handle" : "collected")
          // A server that stops also interrupts its calls, but their callers still want the answers.
          return this.leave(job, isStopping || !Exit.isInterrupted(exit) ? "handle" : "cancelled")
        }
      )
    }).pipe(Effect.scoped)
  }

  /** Another principal's job is as unknown as one that never was. */
  find(id: unknown, principal: string): Effect.Effect<Job | undefined, StoreError> {
    if (!isJobId(id)) return Effect.succeed(undefined)
    return Effect.map(this.read(id), (job) => (job?.principal === principal ? job : undefined))
  }

  /** A principal's jobs that can still give an answer. */
  running(principal: string, place: Place): Effect.Effect<ReadonlyArray<Seen>, StoreError> {
    return this.records.jobs.running(principal).pipe(
      Effect.flatMap((jobs) => Effect.all(jobs.map((job) => this.see(job)))),
      Effect.map((jobs) => jobs.filter((job) => job.status === "running" && includes(place, job.project)))
    )
  }

  /** How the job stands, without touching it. */
  see(job: Job): Effect.Effect<Seen, StoreError> {
    return Effect.map(this.records.isOrphan(job), (orphan) =>
      orphan && !job.isResumable ? { ...job, status: "lost" } : job
    )
  }

  /** How the job stands. One that was left with a background run is taken over. */
  look(job: Job): Effect.Effect<Seen, Legs.Failure, Needs> {
    return Effect.flatMap(this.records.isOrphan(job), (orphan) => {
      if (!orphan) return Effect.succeed(job)
      return job.isResumable ? Effect.as(this.resume(job), job) : Effect.succeed<Seen>({ ...job, status: "lost" })
    })
  }

  /** Waits for the job to end, but no longer than a caller may be kept waiting. */
  wait(job: Job, { quietly = false } = {}): Effect.Effect<Seen, Legs.Failure, Needs> {
    return Effect.gen(this, function* () {
      const call = yield* Call
      // A pause of the call itself has used up some of the client's time. A client that sat out more has no limit.
      const used = call.pausedMillis() < this.handleAfter ? call.pausedMillis() : 0
      const tell = ({ progress }: Seen) => (quietly ? Effect.void : call.progress({ progress: 0, message: progress }))
      return yield* this.follow(job, this.handleAfter - used, (stored) => Effect.tap(this.look(stored), tell))
    })
  }

  /** Looks at the job after each change, until it has ended or the time is up. */
  follow<E, R>(
    job: Job,
    millis: number,
    look: (job: Job) => Effect.Effect<Seen, E, R>
  ): Effect.Effect<Seen, E | StoreError, R> {
    return Effect.gen(this, function* () {
      const deadline = (yield* Clock.currentTimeMillis) + millis
      const changed = yield* Effect.makeLatch(false)
      yield* Effect.catchAll(this.records.jobs.listen(job.id, changed.open), warn)
      let seen: Seen = job
      const latest = Effect.flatMap(this.read(job.id), (stored) =>
        stored === undefined ? Effect.succeed<Seen>({ ...job, status: "cancelled" }) : look(stored)
      )
      while (true) {
        yield* changed.close
        // The job goes on while the store is away, and so does the wait.
        seen = yield* Effect.catchIf(latest, isStoreError, () => Effect.succeed(seen))
        const left = deadline - (yield* Clock.currentTimeMillis)
        if (seen.status !== "running" || left <= 0) return seen
        yield* Effect.timeoutOption(changed.await, Math.min(left, RECHECK_MILLIS))
      }
    }).pipe(Effect.scoped)
  }

  /** Notes that the caller has the answer, so that the same call asks anew. */
  collect(job: Seen): Effect.Effect<void> {
    if (job.status !== "done" || job.isCollected) return Effect.void
    return Effect.catchAll(Effect.asVoid(this.records.collect({ ...job, status: "done" })), warn)
  }

  /** A job that has already ended stays as it is. */
  cancel(job: Job): Effect.Effect<Seen, StoreError, Needs> {
    return Effect.gen(this, function* () {
      const left = (yield* this.records.isOrphan(job)) ? yield* this.saved(job) : undefined
      const ended = (yield* this.records.cancel(job)) ?? job
      if (ended.status === "cancelled") yield* left === undefined ? this.workers.stop(job.id) : Legs.abandon(left)
      return ended
    }).pipe(Effect.uninterruptible)
  }

  private read(id: string): Effect.Effect<Job | undefined, StoreError> {
    return Effect.suspend(() => {
      const unsaved = this.workers.unsaved(id)
      return unsaved === undefined ? this.records.jobs.get(id) : Effect.succeed(unsaved)
    })
  }

  private saved(job: Job): Effect.Effect<Legs.Saved | undefined, StoreError> {
    return Effect.map(this.records.jobs.saved(job.id), (text) => (text === undefined ? text : parseJson(text)))
  }

  private enter({ plan, work, ...wanted }: Order, call: Call["Type"]) {
    const { principal } = call.caller
    return Effect.tap(this.records.enter({ ...wanted, principal, project: plan.project }), ({ job, joined }) => {
      if (joined) return Effect.void
      const message = `${this.maxRunning} consultations are running already, so nothing was sent. Wait for one, cancel one with get_result, or raise models.jobs.maxRunning.`
      const refuse = Effect.zipRight(this.records.jobs.remove(job.id), Effect.fail({ message }))
      return Effect.unlessEffect(refuse, this.workers.start(job, call, { plan, legs: {} }, work))
    })
  }

  private leave(job: Job, how: Parameters<Records["leave"]>[1]): Effect.Effect<void> {
    return Effect.matchEffect(this.records.leave(job, how), {
      onSuccess: (left) => (left?.status === "cancelled" ? this.workers.stop(job.id) : Effect.void),
      onFailure: (error) => Effect.zipRight(warn(error), how === "cancelled" ? this.workers.stop(job.id) : Effect.void)
    })
  }

  /** The work is made first, so a process that lacks the provider leaves the job to one that has it. */
  private resume(job: Job): Effect.Effect<void, Legs.Failure, Needs> {
    return Effect.gen(this, function* () {
      const saved = yield* this.saved(job)
      if (saved === undefined) return
      const work = yield* Effect.mapError(Legs.atItsProviders(saved.plan, this.revive(saved.plan)), ({ message }) => ({
        message: `Job ${job.id} is still kept, but this process cannot resume it. ${message}`
      }))
      const call = yield* Call
      const start = () => this.workers.start({ ...job, owner: this.records.jobs.self }, call, saved, work)
      yield* Effect.uninterruptible(Effect.flatMap(this.records.adopt(job), (won) => (won ? start() : Effect.void)))
    })
  }
}

const isStoreError = (error: unknown): error is StoreError => error instanceof StoreError

/** Jobs that still run when the scope closes are left for another process: resumed if they can be, or else lost. */
export const make = (options: Options, revive: Revive): Effect.Effect<Runner, never, Jobs | Scope.Scope> =>
  Effect.gen(function* () {
    const records = new Records(yield* Jobs, Math.ceil(TimeSpan.toMillis(options.keep ?? "7 days")))
    const permits = yield* KeyedSemaphore.make(options.maxRunning ?? MAX_RUNNING)
    const workers = new Workers(records, options.pageTokens ?? 10_000, permits)
    yield* Effect.addFinalizer(() => workers.leaveAll)
    return new Runner(records, workers, revive, options)
  })
