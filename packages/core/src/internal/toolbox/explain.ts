import { didYouMean } from "@signalbox/shared/Suggest"
import * as Arr from "effect/Array"
import * as ParseResult from "effect/ParseResult"

const maxProblems = 10
const maxLength = 300

const shorten = (text: string): string => (text.length > maxLength ? `${text.slice(0, maxLength)}…` : text)

/** A union fails once for each of its members: "Expected a, actual c", "Expected b, actual c". */
const joinExpectations = (messages: ReadonlyArray<string>): string => {
  const parts = messages.map((message) => /^Expected (.*?), actual (.*)$/s.exec(message))
  const expected = new Set(parts.flatMap((part) => (part === null || part[1] === "undefined" ? [] : [part[1]])))
  return parts[0] && expected.size > 1
    ? `Expected ${[...expected].join(" or ")}, actual ${parts[0][2]}`
    : (messages[0] ?? "")
}

/** What is wrong with some arguments, a line for each parameter. */
export const explainAll = (
  all: ReadonlyArray<ParseResult.ArrayFormatterIssue>,
  known: ReadonlyArray<string>
): string => {
  let needsList = false
  const lines = Object.values(Arr.groupBy(all, ({ path }) => `.${path.map(String).join(".")}`))
    .slice(0, maxProblems)
    .map((issues) => {
      const { _tag, path } = issues[0]
      const name = path.map(String).join(".")
      if (_tag === "Unexpected" && path.length === 1) {
        const guess = didYouMean(name, known)
        needsList ||= guess === ""
        return `Unknown parameter '${shorten(name)}'.${guess}`
      }
      if (_tag === "Missing") return `Parameter '${name}' is required.`
      const message = shorten(joinExpectations(issues.map((each) => each.message)))
      return name === "" ? message : `Parameter '${shorten(name)}': ${message}`
    })
  return [...lines, ...(needsList ? [`The parameters are: ${known.join(", ") || "none"}.`] : [])].join("\n")
}

export const explain = (issue: ParseResult.ParseIssue, known: ReadonlyArray<string>): string =>
  explainAll(ParseResult.ArrayFormatter.formatIssueSync(issue), known)
