import { didYouMean } from "@signalbox/protocol/Suggest"
import * as ParseResult from "effect/ParseResult"

const maxProblems = 10
const maxLength = 300

const shorten = (text: string): string => (text.length > maxLength ? `${text.slice(0, maxLength)}…` : text)

export const unknownParameter = (name: string, known: ReadonlyArray<string>): string =>
  `Unknown parameter '${shorten(name)}'.${didYouMean(name, known) || ` The parameters are: ${known.join(", ") || "none"}.`}`

/** What is wrong with some arguments, a line for each parameter. */
export const explain = (issue: ParseResult.ParseIssue, known: ReadonlyArray<string>): string => {
  const lines = new Map<string, string>()
  for (const { _tag, path, message } of ParseResult.ArrayFormatter.formatIssueSync(issue)) {
    const name = path.map(String).join(".")
    if (lines.size === maxProblems) break
    if (lines.has(name)) continue
    if (_tag === "Unexpected" && path.length === 1) lines.set(name, unknownParameter(name, known))
    else if (_tag === "Missing") lines.set(name, `Parameter '${name}' is required.`)
    else lines.set(name, name === "" ? shorten(message) : `Parameter '${shorten(name)}': ${shorten(message)}`)
  }
  return [...lines.values()].join("\n")
}
