import { once } from "node:events"
import * as Net from "node:net"
import { afterAll, beforeAll, describe, expect, it } from "@effect/vitest"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import { Database } from "../src/Database.js"
import { Signals } from "../src/internal/Signals.js"
import * as Postgres from "../src/Postgres.js"
import { postgresUrl, restartPostgres, temporarySchema } from "./support/backends.js"

const start = (url: string) =>
  Effect.map(Layer.build(Postgres.layer({ url })), (context) => ({
    ...Context.get(context, Database),
    ...Context.get(context, Signals)
  }))
const refusal = (url: string) => Effect.runPromise(Effect.flip(Effect.scoped(start(url))))

describe("PostgreSQL errors never show the password", () => {
  const server = Net.createServer((socket) => socket.destroy())
  const address = () => `127.0.0.1:${(server.address() as Net.AddressInfo).port}`
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"))
  afterAll(() => void server.close())

  it("a server that hangs up", async () => {
    const error = await refusal(`postgres://me:hunter2@${address()}/db?password=hunter2`)
    expect(error.reason).toBe("Unreachable")
    expect(error.message).toContain(`postgres://me@${address()}/db`)
    expect(JSON.stringify(error)).not.toContain("hunter2")
  })

  // However these are read, the host is the server above.
  it.each(["postgres://HOST/hunter2@HOST/db", "postgres://127.0.0.1:hunter2/x@HOST/db", "mysql://me:hunter2@HOST"])(
    "a URL that is not valid: %s",
    async (url) => {
      const error = await refusal(url.replaceAll("HOST", address()))
      expect(error.message).toContain("percent-encoded")
      expect(JSON.stringify(error)).not.toContain("hunter2")
    }
  )
})

if (postgresUrl !== undefined) {
  const server = postgresUrl
  const changed = (url: string, change: (url: URL) => void) => {
    const copy = new URL(url)
    change(copy)
    return copy.href
  }

  describe("a PostgreSQL server", () => {
    it("that does not know the user is reported without the password", async () => {
      const error = await refusal(
        changed(server, (url) => Object.assign(url, { username: "nobody", password: "hunter2" }))
      )
      expect(error).toMatchObject({ reason: "Denied", message: expect.stringContaining("Check the user, password") })
      expect(JSON.stringify(error)).not.toContain("hunter2")
    })

    it.scoped("that is read-only, or holds a newer format, is refused", () =>
      Effect.gen(function* () {
        const url = yield* temporarySchema(server)
        const { sql, read, write } = yield* start(url)
        const standby = changed(url, (each) => each.searchParams.set("options", "-c default_transaction_read_only=on"))
        expect((yield* Effect.flip(start(standby))).reason).toBe("ReadOnly")
        yield* write(null, sql`UPDATE store_format SET version = 99`)
        expect((yield* Effect.flip(start(url))).reason).toBe("NewerVersion")
        expect(yield* read(sql`SELECT version FROM store_format`)).toEqual([{ version: 99 }])
      })
    )

    it.scoped("that cuts a transaction off fails it, without running it again", () =>
      Effect.gen(function* () {
        const { sql, write } = yield* start(yield* temporarySchema(server))
        let runs = 0
        const cutOff = Effect.zipRight(
          Effect.sync(() => runs++),
          sql`SELECT pg_terminate_backend(pg_backend_pid())`
        )
        expect((yield* Effect.flip(write(null, cutOff))).reason).toBe("Unreachable")
        expect(runs).toBe(1)
        expect(yield* write(null, sql`SELECT 1 AS one`)).toEqual([{ one: 1 }])
      })
    )

    if (restartPostgres === undefined) return
    const restart = Effect.promise(restartPostgres)

    it.scoped("that crashes and comes back loses no signal, and is listened to again", () =>
      Effect.gen(function* () {
        const url = yield* temporarySchema(server)
        const [a, b] = [yield* start(url), yield* start(url)]
        const heard = yield* Queue.unbounded<string>()
        yield* b.listen("topic", (payload) => Effect.asVoid(heard.offer(payload)))
        yield* a.publish("topic", "before")
        yield* restart
        yield* a.publish("topic", "after")
        expect([yield* heard.take, yield* heard.take]).toEqual(["before", "after"])
        const listening = `LISTEN "${new URL(url).searchParams.get("schema")}"`
        const listeners = a.read(a.sql`SELECT 1 FROM pg_stat_activity WHERE query = ${listening}`)
        yield* Effect.repeat(listeners, { until: (rows) => rows.length === 1 })
      })
    )
  })
}
