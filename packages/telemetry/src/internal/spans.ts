/** A span for each request, named as in OpenTelemetry's conventions for MCP and for generative AI. */
import { hash } from "node:crypto"
import type { Route } from "@signalbox/core/Handler"
import type { Observation, Service } from "@signalbox/core/Observer"
import type { Entry } from "@signalbox/core/TapeRecorder"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { McpError } from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import * as Cause from "effect/Cause"
import type * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Tracer from "effect/Tracer"
import { consultationOf } from "./facts.js"

type Attributes = Readonly<Record<string, string | number | ReadonlyArray<string> | undefined>>

interface Setting {
  readonly tracer: Tracer.Tracer
  readonly clock: Clock.Clock
  /** Hears of every request that ends, sampled or not. */
  readonly onEnd: Observation["end"] | undefined
}

const maxLength = 256

const networks = { stdio: "pipe", http: "tcp", sse: "tcp", websocket: "tcp", memory: undefined }

const providerNames: Readonly<Record<string, string>> = { google: "gcp.gen_ai", xai: "x_ai" }

/** A later version may add fields. */
const traceparent = /^(?!ff|00.{54})[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/

const callersSpan = (text: unknown): Tracer.ExternalSpan | undefined => {
  if (typeof text !== "string") return undefined
  const [, traceId, spanId = "", flags = ""] = traceparent.exec(text) ?? []
  return traceId === undefined
    ? undefined
    : Tracer.externalSpan({ traceId, spanId, sampled: Number.parseInt(flags, 16) % 2 === 1 })
}

const targetOf = ({ method, params }: Mcp.Request): string | undefined =>
  (method === "tools/call" || method === "prompts/get") && typeof params.name === "string" ? params.name : undefined

const ofRequest = (request: Mcp.Request): Attributes => ({
  "mcp.method.name": request.method,
  ...(request.method === "tools/call"
    ? { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": targetOf(request) }
    : { "gen_ai.prompt.name": targetOf(request) })
})

const ofConsultation = (entry: Entry): Attributes | undefined => {
  const consultation = consultationOf(entry)
  if (consultation === undefined) return undefined
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": providerNames[consultation.provider] ?? consultation.provider,
    "gen_ai.request.model": consultation.model,
    "gen_ai.usage.input_tokens": consultation.input,
    "gen_ai.usage.cache_read.input_tokens": consultation.cachedInput,
    "gen_ai.usage.output_tokens": consultation.output,
    "signalbox.cost": consultation.cost
  }
}

const ofEntry = (entry: Entry): Attributes => ({
  ...(ofConsultation(entry) ?? ofRequest(entry)),
  // Without sign-in, a session's id is all it takes to use the session.
  "mcp.session.id": entry.session && hash("sha256", entry.session).slice(0, 32),
  "network.transport": networks[entry.transport],
  "enduser.id": entry.principal,
  "signalbox.call.id": entry.id,
  "signalbox.server": entry.server,
  "signalbox.origin": entry.origin,
  "signalbox.outcome": entry.outcome,
  "signalbox.decisions":
    entry.decisions.length === 0 ? undefined : entry.decisions.map(({ rule, action }) => `${rule}: ${action}`)
})

const toolError = (result: Mcp.Result | undefined) => (result?.isError === true ? "tool_error" : undefined)

/** A JSON-RPC error's code, or a word for another kind of failure. */
type Fault = number | string | undefined

const faultOf = (exit: Exit.Exit<Mcp.Result, unknown>): Fault => {
  if (Exit.isSuccess(exit)) return toolError(exit.value)
  if (Cause.isInterruptedOnly(exit.cause)) return "cancelled"
  const error = Cause.squash(exit.cause)
  return error instanceof McpError ? error.code : "no_answer"
}

const open = ({ tracer, clock }: Setting, name: string, kind: Tracer.SpanKind, parent: Tracer.AnySpan | undefined) =>
  tracer.span(
    name.slice(0, maxLength),
    Option.fromNullable(parent),
    Context.empty(),
    [],
    clock.unsafeCurrentTimeNanos(),
    kind
  )

const close = ({ clock }: Setting, span: Tracer.Span, attributes: Attributes, fault: Fault): void => {
  const type = fault?.toString()
  const all = {
    ...attributes,
    "error.type": type,
    "rpc.response.status_code": typeof fault === "number" ? type : undefined
  }
  for (const [key, value] of Object.entries(all)) {
    if (value !== undefined) span.attribute(key, typeof value === "string" ? value.slice(0, maxLength) : value)
  }
  span.end(clock.unsafeCurrentTimeNanos(), type === undefined ? Exit.void : Exit.fail(type))
}

const nameOf = (request: Mcp.Request): string => [request.method, targetOf(request)].join(" ").trimEnd()

class Traced implements Observation {
  private readonly span: Tracer.Span
  /** The caller's trace keys. The inner calls of a model have no `_meta` of their own to carry them in. */
  private readonly carried: Readonly<Record<string, unknown>>

  constructor(
    private readonly setting: Setting,
    request: Mcp.Request,
    parent: Traced | undefined
  ) {
    if (parent !== undefined) {
      const isConsultation = request.method === "signalbox/consult"
      const name = isConsultation ? `chat ${request.params.model}` : nameOf(request)
      this.span = open(setting, name, isConsultation ? "client" : "internal", parent.span)
      this.carried = parent.carried
      return
    }
    const { traceparent, tracestate } = Meta.of(request.params)
    const caller = callersSpan(traceparent)
    this.span = open(setting, nameOf(request), "server", caller)
    this.carried = caller === undefined ? {} : { traceparent, ...(tracestate !== undefined && { tracestate }) }
  }

  around<A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E> {
    return Effect.withTracer(Effect.withParentSpan(work, this.span), this.setting.tracer)
  }

  readonly forward: NonNullable<Observation["forward"]> = (request, server, send) => {
    const { setting, carried } = this
    const sendWith = (keys: typeof carried) => send({ ...request, params: Meta.add(request.params, keys) })
    if (!this.span.sampled) return carried.traceparent === undefined ? send(request) : sendWith(carried)
    return Effect.acquireUseRelease(
      Effect.sync(() => open(setting, nameOf(request), "client", this.span)),
      ({ traceId, spanId }) => sendWith({ ...carried, traceparent: `00-${traceId}-${spanId}-01` }),
      (span, exit) =>
        Effect.sync(() => close(setting, span, { ...ofRequest(request), "signalbox.server": server }, faultOf(exit)))
    )
  }

  end(entry: Entry, route: Route | undefined): void {
    this.setting.onEnd?.(entry, route)
    this.endRound(entry)
  }

  endRound(entry: Entry): void {
    const fault = entry.outcome === "cancelled" ? "cancelled" : (entry.error?.code ?? toolError(entry.result))
    close(this.setting, this.span, ofEntry(entry), fault)
  }
}

export const begin =
  (setting: Setting): Service["begin"] =>
  (request, parent) =>
    new Traced(setting, request, parent instanceof Traced ? parent : undefined)
