/** Encrypts `requestState`, and binds it to one principal and one request. The client can neither read nor change it. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { asText, canonical, parseJson, printJson } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import * as Redacted from "effect/Redacted"
import { SigningKey } from "../../SigningKey.js"

export const lifetimeMinutes = 60

export interface Seal<A> {
  close(content: A, request: Mcp.Request, principal: string): Effect.Effect<string, McpError.McpError>
  /** Fails unless the request's state was closed for this request and principal, within its lifetime. */
  open(request: Mcp.Request, principal: string): Effect.Effect<A, McpError.McpError>
}

export const invalidState = (why: string): McpError.McpError =>
  McpError.invalidParams(`Invalid requestState: ${why}. Send the call again without it.`)

/** The parameters of the cipher, which authenticate all that the rounds of a call have in common. */
const cipher = (iv: Uint8Array<ArrayBuffer>, { method, params }: Mcp.Request, principal: string) => {
  const { _meta, inputResponses: _, requestState: __, arguments: args = {}, ...rest } = params
  return { name: "AES-GCM", iv, additionalData: new TextEncoder().encode(canonical([principal, method, args, rest])) }
}

const bytesOf = (decoded: Either.Either<Uint8Array, unknown>) => new Uint8Array(Either.getOrElse(decoded, () => []))

export const make = <A>(): Effect.Effect<Seal<A>, never, SigningKey> =>
  Effect.gen(function* () {
    const signingKey = yield* SigningKey
    const key = signingKey.bytes.pipe(
      Effect.mapError(({ message }) => McpError.internal(message)),
      Effect.flatMap((bytes) =>
        Effect.promise(() =>
          crypto.subtle.importKey("raw", new Uint8Array(Redacted.value(bytes)), "HKDF", false, ["deriveKey"])
        )
      ),
      Effect.flatMap((secret) => {
        const purpose = { salt: new Uint8Array(), info: new TextEncoder().encode("requestState") }
        const derivation = { name: "HKDF", hash: "SHA-256", ...purpose }
        return Effect.promise(() =>
          crypto.subtle.deriveKey(derivation, secret, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"])
        )
      })
    )

    return {
      close: Effect.fnUntraced(function* (content, request, principal) {
        const expiresAt = (yield* Clock.currentTimeMillis) + lifetimeMinutes * 60_000
        const plain = new TextEncoder().encode(printJson({ content, expiresAt }))
        const iv = crypto.getRandomValues(new Uint8Array(12))
        const secret = yield* key
        const body = yield* Effect.promise(() => crypto.subtle.encrypt(cipher(iv, request, principal), secret, plain))
        return `${Encoding.encodeBase64Url(new Uint8Array(body))}.${Encoding.encodeHex(iv)}`
      }),

      open: Effect.fnUntraced(function* (request, principal) {
        const [, text = "", hex = ""] = /^([\w-]+)\.([0-9a-f]{24})$/.exec(asText(request.params.requestState)) ?? []
        const body = bytesOf(Encoding.decodeBase64Url(text))
        const iv = bytesOf(Encoding.decodeHex(hex))
        const secret = yield* key
        const plain = yield* Effect.tryPromise({
          try: () => crypto.subtle.decrypt(cipher(iv, request, principal), secret, body),
          catch: () => invalidState("it was changed, or belongs to another call")
        })
        const { content, expiresAt }: { content: A; expiresAt: number } = parseJson(new TextDecoder().decode(plain))
        if (expiresAt > (yield* Clock.currentTimeMillis)) return content
        return yield* invalidState(`it is over ${lifetimeMinutes} minutes old`)
      })
    }
  })
