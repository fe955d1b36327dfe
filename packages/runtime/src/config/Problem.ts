/** What is wrong with a config and where, and how that is told. */
import * as Text from "@signalbox/shared/Text"
import * as Data from "effect/Data"
import { ConfigError } from "../Failure.js"

export type KeyPath = ReadonlyArray<string | number>

export interface Problem {
  /** The keys that lead to the setting, as `["rules", 2, "when"]`. */
  readonly path: KeyPath
  readonly message: string
  /** Where in the text, when the path cannot say. */
  readonly offset?: number
}

/** A feature's objection to a setting that decoded well, such as a rule that does not compile. */
export class InvalidSetting extends Data.TaggedError("InvalidSetting")<Problem> {}

export interface Source {
  readonly name: string
  readonly text: string
  readonly offsetOf: (path: KeyPath) => number | undefined
}

const MAX_PROBLEMS = 20

/** Finding a problem's place is a search, and a large file that is no config at all has very many. */
const MAX_LOCATED = 200

const showKey = (key: KeyPath[number], index: number): string => {
  if (typeof key === "number") return `[${key}]`
  return index === 0 ? key : `.${key}`
}

const showPath = (path: KeyPath): string => path.map(showKey).join("")

const show = (source: Source, problem: Problem): string => {
  const at = problem.offset === undefined ? undefined : Text.position(source.text, problem.offset)
  const place = at === undefined ? source.name : `${source.name}:${at.line}:${at.column}`
  return [place, showPath(problem.path), problem.message].filter((part) => part !== "").join(": ")
}

/** One line for each problem, as `file:line:column: key: message`. The text itself is never quoted: it holds secrets. */
export const toError = (source: Source, problems: ReadonlyArray<Problem>): ConfigError => {
  const lines = problems
    .slice(0, MAX_LOCATED)
    .map((problem) => ({ ...problem, offset: problem.offset ?? source.offsetOf(problem.path) }))
    .sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0))
    .slice(0, MAX_PROBLEMS)
    .map((problem) => show(source, problem))
  if (problems.length > MAX_PROBLEMS) lines.push(`and ${problems.length - MAX_PROBLEMS} more`)
  return new ConfigError({
    message:
      problems.length === 1 ? lines.join("") : [`The config has ${problems.length} problems.`, ...lines].join("\n")
  })
}
