/** Reads a command's words ahead of @effect/cli's parser, which is too lenient in some ways and too strict in others. */

import { didYouMean } from "@signalbox/shared/Suggest"
import * as Either from "effect/Either"
import { defaultOf, type Page, takesValue } from "./Help.js"

/** What somebody meant by a word that is no slip of the fingers. These are hints, not aliases. */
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
export const noSuchCommand = (path: ReadonlyArray<string>, word: string, known: ReadonlyArray<string>): string => {
  const typed = [...path, word].join(" ")
  const meant = MEANT.get(typed)
  return `Unknown command '${typed}'.${meant ? ` Did you mean 'signalbox ${meant}'?` : didYouMean(word, known)}`
}

const unknownOption = (flag: string, known: ReadonlyArray<string>, tool: string | undefined): string => {
  const asArgument = ` A tool's argument is written ${flag.slice(2).replaceAll("-", "_")}=VALUE.`
  return `Unknown option '${flag}'.${didYouMean(flag, known)}${tool === undefined ? "" : asArgument}`
}

/** Where the first word is that is neither the page's own name, nor an option, nor an option's value. */
const firstArgument = (page: Page, words: ReadonlyArray<string>): number =>
  words.findIndex(
    (word, index) =>
      index >= page.path.length &&
      !word.startsWith("-") &&
      ![page, ...page.subcommands].some((each) => takesValue(each, words[index - 1]))
  )

/** The tool that a `call` names. The help and the options that it is given may be meant for that. */
export const toolIn = (page: Page, words: ReadonlyArray<string>): string | undefined =>
  page.path[0] === "call" ? words[firstArgument(page, words)] : undefined

/**
 * The words with the group's subcommand, or its default one, in front of the options. The parser takes the first word
 * that is a subcommand's name for that, even if it is an option's value.
 */
export const subcommandFirst = (group: Page, words: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [at, start] = [firstArgument(group, words), group.path.length]
  const named = group.subcommands.find(({ name }) => name === words[at])
  if (named !== undefined) return words.toSpliced(at, 1).toSpliced(start, 0, named.name)
  const standard = defaultOf(group)
  return standard === undefined || at === start ? words : words.toSpliced(start, 0, standard)
}

/** The parser takes a misspelt subcommand for nothing. */
const unknownCommand = ({ path, subcommands, arguments: positional }: Page, words: ReadonlyArray<string>) => {
  const next = words[path.length]
  if (subcommands.length === 0 || positional.length > 0 || next === undefined || next.startsWith("-")) return undefined
  const names = subcommands.map(({ name }) => name)
  return noSuchCommand(path, next, names)
}

/**
 * The words with each option as a flag and then its value, or on the left what is wrong with them. The parser takes a
 * misspelt flag for an argument, an argument such as `1` or `no` for the value of a switch before it, and `--flag=value`
 * only where the flag cannot be repeated. Of a wrong choice, it does not name the flag.
 */
export const spellOut = (page: Page, words: ReadonlyArray<string>): Either.Either<ReadonlyArray<string>, string> => {
  const unknown = unknownCommand(page, words)
  if (unknown !== undefined) return Either.left(unknown)
  const known = page.options.flatMap(({ flags }) => flags)
  const [rest, spelt] = [[...words], [] as Array<string>]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag = word, attached] = /^(--[^=]*)=(.*)$/s.exec(word) ?? []
    const option = [...page.options, ...(page.unlisted ?? [])].find(({ flags }) => flags.includes(flag))
    if (option !== undefined) {
      const value = attached ?? (option.takesValue ? rest.shift() : "true")
      if (!value) return Either.left(`${flag} needs a value.`)
      if (option.choices?.includes(value) === false)
        return Either.left(`${flag} takes one of ${option.choices.join(", ")}.`)
      spelt.push(flag, value)
    } else if (flag.startsWith("--")) return Either.left(unknownOption(flag, known, toolIn(page, words)))
    else spelt.push(word)
  }
  return Either.right(spelt)
}
