/** Says who holds a bearer token, and what they may do to others' traffic. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

/** A `viewer` sees everybody's traffic, an `approver` sees and decides others' pauses, and an `admin` may do all. */
export const roles = ["viewer", "approver", "admin"] as const

export type Role = (typeof roles)[number]

export interface Identity {
  readonly principal: string
  readonly roles: ReadonlyArray<Role>
  /** What the token says of its holder, once verified. They reach tools and rules, and are never recorded. */
  readonly claims?: Readonly<Record<string, unknown>> | undefined
}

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

export interface Options {
  /** For this long after it expires, a token still counts. */
  readonly graceMillis?: number | undefined
}

export interface Service {
  /** Cheap enough to call for every request. */
  authenticate(token: string, options?: Options): Effect.Effect<Identity, SignInError>
  readonly resource?: Resource | undefined
}

/** Optional. A Server that is given one makes every HTTP and WebSocket caller sign in. */
export class Authenticator extends Context.Tag("signalbox/Authenticator")<Authenticator, Service>() {}
