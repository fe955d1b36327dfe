import * as Effect from "effect/Effect"
import { type Identity, type Service, SignInError } from "../Authenticator.js"
import { logCrash } from "../CrashLog.js"

/** The token of an `Authorization` header. */
export const bearerOf = (header: unknown): Effect.Effect<string, SignInError> => {
  const token = typeof header === "string" ? /^Bearer +(\S+) *$/i.exec(header)?.[1] : undefined
  return token === undefined
    ? Effect.fail(new SignInError({ reason: "Missing", message: "Sign in: send Authorization: Bearer TOKEN." }))
    : Effect.succeed(token)
}

const recheckMillis = 2000

/** Completes when a token is no longer accepted. Race it against whatever outlives a request, such as a stream. */
export const lapsed = (
  authenticator: Service,
  token: string,
  graceMillis?: number,
  onAccepted: (identity: Identity) => void = () => {}
): Effect.Effect<void> =>
  Effect.suspend(() => authenticator.authenticate(token, { graceMillis })).pipe(
    Effect.map(onAccepted),
    Effect.delay(recheckMillis),
    Effect.forever,
    Effect.ignore,
    Effect.catchAllDefect((defect) => logCrash("Checking a token failed", defect))
  )
