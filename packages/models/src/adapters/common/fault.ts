import { hider } from "@signalbox/shared/Secrets"
import { shorten } from "@signalbox/shared/Wording"
import * as Data from "effect/Data"
import { oneLine } from "../../internal/text.js"
import { type AdapterError, PromptTooLong, ProviderError } from "../../ModelError.js"
import { count, isObject, type Json, list, object, objects, parse, string } from "./json.js"

/** One failed attempt, before it is known whether another will follow. Its text may still hold a key. */
export class Fault extends Data.TaggedError("Fault")<{
  readonly reason: ProviderError["reason"] | "TooLong"
  readonly detail: string
  readonly retry: boolean
  readonly status?: number | undefined
  /** How long the provider asked us to wait. */
  readonly waitMillis?: number | undefined
  /** The window that a `TooLong` names. */
  readonly limit?: number | undefined
}> {}

const MAX_DETAIL = 600

const QUOTA_CODE = /insufficient_quota|credit_balance_exhausted|spend_limit|billing_(error|hard_limit|not_active)/
// xAI and Anthropic say this in words only. Gemini's per-minute limit also speaks of quota, so that word is no sign.
const QUOTA_TEXT = /available credits|spending limit|credit balance is too low|(any|insufficient) credits/i
const AUTH_CODE = /invalid_api_key|authentication_error|permission_error|API_KEY_INVALID|UNAUTHENTICATED/
const AUTH_TEXT = /incorrect api key|api key not valid/i
const TOO_LONG_CODE = /context_length_exceeded|exceed_context_size_error|request_too_large/
const TOO_LONG_TEXT = new RegExp(
  [
    /(prompt|input) (is )?too long/,
    /maximum (context|prompt|model|allowed input) length/,
    /exceed(s|ed)? (the )?(available |max )?(context|model token limit)/,
    /context (window|length) exceed/,
    /(longer|greater) than the (model'?s )?context length/,
    /context length of only/,
    /reduce the length of the messages/,
    /tokens \+ `?max_new_tokens`? must be/,
    /range of input length should be/,
    /exceeds the maximum number of tokens/,
    /request too large for/
  ]
    .map(({ source }) => source)
    .join("|"),
  "i"
)
const NAMED_LIMIT =
  /length (?:is|of|of only) (\d[\d,]*)|> (\d+) maximum|tokens allowed \(?(\d+)|context (?:size|length) \((\d[\d,]*)|must be <= (\d+)/i
/** "try again in 1m2.5s", "retry in 20ms", "retry after 11 seconds". */
const WAIT_TEXT = /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:h|m|s)[a-z]* ?){1,3})/i
const RATE_CODE = /rate_limit|RESOURCE_EXHAUSTED/
const INVALID_CODE = /invalid|not_found|policy|image/i

/** Errors come nested, flat, as bare text, or (from Google) in an array of one. */
const outerErrorOf = (body: unknown): Json => {
  const outer = object(list(body)[0] ?? body)
  if (isObject(outer.error)) return outer.error
  return { ...outer, message: [body, outer.error, outer.message, outer.detail].map(string).find(Boolean) }
}

/** A router says only that its provider failed, and passes that one's error on as `metadata.raw`. */
const errorOf = (body: unknown): Json => {
  const error = outerErrorOf(body)
  const { raw, provider_name } = object(error.metadata)
  if (!raw) return error
  const inner = outerErrorOf(parse(string(raw)) ?? raw)
  const cause = string(inner.message) || string(raw)
  const message = [error.message, provider_name, cause].map(string).filter(Boolean).join(": ")
  return { ...inner, ...error, type: `${string(inner.type)} ${string(inner.code)}`, message }
}

const codesOf = (error: Json): string =>
  [error.code, error.type, error.status, object(error.details).error_code]
    .concat(objects(error.details).map((detail) => detail.reason))
    .map(string)
    .join(" ")

const isDailyQuota = (error: Json): boolean =>
  objects(error.details).some((detail) =>
    objects(detail.violations).some((violation) => string(violation.quotaId).includes("PerDay"))
  )

const reasonOf = (error: Json, status: number | undefined): Fault["reason"] => {
  const codes = codesOf(error)
  const text = string(error.message)
  if (status === 402 || QUOTA_CODE.test(codes) || QUOTA_TEXT.test(text) || isDailyQuota(error)) return "OutOfQuota"
  if (status === 413 || TOO_LONG_CODE.test(codes) || TOO_LONG_TEXT.test(text)) return "TooLong"
  if (status === 401 || status === 403 || AUTH_CODE.test(codes) || AUTH_TEXT.test(text)) return "Unauthorized"
  if (status === 429 || RATE_CODE.test(codes)) return "RateLimited"
  if (status === undefined) return INVALID_CODE.test(codes) ? "InvalidRequest" : "Unavailable"
  return status >= 500 || status === 408 || status === 409 ? "Unavailable" : "InvalidRequest"
}

type Headers = Readonly<Record<string, string | undefined>>

const MILLIS: ReadonlyArray<readonly [unit: RegExp, millis: number]> = [
  [/^(ms|milli)/i, 1],
  [/^s/i, 1000],
  [/^m/i, 60_000],
  [/^h/i, 3_600_000]
]

/** An error inside a stream has no headers, so its words are all there is. */
const waitInWords = (message: string): number => {
  const parts = [...(WAIT_TEXT.exec(message)?.[1] ?? "").matchAll(/([\d.]+) ?([a-z]+)/gi)]
  const millis = parts.map(
    ([, amount, unit = ""]) => Number(amount) * (MILLIS.find(([name]) => name.test(unit))?.[1] ?? 0)
  )
  return parts.length === 0 ? Number.NaN : Math.round(millis.reduce((sum, part) => sum + part))
}

const askedWait = (error: Json, headers: Headers, now: number): number | undefined => {
  const after = headers["retry-after"] ?? ""
  const googleDelay = objects(error.details).find((detail) => "retryDelay" in detail)?.retryDelay
  return [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - now),
    Number.parseFloat(string(googleDelay)) * 1000,
    waitInWords(string(error.message))
  ].find((millis) => millis >= 0)
}

export interface Failed {
  readonly status: number
  readonly headers: Headers
  readonly now: number
}

/** Reads any provider's error: the body of a failed response, or an error event that followed HTTP 200. */
export const classify = (body: unknown, response?: Failed): Fault => {
  const error = errorOf(body)
  const status = response?.status ?? (count(error.code) || undefined)
  const reason = reasonOf(error, status)
  const detail = string(error.message) || codesOf(error).trim() || "no reason given"
  const advice = response?.headers["x-should-retry"]
  const passing = reason === "RateLimited" || reason === "Unavailable"
  return new Fault({
    reason,
    detail,
    status,
    retry: advice === undefined ? passing : advice === "true" && reason !== "OutOfQuota" && status !== 400,
    waitMillis: askedWait(error, response?.headers ?? {}, response?.now ?? 0),
    limit:
      count(error.n_ctx) || Number(NAMED_LIMIT.exec(detail)?.slice(1).find(Boolean)?.replaceAll(",", "")) || undefined
  })
}

export const badResponse = (detail: string): Fault => new Fault({ reason: "BadResponse", detail, retry: false })

export const lostConnection = (detail: string): Fault => new Fault({ reason: "Network", detail, retry: true })

const HEADLINE: Record<Fault["reason"], string> = {
  Unauthorized: "refused the credentials",
  OutOfQuota: "has no quota or credit left for this account",
  RateLimited: "is limiting the rate of requests",
  InvalidRequest: "refused the request",
  Unavailable: "is unavailable",
  Network: "could not be reached, or hung up",
  BadResponse: "sent a reply that cannot be used",
  TooLong: "found the prompt too long"
}

const printable = (detail: string, secrets: ReadonlyArray<string>): string =>
  shorten(oneLine(hider(secrets)(detail)), MAX_DETAIL)

export interface Blame {
  readonly provider: string
  readonly secrets: ReadonlyArray<string>
  /** Where the user sets the key and the address. */
  readonly settings: { readonly key: string; readonly url: string }
}

const fixFor = (fault: Fault, { settings }: Blame): string => {
  if (fault.reason === "Unauthorized") return ` Check ${settings.key}.`
  if (fault.reason === "Network") return ` Check the connection and ${settings.url}.`
  if (fault.status === 404) return ` Check the model's name and ${settings.url}.`
  return fault.retry && fault.waitMillis ? ` It asks for a wait of ${Math.ceil(fault.waitMillis / 1000)} s.` : ""
}

export const toProviderError = (fault: Fault, blame: Blame, accepted = false): ProviderError => {
  const { provider } = blame
  const { reason, status } = fault
  const detail = printable(fault.detail, blame.secrets).replace(/\.$/, "")
  return new ProviderError({
    provider,
    status,
    ...(accepted && { accepted }),
    reason: reason === "TooLong" ? "InvalidRequest" : reason,
    message: `Provider '${provider}' ${HEADLINE[reason]}${status ? ` (HTTP ${status})` : ""}: ${detail}.${fixFor(fault, blame)}`
  })
}

export const toError = (fault: Fault, blame: Blame, accepted = false): ProviderError | PromptTooLong => {
  const error = toProviderError(fault, blame, accepted)
  return fault.reason === "TooLong"
    ? new PromptTooLong({ provider: blame.provider, message: error.message, limit: fault.limit })
    : error
}

/** Whether the provider turned the request down in these words, so that another form of it may pass. */
export const isRefusalOf = (words: RegExp, error: AdapterError): boolean =>
  error._tag === "ProviderError" && error.reason === "InvalidRequest" && !error.accepted && words.test(error.message)
