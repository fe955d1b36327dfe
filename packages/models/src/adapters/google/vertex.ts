import * as Effect from "effect/Effect"
import { ProviderError } from "../../ModelError.js"
import type { Endpoint } from "../common/http.js"
import { object, string } from "../common/json.js"

export const hostOf = (location: string): string => {
  if (location === "global") return "https://aiplatform.googleapis.com"
  return location === "us" || location === "eu"
    ? `https://aiplatform.${location}.rep.googleapis.com`
    : `https://${location}-aiplatform.googleapis.com`
}

/** The library's messages can quote the credentials file, so only a system code is passed on. */
const noCredentials = (provider: string, cause: unknown): ProviderError => {
  const code = /^E[A-Z]+$/.exec(string(object(cause).code))?.[0]
  return new ProviderError({
    provider,
    reason: "Unauthorized",
    message: `Provider '${provider}' got no access token for Vertex AI${code ? ` (${code})` : ""}. Run 'gcloud auth application-default login', or set GOOGLE_APPLICATION_CREDENTIALS to a credentials file.`
  })
}

/** Headers from Application Default Credentials. The library loads on first use, and keeps its token fresh. */
export const makeAuthorizer = (
  provider: string,
  projectId: string,
  keyFilename: string | undefined
): Effect.Effect<Record<string, string>, ProviderError> => {
  let auth: import("google-auth-library").GoogleAuth | undefined
  return Effect.tryPromise({
    try: async () => {
      const { GoogleAuth } = await import("google-auth-library")
      auth ??= new GoogleAuth({ projectId, keyFilename, scopes: "https://www.googleapis.com/auth/cloud-platform" })
      return Object.fromEntries(await auth.getRequestHeaders())
    },
    catch: (cause) => {
      // The library remembers a failure, and the user may log in before the next call.
      auth = undefined
      return noCredentials(provider, cause)
    }
  })
}

export const withToken = (endpoint: Endpoint, token: Record<string, string>): Endpoint => ({
  ...endpoint,
  headers: { ...endpoint.headers, ...token },
  secrets: [(token.authorization ?? "").replace("Bearer ", "")]
})
