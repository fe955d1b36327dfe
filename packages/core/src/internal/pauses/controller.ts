/** The life of a pause, over any Storage. Every change is a read and a write under one lock. */
import { printJson } from "@signalbox/shared/Json"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import type { Decision, Filter, Held, Request, Service } from "../../PauseController.js"
import { StoreError } from "../../StoreError.js"
import { shortId } from "../shortId.js"
import { CannotPause } from "./errors.js"
import { misfitIn } from "./misfits.js"
import {
  cancelled,
  canRejoin,
  invalid,
  type Moment,
  objectionTo,
  settled,
  statusAfter,
  tooLate,
  toPause,
  unknown
} from "./rows.js"
import type { Row, Storage } from "./Storage.js"

const maxCharacters = 4 * 1024 * 1024
const maxTimeout = Duration.days(7)
const recheck = Duration.seconds(5)

/** How many pauses may wait for each principal. It is read when the controller's Layer is built. */
export class MaxWaiting extends Context.Reference<MaxWaiting>()("signalbox/PauseController/MaxWaiting", {
  defaultValue: () => 1000
}) {}

const isVisible = (row: Row | undefined, { principal }: Filter): row is Row =>
  row !== undefined && (principal === undefined || principal === row.context.principal)

export const makeController = (storage: Storage): Effect.Effect<Service> =>
  Effect.zipWith(Effect.clock, MaxWaiting, (clock, maxWaiting) => {
    const now = () => clock.unsafeCurrentTimeMillis()
    const moment = Effect.zipWith(
      storage.living,
      storage.abandoned,
      (living, abandoned): Moment => ({ living, abandoned, now: now() })
    )

    /** Rows are read before the living, so that a process that has only just started is not taken for dead. */
    const view = (rows: Effect.Effect<ReadonlyArray<Row>, StoreError>) =>
      Effect.zipWith(rows, moment, (found, at) => found.map((row) => toPause(settled(row, at), at.now)))

    /** `chosen` is told the id before the commit, whose outcome a broken connection can hide. */
    const enter = Effect.fnUntraced(function* (request: Request, chosen: (id: string) => void) {
      const { context, rule, reason, project, target, inputSchema, outputSchema, timeout, key } = request
      const at = yield* moment
      const earlier = key === undefined ? [] : yield* storage.withKey(context.principal, key)
      const left = earlier.map((row) => settled(row, at)).filter((row) => canRejoin(row, at.now))
      const rejoined = left.find((row) => row.status === "resumed") ?? left[0]
      if (rejoined !== undefined) {
        yield* storage.update({ ...rejoined, owner: storage.self })
        chosen(rejoined.id)
        return { id: rejoined.id, expiresAt: rejoined.expiresAt, rejoined: true }
      }
      if ((yield* storage.count(context.principal, at.now)) >= maxWaiting) {
        return yield* new CannotPause({ message: `${maxWaiting} pauses are waiting already` })
      }
      const id = shortId()
      const expiresAt = at.now + Math.ceil(Duration.toMillis(Duration.min(timeout, maxTimeout)))
      yield* storage.insert({
        id,
        rule,
        reason,
        project,
        target,
        inputSchema,
        outputSchema,
        context,
        key,
        createdAt: at.now,
        expiresAt,
        owner: storage.self,
        status: "waiting",
        endedAt: undefined,
        decision: undefined,
        decidedBy: undefined
      })
      chosen(id)
      return { id, expiresAt, rejoined: false }
    }, storage.atomically)

    const asOwner = (row: Row) => settled(row, { now: now(), living: new Set([storage.self]), abandoned: new Set() })

    /**
     * Lets go of a row if `next` says how. Only its owner may, so an ending reaches one call, even if this process
     * was taken for dead and another has the pause by now.
     */
    const release = Effect.fnUntraced(function* (id: string, next: (row: Row) => Row | undefined) {
      const stored = yield* storage.get(id)
      if (stored === undefined) return yield* new StoreError({ message: `Pause ${id} is gone from the store.` })
      if (stored.owner !== storage.self) return { ...stored, status: "lost", decision: undefined } satisfies Row
      const row = next(asOwner(stored))
      if (row === undefined) return undefined
      const released = { ...row, owner: undefined, key: row.status === "waiting" ? row.key : undefined }
      return yield* Effect.as(storage.update(released), released)
    }, storage.atomically)

    const ended = (row: Row) => (row.status === "waiting" ? undefined : row)
    const left = (row: Row): Row =>
      row.status !== "waiting" || row.key !== undefined ? row : { ...row, status: "lost", endedAt: now() }

    /** For a call that has gone. `wasCollecting` says that it may have let go of an approval, and never heard so. */
    const cancel = (id: string, wasCollecting = false) => {
      const write = Effect.flatMap(storage.get(id), (row) => {
        if (row?.owner === storage.self) {
          return storage.update({ ...cancelled(asOwner(row), now()), owner: undefined, key: undefined })
        }
        const isUnheard = wasCollecting && row?.status === "resumed" && row.owner === undefined && row.key === undefined
        return isUnheard ? storage.update(cancelled(row, now())) : Effect.void
      })
      return storage.abandon(id, storage.atomically(write))
    }

    const acquire = (request: Request) => {
      let written: string | undefined
      const entering = enter(request, (id) => {
        written = id
      })
      return Effect.tapErrorTag(entering, "StoreError", ({ reason }) =>
        written !== undefined && reason === "Unreachable" ? cancel(written) : Effect.void
      )
    }

    const hold: Service["hold"] = Effect.fnUntraced(function* (request) {
      if (printJson([request.context.message, request.inputSchema, request.outputSchema]).length > maxCharacters) {
        return yield* new CannotPause({ message: "it is larger than 4 MiB" })
      }
      let isReleased = false
      let wasCollecting = false
      const entered = yield* Effect.acquireRelease(acquire(request), ({ id }) =>
        isReleased ? Effect.void : cancel(id, wasCollecting)
      )
      const { id, expiresAt } = entered
      const changed = yield* Effect.makeLatch(false)
      yield* storage.listen(id, changed.open)

      const wait: Held["wait"] = Effect.fnUntraced(function* (leave = Effect.never) {
        let next: (row: Row) => Row | undefined = ended
        const leaving = Effect.map(leave, () => {
          next = left
          changed.unsafeOpen()
        })
        yield* Effect.forkScoped(Effect.interruptible(leaving))
        while (true) {
          yield* changed.close
          const collect = (row: Row) => {
            wasCollecting = row.status === "resumed"
            return next(row)
          }
          const row = yield* Effect.uninterruptible(
            Effect.tap(release(id, collect), (released) => {
              isReleased = released !== undefined
            })
          )
          if (row !== undefined) return toPause(row, now())
          yield* Effect.timeoutOption(changed.await, Math.max(1, expiresAt - now()))
        }
      }, Effect.scoped)
      return { ...entered, wait }
    })

    /** Returns a refusal rather than failing with it, which would undo what it wrote. */
    const tryToDecide = Effect.fnUntraced(function* (id: string, decision: Decision, by: string, filter: Filter) {
      const stored = yield* storage.get(id)
      if (!isVisible(stored, filter)) return unknown(id)
      const at = yield* moment
      const row = settled(stored, at)
      if (row.status !== "waiting") {
        // What the approver is told must stay true, even if the silent process comes back.
        if (stored.status === "waiting") yield* storage.update(row)
        return tooLate(row)
      }
      const objection = objectionTo(row, decision)
      if (objection !== undefined) return objection
      const decided = { ...row, status: statusAfter[decision._tag], decision, decidedBy: by, endedAt: at.now }
      return yield* Effect.as(storage.update(decided), toPause(decided, at.now))
    }, storage.atomically)

    /** Outside the lock, since it loads a validator. What it reads of the row never changes. */
    const checkSchemas = Effect.fnUntraced(function* (id: string, decision: Decision, filter: Filter) {
      if (decision._tag === "Reject" || (decision._tag === "Resume" && !decision.args && !decision.result)) return
      const row = yield* storage.get(id)
      if (!isVisible(row, filter) || objectionTo(row, decision) !== undefined) return
      if (settled(row, yield* moment).status !== "waiting") return
      const why = yield* misfitIn(row, decision)
      if (why !== undefined) return yield* invalid(row, why)
    })

    const decide: Service["decide"] = Effect.fnUntraced(function* (id, decision, options) {
      if (!options.force) yield* checkSchemas(id, decision, options)
      const outcome = yield* tryToDecide(id, decision, options.by, options)
      return outcome instanceof Error ? yield* Effect.fail(outcome) : outcome
    })

    /** The rows that have ended and still say "waiting". */
    const unrecorded = Effect.fnUntraced(function* (listing: Filter) {
      const open = yield* storage.open({ ...listing, brief: true })
      const at = yield* moment
      const over = open.filter((row) => settled(row, at).status !== "waiting")
      if (listing.brief) return over
      return (yield* Effect.forEach(over, ({ id }) => storage.get(id))).filter((row) => row !== undefined)
    })

    return {
      hold,
      decide,
      redeem: storage.redeem,
      get: (id, filter = {}) =>
        Effect.map(view(Effect.map(storage.get(id), (row) => (isVisible(row, filter) ? [row] : []))), ([one]) => one),
      waiting: (listing = {}) =>
        Effect.map(view(storage.open(listing)), (pauses) => pauses.filter(({ status }) => status === "waiting")),
      ended: ({ limit = 100, ...listing } = {}) =>
        view(Effect.zipWith(storage.closed(listing, limit), unrecorded(listing), (a, b) => [...a, ...b])).pipe(
          Effect.map((pauses) =>
            [...new Map(pauses.map((pause) => [pause.id, pause])).values()]
              .filter(({ status }) => status !== "waiting")
              .sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0))
              .slice(0, limit)
          )
        ),
      changes: Stream.unwrapScoped(
        Effect.gen(function* () {
          const rung = yield* Queue.sliding<void>(1)
          const ring = Effect.asVoid(rung.offer(undefined))
          yield* storage.listen(undefined, ring)
          yield* Effect.forkScoped(Effect.interruptible(Effect.forever(Effect.zipRight(ring, Effect.sleep(recheck)))))
          return Stream.fromQueue(rung)
        })
      )
    }
  })
