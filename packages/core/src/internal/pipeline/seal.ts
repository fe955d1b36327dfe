import { asText, canonical, type JsonObject, parseJson, printJson } from "@signalbox/protocol/internal/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import * as Redacted from "effect/Redacted"
import { PauseController } from "../../PauseController.js"
import { SigningKey } from "../../SigningKey.js"
import type { StoreError } from "../../StoreError.js"
import type { Approval } from "./Passage.js"

const lifetimeMinutes = 60

/** What one round of a call leaves for the next. */
export interface Carried {
  /** The Handler's own `requestState`. */
  readonly state?: string | undefined
  readonly approvals?: Readonly<Record<string, Approval>> | undefined
  /** Answers that an interceptor gave in the client's place. */
  readonly answers?: JsonObject | undefined
  /** The questions that the client was asked, so that its answers can meet the chain as their responses. */
  readonly asked?: Readonly<Record<string, Mcp.Request>> | undefined
}

interface Payload extends Carried {
  readonly expiresAt: number
  readonly nonce: string
}

/** Signs `requestState`, which binds it to one principal and one request. The client can read it, but not change it. */
export interface Seal {
  close(carried: Carried, request: Mcp.Request, principal: string): Effect.Effect<string, McpError.McpError>
  open(request: Mcp.Request, principal: string): Effect.Effect<Carried, McpError.McpError>
}

const signedBytes = (body: string, { method, params }: Mcp.Request, principal: string) => {
  const { _meta, inputResponses: _, requestState: __, arguments: args = {}, ...rest } = params
  return new TextEncoder().encode(canonical([body, principal, method, args, rest]))
}

const refuse = (why: string) => McpError.invalidParams(`Invalid requestState: ${why}. Send the call again without it.`)

const storeFailed = ({ message }: StoreError) => McpError.internal(message)

export const make: Effect.Effect<Seal, never, SigningKey | PauseController> = Effect.gen(function* () {
  const pauses = yield* PauseController
  const key = Effect.flatMap(Effect.mapError((yield* SigningKey).bytes, storeFailed), (bytes) =>
    Effect.promise(() =>
      crypto.subtle.importKey("raw", new Uint8Array(Redacted.value(bytes)), { name: "HMAC", hash: "SHA-256" }, false, [
        "sign",
        "verify"
      ])
    )
  )
  return {
    close: Effect.fnUntraced(function* (carried, request, principal) {
      const expiresAt = (yield* Clock.currentTimeMillis) + lifetimeMinutes * 60_000
      const payload: Payload = { ...carried, expiresAt, nonce: crypto.randomUUID() }
      const body = Encoding.encodeBase64Url(printJson(payload))
      const secret = yield* key
      const mac = yield* Effect.promise(() => crypto.subtle.sign("HMAC", secret, signedBytes(body, request, principal)))
      return `${body}.${Encoding.encodeHex(new Uint8Array(mac))}`
    }),
    open: Effect.fnUntraced(function* (request, principal) {
      const [, body = "", hex = ""] = /^([\w-]+)\.([0-9a-f]{64})$/.exec(asText(request.params.requestState)) ?? []
      const mac = new Uint8Array(Either.getOrElse(Encoding.decodeHex(hex), () => []))
      const secret = yield* key
      const signed = signedBytes(body, request, principal)
      if (!(yield* Effect.promise(() => crypto.subtle.verify("HMAC", secret, mac, signed)))) {
        return yield* refuse("it was changed, or belongs to another call")
      }
      const payload: Payload = parseJson(Either.getOrThrow(Encoding.decodeBase64UrlString(body)))
      if (payload.expiresAt <= (yield* Clock.currentTimeMillis)) {
        return yield* refuse(`it is over ${lifetimeMinutes} minutes old`)
      }
      if (payload.approvals === undefined) return payload
      const isFirstUse = yield* Effect.mapError(pauses.redeem(payload.nonce, payload.expiresAt), storeFailed)
      return isFirstUse ? payload : yield* refuse("the approval in it has been used")
    })
  }
})

/** The request as its Handler expects it. */
export const unwrap = ({ method, params }: Mcp.Request, { state, answers }: Carried): Mcp.Request => {
  const { requestState: _, ...rest } = params
  return {
    method,
    params: {
      ...rest,
      ...(state !== undefined && { requestState: state }),
      ...(answers !== undefined && { inputResponses: Object.assign({}, params.inputResponses, answers) })
    }
  }
}
