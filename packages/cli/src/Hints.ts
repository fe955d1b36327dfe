/** What somebody meant by a word that is no slip of the fingers. These are hints, not aliases. */
import { didYouMean } from "@signalbox/shared/Suggest"

const MEANT = new Map([
  ["setup", "init"],
  ["install", "init"],
  ["budget", "spend"],
  ["approve", "pauses resume"],
  ["pauses approve", "pauses resume"],
  ["pauses deny", "pauses reject"],
  ["rules test", "rules check"],
  ["tape replay", "replay"]
])

/** `path` is the group that lacks the command, and `known` are those that it has. */
export const unknownCommand = (path: ReadonlyArray<string>, word: string, known: ReadonlyArray<string>): string => {
  const typed = [...path, word].join(" ")
  const meant = MEANT.get(typed)
  return `Unknown command '${typed}'.${meant ? ` Did you mean 'signalbox ${meant}'?` : didYouMean(word, known)}`
}

export const unknownOption = (flag: string, known: ReadonlyArray<string>, tool: string | undefined): string => {
  const asArgument = ` A tool's argument is written ${flag.slice(2).replaceAll("-", "_")}=VALUE.`
  return `Unknown option '${flag}'.${didYouMean(flag, known)}${tool === undefined ? "" : asArgument}`
}
