import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import { severities } from "@signalbox/models/Findings"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Flags from "../Flags.js"

const running = Effect.promise(() => import("./run.js"))

const shared = {
  files: Options.text("file").pipe(
    Options.withAlias("f"),
    Options.withPseudoName("PATH"),
    Options.withDescription("A file, folder, glob or lines (a.ts:10-50) to attach"),
    Options.repeated
  ),
  maxCost: Options.filterMap(
    Flags.text("max-cost", "DOLLARS", "Spend no more than this"),
    (given) =>
      Option.liftPredicate(
        given === undefined ? given : Number(given),
        (cost = 0) => Number.isFinite(cost) && cost >= 0
      ),
    "--max-cost must be a number of US dollars."
  ),
  dryRun: Flags.toggle("dry-run", "Show what would be sent, and its cost"),
  json: Flags.json,
  ...Flags.source
}

const model = (description: string) =>
  Options.text("model").pipe(
    Options.withAlias("m"),
    Options.withPseudoName("MODEL"),
    Options.withDescription(description)
  )

const askFlags = {
  model: Flags.optional(model("Default: the conversation's last, or else the default model")),
  diff: Flags.text("diff", "WHAT", "A change to show: uncommitted, staged, a commit, or a range such as main...HEAD"),
  continues: Flags.toggle("continue", "Go on with this project's latest conversation"),
  session: Flags.text("session", "ID", "Go on with this conversation, or start it"),
  ...shared,
  words: Args.repeated(Args.withDescription(Args.text({ name: "question" }), "What to ask"))
}

const ASK = `Ask a model a question. Piped input is attached, and screened like a file.
The answer goes to stdout, and the receipt and the cost to stderr.

  signalbox ask "Can this deadlock?" -f src/locks
  npm test 2>&1 | signalbox ask "Why does this fail?" --diff uncommitted
  signalbox ask --continue "And how would you fix it?"`

export const ask = Command.make("ask", askFlags, (flags) =>
  Effect.flatMap(running, (run) => run.ask(flags)).pipe(Flags.withSettings(flags))
).pipe(Command.withDescription(ASK))

const reviewFlags = {
  models: Options.repeated(model("Repeat it for several. Default: models.review.models, or else the default model")),
  instructions: Flags.text("instructions", "TEXT", "What the change is for, or what to look at"),
  failOn: Options.choice("fail-on", severities).pipe(
    Options.withDescription("Exit with 1 on a finding this grave or worse, or if the review is incomplete"),
    Flags.optional
  ),
  sarif: Flags.toggle("sarif", "Print SARIF 2.1.0 instead of text"),
  ...shared,
  what: Args.text({ name: "what" }).pipe(
    Args.withDescription("uncommitted, staged, a commit, or a range. Default: what is uncommitted, or else the branch"),
    Args.optional
  )
}

const REVIEW = `Have one model or several review a git change.
Findings come by severity, with duplicates merged and their places checked.

  signalbox review
  signalbox review main...HEAD -m gpt-6.2-sol -m gemini-4-neon
  signalbox review origin/main...HEAD --fail-on high --sarif > review.sarif`

export const review = Command.make("review", reviewFlags, (flags) =>
  Effect.flatMap(running, (run) => run.review({ ...flags, what: Option.getOrUndefined(flags.what) })).pipe(
    Flags.withSettings(flags)
  )
).pipe(Command.withDescription(REVIEW))
