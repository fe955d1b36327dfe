import type { Fragment } from "@effect/sql/Statement"
import { type Job, Jobs } from "@signalbox/models/Jobs"
import { parseJson, printJson } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./Database.js"
import { Lease } from "./internal/Lease.js"
import { Signals } from "./internal/Signals.js"
import * as Sweep from "./internal/Sweep.js"
import type { Store } from "./Store.js"

const topicOf = (id: string): string => `job:${id}`

const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const lease = yield* Lease
  const signals = yield* Signals

  const select = (which: Fragment) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Effect.map(
        read(sql<{ job: string }>`SELECT job FROM jobs WHERE ${which} AND expires_at > ${now} ORDER BY position`),
        (rows) => rows.map(({ job }): Job => parseJson(job))
      )
    )
  const announcing = <E>(id: string, change: Effect.Effect<unknown, E>) =>
    write(null, Effect.zipRight(change, signals.publish(topicOf(id))))
  const remove = (id: string) => announcing(id, sql`DELETE FROM jobs WHERE id = ${id}`)
  const atomically = <A, E>(principal: string, work: Effect.Effect<A, E>) => write(`jobs:${principal}`, work)

  yield* Sweep.every(
    "1 hour",
    Effect.flatMap(Clock.currentTimeMillis, (now) => write(null, sql`DELETE FROM jobs WHERE expires_at <= ${now}`))
  )

  return Jobs.of({
    self: lease.id,
    isAlive: lease.isAlive,
    atomically,
    remove,
    get: (id) => Effect.map(select(sql`id = ${id}`), ([job]) => job),
    withKey: (principal, key) => select(sql`principal = ${principal} AND join_key = ${key}`),
    // The pattern only saves reading every finished answer.
    running: (principal) =>
      Effect.map(select(sql`principal = ${principal} AND job LIKE ${'%"status":"running"%'}`), (own) =>
        own.filter((job) => job.status === "running")
      ),
    put: (job) => {
      const { id, principal, key: joinKey, expiresAt } = job
      const dropSaved = sql.literal(job.status === "running" ? "" : ", saved = NULL")
      return announcing(
        id,
        sql`INSERT INTO jobs ${sql.insert({ id, principal, joinKey, expiresAt, job: printJson(job) })}
            ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at, job = excluded.job ${dropSaved}`
      )
    },
    forget: ({ id, principal, project }) =>
      atomically(
        principal,
        Effect.gen(function* () {
          // One at a time, since each holds its answer.
          for (const own of yield* read(sql<{ id: string }>`SELECT id FROM jobs WHERE principal = ${principal}`)) {
            const [job] = yield* select(sql`id = ${own.id}`)
            if (job?.project === project && job.conversations.includes(id)) yield* remove(job.id)
          }
        })
      ),
    save: (id, saved) => Effect.asVoid(write(null, sql`UPDATE jobs SET saved = ${saved} WHERE id = ${id}`)),
    saved: (id) =>
      Effect.map(
        read(sql<{ saved: string | null }>`SELECT saved FROM jobs WHERE id = ${id}`),
        ([row]) => row?.saved ?? undefined
      ),
    listen: (id, wake) => signals.listen(topicOf(id), () => wake)
  })
})

/** Jobs that any process on the store can join, fetch, cancel and resume. */
export const layer: Layer.Layer<Jobs, never, Store> = Layer.scoped(Jobs, make)
