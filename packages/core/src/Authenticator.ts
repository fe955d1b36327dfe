/** Says who holds a bearer token, and what they may do to others' traffic. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { localPrincipal } from "./Call.js"

/** A `viewer` sees everybody's traffic, an `approver` sees and decides others' pauses, and an `admin` may do all. */
export const roles = ["viewer", "approver", "admin"] as const

export type Role = (typeof roles)[number]

export interface Identity {
  readonly principal: string
  readonly roles: ReadonlyArray<Role>
}

/** @internal Whoever runs Signalbox on their own machine, without signing in. */
export const local: Identity = { principal: localPrincipal, roles: ["admin"] }

export class SignInError extends Data.TaggedError("SignInError")<{
  /** Over HTTP these are 401, 401, 403 and 503. `Unavailable` says nothing about the token. */
  readonly reason: "Missing" | "Invalid" | "InsufficientScope" | "Unavailable"
  /** Safe to show to the caller. It never holds the token. */
  readonly message: string
}> {}

/** What an OAuth client needs to know in order to get a token. */
export interface Resource {
  /** Of the MCP endpoint, as clients reach it. */
  readonly url: string
  readonly issuer: string
  readonly scopes: ReadonlyArray<string>
}

export interface Service {
  /** Cheap enough to call for every request. For `graceMillis` after it expires, a token still counts. */
  authenticate(token: string, graceMillis?: number): Effect.Effect<Identity, SignInError>
  readonly resource?: Resource | undefined
}

/** Optional. A Server that is given one makes every HTTP and WebSocket caller sign in. */
export class Authenticator extends Context.Tag("signalbox/Authenticator")<Authenticator, Service>() {}

/** @internal The token of an `Authorization` header. */
export const bearerOf = (header: unknown): Effect.Effect<string, SignInError> => {
  const token = typeof header === "string" ? /^Bearer +(\S+) *$/i.exec(header)?.[1] : undefined
  return token === undefined
    ? Effect.fail(new SignInError({ reason: "Missing", message: "Sign in: send Authorization: Bearer TOKEN." }))
    : Effect.succeed(token)
}

const recheckMillis = 2000

/**
 * Completes when a token is no longer accepted. Race it against whatever outlives a request, such as a stream.
 * @internal
 */
export const lapsed = (authenticator: Service, token: string, graceMillis?: number): Effect.Effect<void> =>
  Effect.suspend(() => authenticator.authenticate(token, graceMillis)).pipe(
    Effect.delay(recheckMillis),
    Effect.forever,
    Effect.ignore,
    Effect.catchAllDefect((defect) => Effect.logError("Checking a token failed", defect))
  )

/** @internal */
export const hasRole = (identity: Identity, role: Role): boolean =>
  identity.roles.includes(role) || identity.roles.includes("admin")

/** @internal Whether someone may see the sessions, conversations, jobs and history of `owner`. */
export const maySee = (identity: Identity, owner: string): boolean =>
  identity.principal === owner || hasRole(identity, "viewer")

/** @internal */
export const maySeePause = (identity: Identity, owner: string): boolean =>
  maySee(identity, owner) || hasRole(identity, "approver")

/** @internal An agent holds its user's token, so an approver's own pauses are left to another approver. */
export const mayDecidePause = (identity: Identity, owner: string): boolean =>
  hasRole(identity, identity.principal === owner ? "admin" : "approver")
