import type { Fragment } from "@effect/sql/Statement"
import { anyObject } from "@signalbox/core/RecordSchemas"
import { type Job, Jobs } from "@signalbox/models/Jobs"
import { printJson } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import { Lease } from "./internal/Lease.js"
import * as Rows from "./internal/Rows.js"
import { json, number, text, textOrNull } from "./internal/Rows.js"
import { Signals } from "./internal/Signals.js"
import * as Sweep from "./internal/Sweep.js"
import type { Store } from "./Store.js"

const texts = Schema.Array(text)
const StoredJob: Schema.Schema<Job> = Schema.Struct({
  id: text,
  principal: text,
  project: text,
  key: text,
  label: text,
  conversations: texts,
  status: Schema.Literal("running", "done", "cancelled"),
  owner: Schema.optional(text),
  progress: text,
  waiters: number,
  hasHandle: Schema.Boolean,
  isResumable: Schema.Boolean,
  isCollected: Schema.Boolean,
  report: Schema.optional(Schema.Struct({ pages: texts, footer: texts, fields: anyObject(), failed: Schema.Boolean })),
  createdAt: number,
  updatedAt: number,
  expiresAt: number
})
const jobs = Rows.of("jobs", { job: json(StoredJob) })
const ids = Rows.of("jobs", { id: text })
const saves = Rows.of("jobs", { saved: textOrNull })

const topicOf = (id: string): string => `job:${id}`

const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const lease = yield* Lease
  const signals = yield* Signals

  const select = (which: Fragment) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Effect.map(
        read(jobs(sql`SELECT id, job FROM jobs WHERE ${which} AND expires_at > ${now} ORDER BY position`)),
        (rows) => rows.map(({ job }) => job)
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
          for (const own of yield* read(ids(sql`SELECT id FROM jobs WHERE principal = ${principal}`))) {
            const [job] = yield* select(sql`id = ${own.id}`)
            if (job?.project === project && job.conversations.includes(id)) yield* remove(job.id)
          }
        })
      ),
    save: (id, saved) => Effect.asVoid(write(null, sql`UPDATE jobs SET saved = ${saved} WHERE id = ${id}`)),
    saved: (id) =>
      Effect.map(read(saves(sql`SELECT saved FROM jobs WHERE id = ${id}`)), ([row]) => row?.saved ?? undefined),
    listen: (id, wake) => signals.listen(topicOf(id), () => wake)
  })
})

/**
 * Jobs that any process on the store can join, fetch, cancel and resume.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlJobs, Sqlite } from "signalbox/store"
 *
 * const jobs = Layer.provide(SqlJobs.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<Jobs, never, Store> = Layer.scoped(Jobs, make)
