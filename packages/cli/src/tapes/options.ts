/** What the commands on tapes and history have in common. */
import * as Args from "@effect/cli/Args"
import * as Options from "@effect/cli/Options"
import * as Condition from "@signalbox/core/Condition"
import { TimeSpan } from "@signalbox/runtime/config/Fields"
import { UsageError } from "@signalbox/runtime/Failure"
import { messageOf } from "@signalbox/shared/Errors"
import type { Filter } from "@signalbox/store/HistoryRows"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Flags from "../Flags.js"

export const tape: Args.Args<string> = Args.text({ name: "tape" }).pipe(Args.withDescription("The tape file"))

export const ignore: Options.Options<ReadonlyArray<string>> = Flags.list(
  "ignore",
  "FIELD,...",
  "Fields that need not match, each the end of a path: requestId, filter.since, rows.*.id"
)

/** Not a list with commas, which patterns hold. */
export const ignoreText: Options.Options<ReadonlyArray<string>> = Options.text("ignore-text").pipe(
  Options.withPseudoName("PATTERN"),
  Options.withDescription("Text that need not match, as an RE2 pattern, such as 'took \\d+ ms'. May be repeated"),
  Options.repeated
)

/** Compiles the patterns to a function that takes their matches out of a text. */
export const withoutMatches = Effect.fnUntraced(function* (patterns: ReadonlyArray<string>) {
  const { RE2JS } = yield* Effect.promise(() => import("re2js"))
  const compiled = yield* Effect.forEach(patterns, (pattern) =>
    Effect.try({
      try: () => RE2JS.compile(pattern),
      catch: (error) => new UsageError({ message: `--ignore-text takes an RE2 pattern: ${messageOf(error)}` })
    })
  )
  return (text: string): string => compiled.reduce((rest, pattern) => pattern.matcher(rest).replaceAll(""), text)
})

export const filter = {
  since: Flags.text(
    "since",
    "TIME",
    "Only from this long ago, such as 10m, or from this time, such as 2026-03-01T09:00Z"
  ),
  until: Flags.text("until", "TIME", "Only up to this long ago, or up to this time"),
  where: Flags.text("where", "CEL", "Only what meets this condition, such as \"server == 'db' && isError\""),
  principal: Flags.principal("Only this principal's, such as token:alice")
}

type FilterFlags = { readonly [Name in keyof typeof filter]?: string | undefined }

const timeOf = (name: string, text: string | undefined): Effect.Effect<number | undefined, UsageError> => {
  if (text === undefined) return Effect.succeed(undefined)
  const span = Schema.decodeOption(TimeSpan)(text)
  const time = Option.isSome(span)
    ? Math.max(0, Math.round(Date.now() - Duration.toMillis(span.value)))
    : Date.parse(/^\d{4}-\d\d-\d\d/.test(text) ? text : "")
  if (!Number.isNaN(time)) return Effect.succeed(time)
  return new UsageError({
    message: `--${name} takes a length of time such as 10m, 2h or 1d, or a time such as 2026-03-01T09:00Z, not '${text}'.`
  })
}

export const filterOf = ({ since, until, where, principal }: FilterFlags): Effect.Effect<Filter, UsageError> =>
  Effect.all({
    principal: Effect.succeed(principal),
    since: timeOf("since", since),
    until: timeOf("until", until),
    where:
      where === undefined
        ? Effect.succeed(undefined)
        : Effect.mapError(Condition.onEntry(where), ({ message }) => new UsageError({ message: `--where: ${message}` }))
  })
