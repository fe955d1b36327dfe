/** Bearer tokens over HTTP: the challenges of RFC 6750 and the resource metadata of RFC 9728. */
import * as McpError from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Authenticator from "../../Authenticator.js"
import { type Identity, type Service, SignInError } from "../../Authenticator.js"
import { logCrash, logRedacted } from "../../CrashLog.js"
import { errorResponse, type Head, header, jsonResponse, type Response } from "./messages.js"

export interface Admitted {
  /** Its roles and claims follow the Authenticator while `lapsed` runs, so that a connection loses a role in time. */
  readonly identity: Authenticator.Identity
  /** Completes when whatever the request left open must be cut, with the answer for one that has had none yet. */
  readonly lapsed: Effect.Effect<Response | undefined>
}

const wellKnown = "/.well-known/oauth-protected-resource"

/** Access tokens often last minutes, and cutting a POST can cancel its call. A revoked token gets no such grace. */
const callGraceMillis = 3_600_000

const errorCodes = { Missing: undefined, Invalid: "invalid_token", InsufficientScope: "insufficient_scope" }

const metadataUrlOf = ({ url }: Authenticator.Resource): URL =>
  new URL(wellKnown + new URL(url).pathname.replace(/\/$/, ""), url)

const quoted = (text: string): string => `"${text.replace(/[^ -~]|["\\]/g, "'")}"`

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
): Effect.Effect<SignInError | undefined> =>
  Effect.suspend(() => authenticator.authenticate(token, { graceMillis })).pipe(
    Effect.map(onAccepted),
    Effect.delay(recheckMillis),
    Effect.forever,
    Effect.merge,
    Effect.catchAllDefect((defect) => Effect.as(logCrash("Checking a token failed", defect), undefined))
  )

const cutOff = "The token can no longer be checked, so the request was cut off. It may have run."

/** A caller whose token may still be good is told to try again. Any other is only cut off. */
const lastAnswer = (error: SignInError | undefined): Response | undefined =>
  error?.reason === "Unavailable" ? errorResponse(503, McpError.unavailable(cutOff)) : undefined

export class SignIn {
  constructor(readonly authenticator: Authenticator.Service) {}

  /** The names by which clients are told to come. */
  get hosts(): ReadonlyArray<string> {
    const { resource } = this.authenticator
    return resource === undefined ? [] : [new URL(resource.url).hostname]
  }

  /** Fails with the response that refuses the request. */
  admit({ method, headers }: Head): Effect.Effect<Admitted, Response> {
    const { authenticator } = this
    const grace = method === "POST" ? callGraceMillis : 0
    return bearerOf(header(headers, "authorization")).pipe(
      Effect.flatMap((token) =>
        Effect.map(authenticator.authenticate(token), ({ principal, roles, claims }) => {
          const identity = { principal, roles, claims }
          const update = (fresh: Authenticator.Identity) => {
            identity.roles = fresh.roles
            identity.claims = fresh.claims
          }
          const lapsing = Effect.suspend(() => Effect.map(lapsed(authenticator, token, grace, update), lastAnswer))
          return { identity, lapsed: lapsing }
        })
      ),
      Effect.catchAllCause((cause) =>
        Cause.isFailType(cause)
          ? Effect.fail(this.refusal(cause.error))
          : Effect.andThen(
              logRedacted("Signing in failed", cause),
              Effect.fail(errorResponse(500, "Signing in failed"))
            )
      )
    )
  }

  /** The answer to a request for the metadata, if that is what this is. */
  metadata({ method, url }: Head): Response | undefined {
    const { resource } = this.authenticator
    const [path] = url.split("?", 1)
    if (resource === undefined || method !== "GET") return undefined
    if (path !== wellKnown && path !== metadataUrlOf(resource).pathname) return undefined
    const document = {
      resource: resource.url,
      authorization_servers: [resource.issuer],
      scopes_supported: resource.scopes.length === 0 ? undefined : resource.scopes,
      bearer_methods_supported: ["header"]
    }
    return jsonResponse(200, JSON.stringify(document))
  }

  private refusal({ reason, message }: Authenticator.SignInError): Response {
    if (reason === "Unavailable") return errorResponse(503, McpError.unavailable(message))
    const { resource } = this.authenticator
    const error = errorCodes[reason]
    const parameters = {
      realm: "signalbox",
      error,
      error_description: error && message,
      scope: resource?.scopes.join(" "),
      resource_metadata: resource && metadataUrlOf(resource).href
    }
    const challenge = Object.entries(parameters).flatMap(([name, is]) => (is ? [`${name}=${quoted(is)}`] : []))
    const response = errorResponse(reason === "InsufficientScope" ? 403 : 401, message)
    return { ...response, headers: { ...response.headers, "www-authenticate": `Bearer ${challenge.join(", ")}` } }
  }
}
