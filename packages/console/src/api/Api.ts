/** The console's HTTP API. It serves its own OpenAPI description at `/console/api/openapi.json`. */
import * as HttpApi from "@effect/platform/HttpApi"
import * as Endpoint from "@effect/platform/HttpApiEndpoint"
import * as Group from "@effect/platform/HttpApiGroup"
import * as HttpApiMiddleware from "@effect/platform/HttpApiMiddleware"
import * as HttpApiSchema from "@effect/platform/HttpApiSchema"
import * as HttpApiSecurity from "@effect/platform/HttpApiSecurity"
import * as OpenApi from "@effect/platform/OpenApi"
import type { Identity } from "@signalbox/core/Authenticator"
import { InvalidDecision, NotWaiting } from "@signalbox/core/PauseController"
import { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Forbidden, Invalid, NotFound, TooLarge, Unauthorized, Unavailable } from "./Refusal.js"
import * as Shapes from "./Shapes.js"

export interface Visit extends Identity {
  /** Completes when the token is no longer accepted, or has lost a role. */
  readonly lapsed: Effect.Effect<void>
}

/** Who sent the request. */
export class Visitor extends Context.Tag("signalbox/console/Visitor")<Visitor, Visit>() {}

export class SignIn extends HttpApiMiddleware.Tag<SignIn>()("signalbox/console/SignIn", {
  provides: Visitor,
  failure: Schema.Union(Unauthorized, Forbidden, Unavailable, Invalid, TooLarge),
  security: { token: HttpApiSecurity.bearer }
}) {}

const id = HttpApiSchema.param("id", Schema.String)
const summary = (text: string) => Context.make(OpenApi.Summary, text)
const get = <const Name extends string>(name: Name, path: `/${string}`, text: string) =>
  Endpoint.get(name, path).annotateContext(summary(text))
const lines = HttpApiSchema.Text({ contentType: "application/x-ndjson" })

const traffic = Group.make("traffic")
  .add(
    get("page", "/traffic", "Recent calls: the newest first, or with `after` the oldest first")
      .setUrlParams(Shapes.PageQuery)
      .addSuccess(Shapes.Page)
  )
  .add(Endpoint.get("one")`/traffic/${id}`.annotateContext(summary("One call in full")).addSuccess(Shapes.Entry))
  .add(
    get("running", "/running", "Calls that are running in any process, or were lost with one: the newest first")
      .setUrlParams(Shapes.RunningQuery)
      .addSuccess(Schema.Array(Shapes.Running))
  )
  .add(
    Endpoint.post("tape", "/tape")
      .annotateContext(summary("A tape of the chosen calls, with their child entries"))
      .setPayload(Shapes.Selection)
      .addSuccess(lines)
  )

const pauses = Group.make("pauses")
  .add(get("waiting", "/pauses", "The pauses that wait, oldest first").addSuccess(Schema.Array(Shapes.PauseRow)))
  .add(get("watch", "/pauses/watch", "The same list as one line, after each change and every 5 s").addSuccess(lines))
  .add(get("ended", "/pauses/ended", "The last pauses that ended").addSuccess(Schema.Array(Shapes.PauseRow)))
  .add(Endpoint.get("one")`/pauses/${id}`.annotateContext(summary("One pause in full")).addSuccess(Shapes.Pause))
  .add(
    Endpoint.post("decide")`/pauses/${id}`
      .annotateContext(summary("Resume, reject or mock"))
      .setPayload(Shapes.Decision)
      .addSuccess(Shapes.Pause)
      .addError(NotWaiting, { status: 409 })
      .addError(InvalidDecision, { status: 400 })
  )

const rules = Group.make("rules")
  .add(get("inForce", "/rules", "Every process's rules").addSuccess(Schema.Array(Shapes.RuleSet)))
  .add(
    get("tallies", "/rules/tallies", "How often each rule acted, by the history")
      .setUrlParams(Shapes.TallyQuery)
      .addSuccess(Shapes.Tallies)
  )
  .add(
    Endpoint.post("trial", "/rules/trial")
      .annotateContext(summary("What a draft would have done to the history. Nothing runs, and nothing is saved"))
      .setPayload(Shapes.Draft)
      .addSuccess(Shapes.Trial)
  )

const conversations = Group.make("conversations")
  .add(
    get("list", "/conversations", "Conversations, the latest first")
      .setUrlParams(Shapes.Search)
      .addSuccess(Schema.Array(Shapes.Conversation))
  )
  .add(
    get("turns", "/conversations/turns", "The turns of one conversation")
      .setUrlParams(Schema.Struct({ ...Shapes.ConversationKey.fields, ...Shapes.Search.fields }))
      .addSuccess(Schema.Array(Shapes.Turn))
  )
  .add(
    get("spend", "/spend", "Spend by UTC day, model and principal")
      .setUrlParams(Schema.Struct({ since: Schema.String.pipe(Schema.pattern(/^\d{4}-\d\d-\d\d$/)) }))
      .addSuccess(Schema.Array(Shapes.Spend))
  )

const status = Group.make("status")
  .add(get("me", "/me", "Who the token belongs to").addSuccess(Shapes.Me))
  .add(get("sessions", "/sessions", "Open MCP sessions, the latest first").addSuccess(Schema.Array(Shapes.Session)))
  .add(get("upstreams", "/upstreams", "Every process's servers").addSuccess(Schema.Array(Shapes.Upstream)))
  .add(get("openapi", "/openapi.json", "This description").addSuccess(Schema.Unknown))

const tools = Group.make("tools")
  .add(get("list", "/tools", "The tools that an agent would see").addSuccess(Schema.Array(Shapes.Tool)))
  .add(
    Endpoint.post("call", "/tools/call")
      .annotateContext(summary("Call a tool. Each line has progress, the result, an error, or nothing"))
      .setPayload(Shapes.ToolCall)
      .addSuccess(lines)
  )

export const Api = HttpApi.make("console")
  .add(traffic)
  .add(pauses)
  .add(conversations)
  .add(status)
  .add(tools)
  .add(rules)
  .addError(Invalid)
  .addError(Forbidden)
  .addError(NotFound)
  .addError(Unavailable)
  .addError(StoreError, { status: 503 })
  .middleware(SignIn)
  .prefix("/console/api")
  .annotate(OpenApi.Title, "Signalbox console")
