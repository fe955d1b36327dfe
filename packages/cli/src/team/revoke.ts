/** Takes somebody's access away, and with it what they left waiting. */
import { EventTracker } from "@signalbox/core/EventTracker"
import { PauseController } from "@signalbox/core/PauseController"
import * as Principals from "@signalbox/core/Principals"
import { SessionManager } from "@signalbox/core/SessionManager"
import type { RelayMessage } from "@signalbox/core/SessionRelay"
import { CommandError } from "@signalbox/runtime/Failure"
import { didYouMean } from "@signalbox/shared/Suggest"
import { type ApiToken, ApiTokens } from "@signalbox/store/ApiTokens"
import * as Effect from "effect/Effect"

export const statusOf = ({ expiresAt, revokedAt }: ApiToken): "active" | "expired" | "revoked" => {
  if (revokedAt !== null) return "revoked"
  return expiresAt !== null && expiresAt <= Date.now() ? "expired" : "active"
}

/** A pause outlives its stream, and an approver might otherwise still let it run. */
const evict = Effect.fnUntraced(function* (principal: string) {
  const [pauses, sessions] = [yield* PauseController, yield* SessionManager]
  const waiting = yield* pauses.waiting({ principal, brief: true })
  for (const { id } of waiting) {
    const rejected = pauses.decide(
      id,
      { _tag: "Reject", reason: "The caller's access was revoked" },
      { by: "revocation" }
    )
    yield* Effect.catchTag(rejected, "NotWaiting", () => Effect.void)
  }
  const open = yield* sessions.list({ principal })
  for (const { id } of open) {
    yield* sessions.remove(id)
    yield* sessions.relay({ session: id, text: JSON.stringify({ _tag: "Changed" } satisfies RelayMessage) })
  }
  if (open.length > 0) yield* (yield* EventTracker).drop(open.map(({ id }) => id))
  return `Sessions ended: ${open.length}. Pauses rejected: ${waiting.length}.`
})

const select = Effect.fnUntraced(function* (whom: string) {
  const tokens = yield* ApiTokens
  const all = yield* tokens.list
  const byId = Principals.isApiToken(whom) ? yield* tokens.find(whom) : all.find(({ id }) => id === whom)
  if (byId !== undefined) return { which: byId.id, principal: byId.principal }
  const named = all.find(({ principal }) => principal === whom || principal === Principals.ofToken(whom))
  if (named !== undefined) return { which: named.principal, principal: named.principal }
  const hint = didYouMean(Principals.ofToken(whom), [...new Set(all.map(({ principal }) => principal))])
  return yield* new CommandError({
    message: `No token has that name or id.${hint} An OAuth user is written user:NAME.`
  })
})

/** One who has never called can be revoked all the same, but more often the name is misspelt. */
const revokeUser = Effect.fnUntraced(function* (user: string) {
  const tokens = yield* ApiTokens
  yield* tokens.revokeUser(user)
  const seen = (yield* tokens.seen).filter(Principals.isUser)
  return [
    ...(seen.includes(user) ? [] : [`This store has no record of ${user}.${didYouMean(user, seen)}`]),
    `Revoked the access tokens issued to ${user} until now. ${yield* evict(user)}`,
    "Disable the user at the issuer too, or they can get a new token."
  ].join("\n")
})

/** Says what it did. */
export const revoke = Effect.fnUntraced(function* (whom: string) {
  if (Principals.isUser(whom)) return yield* revokeUser(whom)
  const tokens = yield* ApiTokens
  const { which, principal } = yield* select(whom)
  const revoked = yield* tokens.revoke(which)
  const left = (yield* tokens.list).filter((token) => token.principal === principal && statusOf(token) === "active")
  const rest = left.length > 0 ? `Still active: ${left.map(({ id }) => id).join(", ")}.` : yield* evict(principal)
  return `Tokens of ${principal} revoked: ${revoked.length}. ${rest}`
})
