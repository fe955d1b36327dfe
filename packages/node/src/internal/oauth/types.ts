import { ClientError } from "@signalbox/core/ClientError"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** Takes a person to the authorization server and back. */
export interface Browser {
  readonly redirectUri: string
  /** Returns the URL to which the person was sent back. */
  visit(authorizationUrl: URL): Effect.Effect<URL, ClientError>
}

export interface Options {
  /** Made for each sign-in; see `loopback`. Without it, stored tokens are used and renewed, and nobody is asked. */
  readonly browser?: Effect.Effect<Browser, ClientError, Scope.Scope> | undefined
  /** A client that is registered already. Without it, one is registered. */
  readonly clientId?: string | undefined
  readonly clientSecret?: string | undefined
  /** The authorization server that `clientId` belongs to. No other is given it. */
  readonly issuer?: string | undefined
  /** The URL of a Client ID Metadata Document, used where the authorization server takes those. */
  readonly clientMetadataUrl?: string | undefined
  readonly clientName?: string | undefined
  /** Asked for beside those that the server names. */
  readonly scopes?: ReadonlyArray<string> | undefined
  /** "client_credentials" signs in as the client itself, with its secret and no person. */
  readonly grant?: "authorization_code" | "client_credentials" | undefined
  /** @internal Ends the error that says that a sign-in is needed. It is given the scopes, if more are wanted. */
  readonly advice?: ((scopes: ReadonlyArray<string>) => string) | undefined
}

export const unauthorized = (message: string): ClientError => new ClientError({ reason: "Unauthorized", message })

export const words = (text: string | undefined): ReadonlyArray<string> => text?.split(" ").filter(Boolean) ?? []
