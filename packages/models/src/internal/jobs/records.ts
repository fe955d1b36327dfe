/** Every change that a job's record goes through. Each is atomic, so processes agree on who runs and who waits. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Job, Report, Service } from "../../Jobs.js"
import { randomId } from "../ids.js"

/** How long an answer that nobody has fetched still serves a repeated call. After that, files have moved on. */
const REJOIN_MILLIS = 3600_000

export const isJobId = (id: unknown): id is string => typeof id === "string" && /^job_[0-9a-f]{20}$/.test(id)

const newId = (): string => `job_${randomId(20)}`

export type Wanted = Pick<Job, "principal" | "project" | "key" | "label" | "conversations">

type Changed = Effect.Effect<Job | undefined, StoreError>

/** Whether a record has served its purpose: its last caller had all of it, and nobody knows its id. */
const isSpent = ({ hasHandle, isCollected, report, status, waiters }: Job): boolean =>
  waiters === 0 && !hasHandle && (status === "cancelled" || (isCollected && report?.pages.length === 1))

export class Records {
  constructor(
    readonly jobs: Service,
    private readonly keepMillis: number
  ) {}

  /** Running, by the record, but in no process. */
  isOrphan({ owner, status }: Job): Effect.Effect<boolean, StoreError> {
    if (status !== "running" || owner === undefined) return Effect.succeed(status === "running")
    return Effect.map(this.jobs.isAlive(owner), (alive) => !alive)
  }

  /** Joins the job that the same call started, or else records a new one. */
  enter(wanted: Wanted): Effect.Effect<{ readonly job: Job; readonly joined: boolean }, StoreError> {
    let recorded: Job | undefined
    const entering = Effect.gen(this, function* () {
      const now = yield* Clock.currentTimeMillis
      const earlier = (yield* this.jobs.withKey(wanted.principal, wanted.key)).at(-1)
      const joined = earlier !== undefined && (yield* this.canJoin(earlier, now))
      const job = joined ? { ...earlier, waiters: earlier.waiters + 1 } : this.fresh(wanted, now)
      yield* this.jobs.put(job)
      if (!joined) recorded = job
      return { job, joined }
    })
    // A connection can break after its commit. Nothing would run that job, and the same call would join it.
    return Effect.tapError(this.jobs.atomically(wanted.principal, entering), ({ reason }) =>
      recorded !== undefined && reason === "Unreachable" ? Effect.ignore(this.jobs.remove(recorded.id)) : Effect.void
    )
  }

  /** A call stops waiting. Without a handle, the last one to give up takes the job with it. */
  leave(job: Job, how: "collected" | "handle" | "cancelled"): Changed {
    return this.change(job, (stored) => {
      const waiters = stored.waiters - 1
      if (how !== "cancelled") return { waiters, ...(how === "handle" ? { hasHandle: true } : { isCollected: true }) }
      const isUnwanted = waiters === 0 && !stored.hasHandle && stored.status === "running"
      return { waiters, ...(isUnwanted && { status: "cancelled" }) }
    })
  }

  collect(job: Job): Changed {
    return this.change(job, ({ isCollected }) => (isCollected ? undefined : { isCollected: true }))
  }

  cancel(job: Job): Changed {
    return this.change(job, ({ status }) => (status === "running" ? { status: "cancelled" } : undefined))
  }

  /** Takes an orphan over. False if another call was quicker. */
  adopt(job: Job): Effect.Effect<boolean, StoreError> {
    const adopting = Effect.gen(this, function* () {
      const stored = yield* this.jobs.get(job.id)
      if (stored === undefined || !(yield* this.isOrphan(stored))) return false
      yield* this.jobs.put({ ...stored, owner: this.jobs.self, hasHandle: true })
      return true
    })
    return this.jobs.atomically(job.principal, adopting)
  }

  /** Only for as long as this process runs the job. */
  asOwner(job: Job, fields: Partial<Job>): Changed {
    return this.change(job, (stored) => (this.isMine(stored) ? fields : undefined))
  }

  finish(job: Job, report: Report): Changed {
    return this.asOwner(job, { status: "done", report })
  }

  isMine(job: Job | undefined): boolean {
    return job?.status === "running" && job.owner === this.jobs.self
  }

  private canJoin(job: Job, now: number): Effect.Effect<boolean, StoreError> {
    if (job.status === "running") return Effect.map(this.isOrphan(job), (orphan) => !orphan || job.isResumable)
    return Effect.succeed(job.status === "done" && !job.isCollected && now - job.updatedAt < REJOIN_MILLIS)
  }

  private fresh(wanted: Wanted, now: number): Job {
    return {
      ...wanted,
      ...{ id: newId(), status: "running", owner: this.jobs.self, progress: "Starting", waiters: 1 },
      ...{ hasHandle: false, isResumable: false, isCollected: false, createdAt: now, updatedAt: now },
      expiresAt: now + this.lifetime("running")
    }
  }

  /** However briefly answers are kept, a job must not expire while it runs. */
  private lifetime(status: Job["status"]): number {
    return this.keepMillis + (status === "running" ? 24 * 3600_000 : 0)
  }

  private change({ id, principal }: Job, next: (stored: Job) => Partial<Job> | undefined): Changed {
    const changing = Effect.gen(this, function* () {
      const stored = yield* this.jobs.get(id)
      const fields = stored && next(stored)
      if (stored === undefined || fields === undefined) return stored
      const now = yield* Clock.currentTimeMillis
      const times = { updatedAt: now, expiresAt: now + this.lifetime(fields.status ?? stored.status) }
      const job = { ...stored, ...fields, ...(stored.status === "running" && times) }
      yield* isSpent(job) ? this.jobs.remove(id) : this.jobs.put(job)
      return job
    })
    return this.jobs.atomically(principal, changing)
  }
}
