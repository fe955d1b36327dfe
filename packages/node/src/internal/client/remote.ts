import type { IncomingMessage } from "node:http"
import { ClientError } from "@signalbox/core/ClientError"
import * as Effect from "effect/Effect"

/** What a server said in refusing a request with status 401 or 403. */
export interface Challenge {
  readonly url: URL
  readonly status: number
  /** The `WWW-Authenticate` header. */
  readonly header: string | undefined
  /** The token that was refused, if one was sent. */
  readonly token: string | undefined
  /** How many times this request was refused before. */
  readonly attempt: number
  /** False for requests that the transport makes by itself, for which nobody should be disturbed. */
  readonly mayPrompt: boolean
}

/** Supplies bearer tokens. `OAuth.make` returns one. */
export interface Authorizer {
  token(url: URL): Effect.Effect<string | undefined, ClientError>
  /** Returns when `token` has a better one. The request is then sent again. */
  refused(challenge: Challenge): Effect.Effect<void, ClientError>
}

export interface RemoteOptions {
  readonly url: string | URL
  readonly headers?: Readonly<Record<string, string>> | undefined
  readonly auth?: Authorizer | undefined
  readonly maxMessageBytes?: number | undefined
}

/** The origin alone, since a path or a query may hold a key. */
export const labelOf = ({ url }: RemoteOptions): string =>
  URL.canParse(String(url)) && new URL(url).origin !== "null" ? new URL(url).origin : "The server"

export const parseUrl = ({ url }: RemoteOptions, schemes: ReadonlyArray<string>): Effect.Effect<URL, ClientError> =>
  URL.canParse(String(url)) && schemes.includes(new URL(url).protocol)
    ? Effect.succeed(new URL(url))
    : new ClientError({ reason: "Unreachable", message: `Its URL must begin with ${schemes.join("// or ")}//` })

const explanations: Readonly<Record<string, string>> = {
  ECONNREFUSED: "Nothing listens there",
  ENOTFOUND: "There is no such host",
  EAI_AGAIN: "The host name could not be looked up",
  ECONNRESET: "The connection was reset"
}

export const describe = ({ code, message }: NodeJS.ErrnoException): string => {
  const explanation = explanations[code ?? ""]
  return explanation === undefined ? message || String(code) : `${explanation} (${code})`
}

/** `proxy` is the variable that names the proxy in use. */
export const unreachable = (error: unknown, proxy?: string): ClientError => {
  const route = proxy === undefined ? "" : `It cannot be reached through the proxy in ${proxy}. `
  return new ClientError({ reason: "Unreachable", message: route + describe(error as Error) })
}

export const isDenial = (status: number): boolean => status === 401 || status === 403

export const refusal = (status: number, detail = ""): ClientError =>
  new ClientError({
    reason: isDenial(status) ? "Unauthorized" : "Refused",
    message: `It answered with HTTP status ${status}${detail && `: ${detail}`}`,
    status
  })

/** A refusal that gives no reason of its own. */
export const refusalIn = (response: IncomingMessage): ClientError => {
  const status = response.statusCode ?? 0
  if (status === 407) return refusal(status, "the proxy wants a user and a password in its URL")
  if (status !== 403 || denialIn(response) !== undefined) return refusal(status)
  return refusal(
    status,
    "it names no way to log in, so a firewall may have stopped the request, or a key may lack rights"
  )
}

type Verdict = Pick<Challenge, "status" | "header">

/** Status 403 without a challenge is what a firewall answers, and no token would help. */
export const denialIn = ({ statusCode: status = 0, headers }: IncomingMessage): Verdict | undefined => {
  const header = headers["www-authenticate"]
  return status === 401 || (status === 403 && header !== undefined) ? { status, header } : undefined
}

/** Makes a request with the current token, and again with a better one for as long as `auth` can get one. */
export const authorized = <A>(
  auth: Authorizer | undefined,
  target: Pick<Challenge, "url" | "mayPrompt">,
  request: (headers: Record<string, string>) => Effect.Effect<A, ClientError>,
  /** Returns the denial in a reply, if it is one, and disposes of that reply. */
  denial: (reply: A) => Verdict | undefined
): Effect.Effect<A, ClientError> =>
  auth === undefined
    ? request({})
    : Effect.gen(function* () {
        for (let attempt = 0; ; attempt++) {
          const token = yield* auth.token(target.url)
          const reply = yield* request(token === undefined ? {} : { authorization: `Bearer ${token}` })
          const denied = denial(reply)
          if (denied === undefined) return reply
          yield* auth.refused({ ...denied, ...target, token, attempt })
        }
      })

/** The URL that a server's tokens are asked for and kept under, whichever transport reaches it. */
export const signInUrl = (url: string | URL): URL => new URL(new URL(url).href.replace(/^ws/, "http"))
