import * as Effect from "effect/Effect"
import { settled } from "./rows.js"
import type { Row, Storage } from "./Storage.js"

const maxEnded = 1000

export const makeMemoryStorage: Effect.Effect<Storage> = Effect.map(Effect.clock, (clock) => {
  const self = "memory"
  const living = new Set([self])
  const abandoned = new Set<string>()
  const rows = new Map<string, Row>()
  const redeemed = new Map<string, number>()
  const listeners = new Set<{ readonly id: string | undefined; readonly wake: Effect.Effect<void> }>()
  const lock = Effect.unsafeMakeSemaphore(1).withPermits(1)

  const of = (principal: string | undefined) =>
    [...rows.values()].filter((row) => principal === undefined || row.context.principal === principal)
  const open = (principal: string | undefined) => of(principal).filter((row) => row.status === "waiting")

  const forgetOldest = () => {
    const at = { living, abandoned, now: clock.unsafeCurrentTimeMillis() }
    const ended = of(undefined).filter((row) => row.owner === undefined && settled(row, at).status !== "waiting")
    for (const row of ended.slice(0, -maxEnded)) rows.delete(row.id)
  }

  const put = (row: Row) =>
    Effect.suspend(() => {
      rows.set(row.id, row)
      if (rows.size > maxEnded) forgetOldest()
      const concerned = [...listeners].filter(({ id }) => id === undefined || id === row.id)
      return Effect.forEach(concerned, ({ wake }) => wake, { discard: true })
    })

  return {
    self,
    living: Effect.succeed(living),
    abandoned: Effect.succeed(abandoned),
    abandon: (_, cancel) => Effect.ignore(cancel),
    atomically: (work) => lock(Effect.uninterruptible(work)),
    insert: put,
    update: put,
    get: (id) => Effect.sync(() => rows.get(id)),
    withKey: (principal, key) => Effect.sync(() => of(principal).filter((row) => row.key === key)),
    open: ({ principal }) => Effect.sync(() => open(principal)),
    closed: ({ principal }, limit) =>
      Effect.sync(() =>
        of(principal)
          .filter((row) => row.status !== "waiting")
          .reverse()
          .sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0))
          .slice(0, limit)
      ),
    count: (principal, now) => Effect.sync(() => open(principal).filter((row) => row.expiresAt > now).length),
    listen: (id, wake) => {
      const listener = { id, wake }
      return Effect.acquireRelease(
        Effect.sync(() => void listeners.add(listener)),
        () => Effect.sync(() => listeners.delete(listener))
      )
    },
    redeem: (nonce, expiresAt) =>
      Effect.sync(() => {
        const now = clock.unsafeCurrentTimeMillis()
        for (const [old, until] of redeemed) {
          if (until >= now) break
          redeemed.delete(old)
        }
        return redeemed.size < redeemed.set(nonce, expiresAt).size
      })
  }
})
