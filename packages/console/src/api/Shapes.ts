/** What the API sends and takes. The page imports the types alone. Times are milliseconds since the epoch. */
import { roles } from "@signalbox/core/Authenticator"
import { Finding, Reference } from "@signalbox/models/Findings"
import { Receipt } from "@signalbox/models/Receipt"
import { Usage } from "@signalbox/models/Usage"
import * as Schema from "effect/Schema"
import { maxMarked } from "./constants.js"

const { Boolean: Flag, Literal, Number: Num, String: Text, Struct, Array: List, optional } = Schema

export const JsonObject = Schema.Record({ key: Text, value: Schema.Unknown })

export const Me = Struct({
  principal: Text,
  roles: List(Literal(...roles)),
  /** Whether people sign in with tokens of their own. */
  team: Flag,
  version: Text
})
export type Me = typeof Me.Type

const call = {
  id: Text,
  parent: optional(Text),
  kind: Literal("call", "notification"),
  at: Num,
  durationMs: Num,
  principal: Text,
  client: optional(Text),
  origin: Text,
  method: Text,
  server: optional(Text),
  tool: optional(Text),
  outcome: Literal("ok", "error", "blocked", "mocked", "paused", "cancelled")
}

/** `subject` is the start of a tool call's first text argument. */
export const Row = Struct({ ...call, subject: optional(Text), cursor: Num, rules: List(Text) })
export type Row = typeof Row.Type

const Cursor = Schema.NumberFromString.pipe(Schema.int(), Schema.nonNegative())
const Filter = optional(Text.pipe(Schema.maxLength(4000)).annotations({ description: "A condition in CEL" }))

export const PageQuery = Struct({
  filter: Filter,
  before: optional(Cursor),
  after: optional(Cursor),
  limit: optional(Cursor.pipe(Schema.between(1, 1000)))
})

/** Pass `next` as `before` or `after` to go on. With a filter a page can be empty while `more` is true. */
export const Page = Struct({ rows: List(Row), next: optional(Num), more: Flag })
export type Page = typeof Page.Type

const answer = { result: optional(JsonObject), error: optional(Schema.Unknown) }

export const Entry = Struct({
  ...call,
  ...answer,
  session: optional(Text),
  transport: Text,
  direction: Text,
  params: JsonObject,
  modifiedParams: optional(JsonObject),
  originalAnswer: optional(Struct(answer)),
  decisions: List(
    Struct({
      rule: Text,
      phase: Text,
      action: Text,
      reason: optional(Text),
      pause: optional(Struct({ id: Text, outcome: Text, by: optional(Text) }))
    })
  ),
  parts: List(Struct(call))
})
export type Entry = typeof Entry.Type

export const RunningQuery = Struct({ filter: Filter, id: optional(Text) })

/** A call that has not ended. `durationMs` is how long it has run, and "lost" means that its process died. */
export const Running = Struct({
  ...call,
  subject: optional(Text),
  outcome: Literal("running", "lost"),
  rules: List(Text),
  isPaused: Flag,
  progress: optional(Num),
  total: optional(Num),
  message: optional(Text),
  /** Only when it is asked for by `id`, and unless they are `withheld`. */
  params: optional(JsonObject),
  modifiedParams: optional(JsonObject),
  withheld: optional(Literal("unjudged", "large"))
})
export type Running = typeof Running.Type

/** The rules of one Signalbox process, which `owner` and `pid` name, and why it refuses its config file if it does. */
export const RuleSet = Struct({
  owner: Text,
  pid: Num,
  updatedAt: Num,
  file: optional(Text),
  rules: List(Struct({ name: Text, action: optional(Text), json: optional(Text) })),
  refusal: optional(Text)
})
export type RuleSet = typeof RuleSet.Type

export const TallyQuery = Struct({ after: optional(Cursor) })

const Tally = Struct({ rule: Text, acted: Num, failed: Num, lastAt: Num })
export type Tally = typeof Tally.Type

/** Of one stretch of the history. Pass `next` as `after` for the following one, and add them up. */
export const Tallies = Struct({ tallies: List(Tally), next: Num, more: Flag })
export type Tallies = typeof Tallies.Type

export const Draft = Struct({ text: Text.pipe(Schema.maxLength(1_000_000)) })

/** Of the messages that were `tried`, on how many a draft would have `acted`, and for how many it `failed`. */
export const Trial = Struct({
  tried: Num,
  acted: Num,
  failed: Num,
  /** The newest of both kinds. */
  messages: List(
    Struct({
      id: Text,
      at: Num,
      method: Text,
      tool: optional(Text),
      preview: Text,
      verdicts: List(Struct({ rule: Text, phase: Text, action: Text, reason: optional(Text) }))
    })
  )
})
export type Trial = typeof Trial.Type

export const Selection = Struct({
  filter: Filter,
  ids: optional(Schema.NonEmptyArray(Text).pipe(Schema.maxItems(maxMarked)))
})

export const PauseRow = Struct({
  id: Text,
  rule: Text,
  reason: optional(Text),
  status: Literal("waiting", "resumed", "rejected", "mocked", "expired", "cancelled", "lost"),
  phase: Literal("request", "response", "notification"),
  method: Text,
  tool: optional(Text),
  server: optional(Text),
  /** What `server` stands for in the process that holds the pause: its command and folder, or its URL. */
  target: optional(Text),
  project: optional(Text),
  client: optional(Text),
  origin: Text,
  principal: Text,
  /** The start of its arguments, as JSON. */
  preview: Text,
  detached: Flag,
  createdAt: Num,
  expiresAt: Num,
  endedAt: optional(Num),
  decidedBy: optional(Text),
  /** Whether the caller has the role to decide it. */
  mayDecide: Flag
})
export type PauseRow = typeof PauseRow.Type

export const Decision = Schema.Union(
  Schema.TaggedStruct("Resume", { args: optional(JsonObject), result: optional(JsonObject) }),
  Schema.TaggedStruct("Reject", { reason: optional(Text.pipe(Schema.maxLength(10_000))) }),
  Schema.TaggedStruct("Mock", { result: JsonObject })
)
export type Decision = typeof Decision.Type

export const Pause = Struct({
  ...PauseRow.fields,
  /** The id of its call in the traffic. */
  call: Text,
  args: JsonObject,
  params: JsonObject,
  /** The schemas of its tool, as they were when it was paused. Edits and mocks must fit them. */
  inputSchema: optional(JsonObject),
  outputSchema: optional(JsonObject),
  ...answer,
  decision: optional(Decision)
})
export type Pause = typeof Pause.Type

export const ConversationKey = Struct({ principal: Text, project: Text, id: Text })
export type ConversationKey = typeof ConversationKey.Type

export const Search = Struct({ search: optional(Text.pipe(Schema.maxLength(500))) })

export const Conversation = Struct({
  ...ConversationKey.fields,
  title: Text,
  model: Text,
  turns: Num,
  inputTokens: Num,
  outputTokens: Num,
  /** All that was billed, also for turns that failed. */
  cost: Num,
  updatedAt: Num
})
export type Conversation = typeof Conversation.Type

export const Turn = Struct({
  at: Num,
  model: Text,
  question: Text,
  answer: Text,
  calls: List(Struct({ name: Text, arguments: Schema.Unknown, result: Text, isError: Flag })),
  receipt: optional(Receipt),
  /** Present when the answer is incomplete. */
  stopReason: optional(Literal("length", "other")),
  /** Present when it matches the search: the pieces of text that count as its words, and the files that have one. */
  match: optional(Struct({ forms: List(Text), files: List(Text) })),
  /** Of a panel's member: the conversation that it started from, and how many of its turns the model had. */
  basis: optional(Struct({ id: Text, turns: Num })),
  references: optional(List(Reference)),
  findings: optional(List(Finding)),
  usage: Usage,
  cost: optional(Num),
  estimated: optional(Flag)
})
export type Turn = typeof Turn.Type

export const Spend = Struct({
  day: Text,
  model: Text,
  principal: Text,
  requests: Num,
  inputTokens: Num,
  outputTokens: Num,
  cost: Num,
  /** How many of the requests were booked at an estimate. */
  estimated: optional(Num),
  /** Held for requests that have no bill yet, and not part of `cost`. */
  reserved: Num
})
export type Spend = typeof Spend.Type

const Health = Struct({
  name: Text,
  state: Literal("idle", "starting", "ready", "failed"),
  transport: optional(Text),
  revision: optional(Text),
  instances: Num,
  pids: List(Num),
  tools: optional(Num),
  restarts: Num,
  error: optional(Text),
  exitCode: optional(Num),
  signal: optional(Text),
  stderr: List(Text),
  problems: List(Text)
})
export type Health = typeof Health.Type

/** One upstream server of one Signalbox process, which `owner` and `pid` name. */
export const Upstream = Struct({ ...Health.fields, owner: Text, pid: Num, updatedAt: Num })
export type Upstream = typeof Upstream.Type

export const Session = Struct({
  id: Text,
  principal: Text,
  transport: Text,
  revision: Text,
  client: optional(Struct({ name: Text, version: Text })),
  capabilities: JsonObject,
  subscriptions: List(Text),
  createdAt: Num,
  lastActiveAt: Num,
  expiresAt: Num
})
export type Session = typeof Session.Type

export const Tool = Struct({ name: Text, description: optional(Text), inputSchema: JsonObject })
export type Tool = typeof Tool.Type

export const ToolCall = Struct({ name: Text, arguments: JsonObject })

/** A call reports until it ends with a `result` or an `error`. An empty event only keeps the connection open. */
export const CallEvent = Struct({ progress: optional(Text), result: optional(JsonObject), error: optional(Text) })
export type CallEvent = typeof CallEvent.Type
