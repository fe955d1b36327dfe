/** Reads a command's words ahead of @effect/cli's parser, which is too lenient in some ways and too strict in others. */
import { didYouMean } from "@signalbox/protocol/internal/Suggest"
import * as Either from "effect/Either"
import { type Page, takesValue } from "./Help.js"

/** The parser takes a misspelt subcommand for nothing. */
const unknownCommand = ({ path, subcommands, arguments: positional }: Page, words: ReadonlyArray<string>) => {
  const next = words[path.length]
  if (subcommands.length === 0 || positional.length > 0 || next === undefined || next.startsWith("-")) return undefined
  const names = subcommands.map(({ name }) => name)
  return `Unknown command '${path.join(" ")} ${next}'.${didYouMean(next, names)}`
}

/**
 * The words with each option as a flag and then its value, or on the left what is wrong with them. The parser takes a
 * misspelt flag for an argument, an argument such as `1` or `no` for the value of a switch before it, and `--flag=value`
 * only where the flag cannot be repeated.
 */
export const spellOut = (page: Page, words: ReadonlyArray<string>): Either.Either<ReadonlyArray<string>, string> => {
  const unknown = unknownCommand(page, words)
  if (unknown !== undefined) return Either.left(unknown)
  const known = page.options.flatMap(({ flags }) => flags)
  const [rest, spelt] = [[...words], [] as Array<string>]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag = word, attached] = /^(--[^=]*)=(.*)$/s.exec(word) ?? []
    if (known.includes(flag)) {
      const value = attached ?? (takesValue(page, flag) ? rest.shift() : "true")
      if (!value) return Either.left(`${flag} needs a value.`)
      spelt.push(flag, value)
    } else if (flag.startsWith("--")) return Either.left(`Unknown option '${flag}'.${didYouMean(flag, known)}`)
    else spelt.push(word)
  }
  return Either.right(spelt)
}
