import * as HttpBody from "@effect/platform/HttpBody"
import * as HttpClient from "@effect/platform/HttpClient"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import { printJson } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { CallContext } from "../../Adapter.js"
import type { AdapterError } from "../../ModelError.js"
import type { Step } from "../../ToolLoop.js"
import { type Activity, assemble, MAX_EVENT_CHARACTERS, type Reader, split } from "./events.js"
import { type Blame, badResponse, classify, Fault, lostConnection, toError } from "./fault.js"
import { isObject, type Json, object, parse, string } from "./json.js"

/** One provider's server, and how to be let in. */
export interface Endpoint extends Blame {
  readonly client: HttpClient.HttpClient
  /** Without a trailing slash. */
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
  /** Gives the headers of a request that must be signed. */
  readonly sign?: (request: Unsigned) => Effect.Effect<Endpoint["headers"]>
}

interface Unsigned extends Pick<Endpoint, "url" | "headers"> {
  readonly body: string | null
}

/** A POST when it has a body, otherwise a GET. */
export interface Request {
  readonly path: string
  readonly body?: Json
}

type Progress = (message: string) => Effect.Effect<void>

const MAX_ERROR_CHARACTERS = 64 * 1024

const MAX_RETRIES = 3
/** Past this, the caller is better served by an error that names the wait. */
const MAX_WAIT_MILLIS = 120_000

const backoff = Schedule.exponential("500 millis").pipe(
  Schedule.jitteredWith({ min: 0.75, max: 1 }),
  Schedule.intersect(Schedule.recurs(MAX_RETRIES)),
  Schedule.passthrough<unknown, Fault, never>,
  Schedule.whileInput((fault: Fault) => fault.retry && (fault.waitMillis ?? 0) <= MAX_WAIT_MILLIS)
)

/** Tries again after a passing fault: as late as the provider asks, or else after a doubling, jittered wait. */
export const retrying = <A>(
  attempt: Effect.Effect<A, Fault>,
  progress: (message: string) => Effect.Effect<void>
): Effect.Effect<A, Fault> =>
  Effect.retry(
    attempt,
    Schedule.modifyDelayEffect(backoff, (fault, delay) => {
      const wait = fault.waitMillis ?? Duration.toMillis(delay)
      const cause = fault.status ? `HTTP ${fault.status}` : fault.reason.replace(/\B(?=[A-Z])/g, " ").toLowerCase()
      return Effect.as(progress(`Retrying in ${Math.ceil(wait / 1000)} s (${cause})`), wait)
    })
  )

/** The system's own word, such as ECONNREFUSED. The errors around it hold the request, and with it the key. */
const codeOf = (error: unknown, depth = 0): string =>
  depth > 4 ? "the connection failed" : string(object(error).code) || codeOf(object(error).cause, depth + 1)

const bytesOf = (response: HttpClientResponse): Stream.Stream<Uint8Array, Fault> =>
  Stream.mapError(response.stream, (error) => lostConnection(codeOf(error)))

/** Stops reading once past the limit. */
const textOf = (response: HttpClientResponse, limit: number): Effect.Effect<string, Fault> =>
  Stream.runFoldWhile(
    Stream.decodeText(bytesOf(response)),
    "",
    (text) => text.length <= limit,
    (text, more) => text + more
  )

const wholeOf = (response: HttpClientResponse): Effect.Effect<string, Fault> =>
  Effect.filterOrFail(
    textOf(response, MAX_EVENT_CHARACTERS),
    (text) => text.length <= MAX_EVENT_CHARACTERS,
    () => badResponse(`the reply is larger than ${MAX_EVENT_CHARACTERS / 2 ** 20} MiB`)
  )

const isPage = (response: HttpClientResponse): boolean => response.headers["content-type"]?.includes("html") === true

const refusalOf = (response: HttpClientResponse): Effect.Effect<never, Fault> =>
  Effect.gen(function* () {
    const { status, headers } = response
    if (status === 403 && isPage(response)) {
      const detail = "a web page refused the request, which points to a firewall or a proxy"
      return yield* new Fault({ reason: "Network", detail, status, retry: false })
    }
    const text = yield* Effect.orElseSucceed(textOf(response, MAX_ERROR_CHARACTERS), () => "")
    const content = isPage(response) ? "a web page" : text
    const body = status < 400 ? "a redirect, which is not followed" : content
    return yield* classify(parse(body) ?? body, { status, headers, now: yield* Clock.currentTimeMillis })
  })

/** Providers refuse half of a surrogate pair anywhere in a request. JSON writes only such halves as `\udXXX`. */
const wellFormedJson = (body: Json): string => {
  const text = printJson(body)
  if (!text.includes("\\ud")) return text
  return text.replace(/\\(?:\\|ud[89a-f][\da-f]{2})/g, (escaped) => (escaped.length === 2 ? escaped : "\ufffd"))
}

/** Closing the scope closes the request, however far it got. */
const open = Effect.fnUntraced(function* (
  endpoint: Endpoint,
  { path, body }: Request
): Effect.fn.Return<HttpClientResponse, Fault, Scope.Scope> {
  const [base, query] = endpoint.url.split("?")
  const url = `${base}${path}${query === undefined ? "" : `${path.includes("?") ? "&" : "?"}${query}`}`
  const text = body === undefined ? null : wellFormedJson(body)
  const headers = endpoint.sign
    ? yield* endpoint.sign({ url, headers: endpoint.headers, body: text })
    : endpoint.headers
  const request =
    text === null
      ? HttpClientRequest.get(url, { headers })
      : HttpClientRequest.post(url, { headers, body: HttpBody.text(text, "application/json") })
  // A span would record the headers, and send our trace ids to the provider.
  const client = HttpClient.withScope(HttpClient.withTracerDisabledWhen(endpoint.client, () => true))
  const response = yield* Effect.mapError(client.execute(request), (error) => lostConnection(codeOf(error)))
  if (response.status >= 300) return yield* refusalOf(response)
  if (isPage(response)) return yield* badResponse(`a web page. Check ${endpoint.settings.url}`)
  return response
})

/** One attempt at a request. It gives `undefined` if the reply is not JSON. */
export const anyJson = (endpoint: Endpoint, request: Request): Effect.Effect<unknown, Fault> =>
  Effect.map(Effect.scoped(Effect.flatMap(open(endpoint, request), wholeOf)), parse)

/** One attempt at a request that is answered with a JSON object. */
export const json = (endpoint: Endpoint, request: Request): Effect.Effect<Json, Fault> =>
  Effect.filterOrFail(anyJson(endpoint, request), isObject, () => badResponse("the reply is not a JSON object"))

const describe = (progress: Progress): ((activity: Activity) => Effect.Effect<void>) => {
  let written = 0
  return ({ doing, text = "" }) => {
    if (doing !== "Writing") return progress(doing)
    written += text.length
    return progress(`Writing (${written} characters)`)
  }
}

/** One attempt at a streamed request. A server that answers with plain JSON instead has sent a single event. */
const stream = <A>(
  endpoint: Endpoint,
  request: Request,
  reader: Reader<A>,
  { progress, received, written }: CallContext,
  accepted: () => void
): Effect.Effect<A, Fault> =>
  Effect.gen(function* () {
    const response = yield* open(endpoint, request)
    const isWhole = response.headers["content-type"]?.includes("application/json")
    const events = isWhole ? Stream.fromEffect(wholeOf(response)) : split(bytesOf(response))
    const report = describe(progress)
    const onActivity = (activity: Activity) => {
      accepted()
      received?.(activity.text ?? "")
      if (activity.doing === "Writing") written?.(activity.text ?? "")
      return report(activity)
    }
    // A provider that hangs up after saying 200 has begun to work. One that sends an error first has not.
    return yield* Effect.tapError(assemble(events, reader, onActivity), (fault) =>
      fault.reason === "Network" ? Effect.sync(accepted) : Effect.void
    )
  }).pipe(Effect.scoped)

const RESENT = "A reply broke off and was requested again. The provider may bill both, so both are counted."

/** Asks for one reply, with retries. */
export const exchange = <A extends Step>(
  endpoint: Endpoint,
  request: Request,
  makeReader: () => Reader<A>,
  context: CallContext
): Effect.Effect<A, AdapterError> =>
  Effect.suspend(() => {
    let isAccepted = false
    let wasResent = false
    const attempt = Effect.gen(function* () {
      if (isAccepted) {
        wasResent = true
        yield* context.resending ?? Effect.void
      }
      isAccepted = false
      const step = yield* stream(endpoint, request, makeReader(), context, () => {
        isAccepted = true
      })
      return wasResent ? { ...step, notices: [...(step.notices ?? []), RESENT] } : step
    })
    return Effect.mapError(retrying(attempt, context.progress), (fault) => toError(fault, endpoint, isAccepted))
  })
