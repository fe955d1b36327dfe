/** The parameters that adapters share. Descriptions are short because every agent pays for them in each request. */
import * as Schema from "effect/Schema"
import { efforts } from "./Capabilities.js"
import * as Route from "./Route.js"

const strings = (most: number): Schema.Schema<ReadonlyArray<string>> =>
  Schema.Array(Schema.String)
    .annotations({ message: () => 'must be a list of strings, as in ["one", "two"]' })
    .pipe(Schema.maxItems(most, { message: () => `may have ${most} entries at most` }))

const Strings = strings(1000)

const SessionId = Schema.String.pipe(
  Schema.pattern(/^[^\p{Cc}\p{Cs}]{0,200}$/u, { message: () => "must be at most 200 characters, on one line" })
)

const Diff = Schema.String.pipe(
  Schema.pattern(/^\P{Cc}{0,1000}$/u, {
    message: () => 'must name a change, such as "main...HEAD". To send a diff\'s text, attach its file'
  })
)

/** Signalbox handles these itself, for every adapter. */
export const base = {
  instructions: Route.prompt(Schema.String.pipe(Schema.pattern(/\S/, { message: () => "must not be empty" })), {
    description: "The question or task",
    required: true,
    order: 1
  }),
  output_format: Route.prompt(Schema.String, { description: "Wanted shape of the answer", order: 2 }),
  context: Route.prompt(Strings, {
    description: "Files (PDFs and images too), folders, globs or lines (a.ts:10-50)",
    order: 3
  }),
  priority_context: Route.prompt(Strings, { description: "Like context, but always sent whole", order: 4 }),
  diff: Route.prompt(Diff, {
    description: 'Git change to show: "uncommitted", "staged", a commit, or a range (main...HEAD)',
    order: 4
  }),
  session_id: Route.session(SessionId, {
    description: "Conversation to continue or start",
    order: 5
  }),
  dry_run: Route.prompt(Schema.Boolean, { description: "Return the receipt; send nothing", order: 6 }),
  max_input_tokens: Route.prompt(Schema.Int.pipe(Schema.greaterThanOrEqualTo(1)), {
    description: "Pack files to fit this many tokens",
    order: 7
  }),
  max_cost: Route.prompt(Schema.Number.pipe(Schema.finite(), Schema.greaterThanOrEqualTo(0)), {
    description: "Pack files to fit this many US dollars",
    order: 8
  })
}

/** Each needs a capability, so an adapter can take them all and let its models say what applies. */
export const standard = {
  temperature: Route.adapter(Schema.Number.pipe(Schema.between(0, 2)), {
    description: "Randomness",
    requires: "supportsTemperature"
  }),
  reasoning_effort: Route.adapter(Schema.Literal(...efforts), {
    description: "How hard to think",
    requires: "supportsReasoningEffort",
    oneOf: "reasoningEfforts"
  }),
  max_tokens: Route.adapter(Schema.Int.pipe(Schema.greaterThanOrEqualTo(1)), {
    description: "Output limit, reasoning included",
    requires: "supportsMaxTokens",
    atMost: "maxOutputTokens"
  }),
  /** An adapter finds these already loaded, as image parts of the last message. */
  images: Route.adapter(strings(20), {
    description: "Image files or data: URLs",
    requires: "supportsImages"
  }),
  /** An adapter sends it to its provider; Signalbox validates the answer against it. */
  structured_output_schema: Route.adapter(Schema.Record({ key: Schema.String, value: Schema.Unknown }), {
    description: "JSON Schema for the answer",
    requires: "supportsStructuredOutput"
  }),
  web_search: Route.adapter(Schema.Boolean, { description: "Search the web", requires: "supportsWebSearch" }),
  /** An adapter finds these already resolved, in `dispatcher.tools`. */
  tools: Route.adapter(Strings, { description: "Gateway tools it may call (names, globs)", requires: "supportsTools" })
}

/** Start an adapter's Schema from these: `Schema.Struct({ ...Parameters.common, seed: Route.adapter(…) })`. */
export const common = { ...base, ...standard }

/** The parameter Schema of an adapter that adds none of its own. */
export const Common: Schema.Struct<typeof common> = Schema.Struct(common)

/**
 * What `generate` receives of a parameter type: everything but the prompt and session routes of `base`. An adapter may
 * have a `diff`, `max_input_tokens` or `max_cost` of its own, so those stay in the type, and are otherwise undefined.
 */
export type ForAdapter<P> = Omit<P, Exclude<keyof typeof base, "diff" | "max_input_tokens" | "max_cost">>
