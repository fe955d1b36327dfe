/** The commands and their flags, from the declarations that parse the command line. */
import { commands as declared } from "@signalbox/cli/commands"
import * as Help from "@signalbox/cli/Help"
import { code, type Files, fenced, page, prose, sentence, table } from "./markdown.js"

const pagesOf = (
  descriptor: Parameters<typeof Help.find>[0],
  words: ReadonlyArray<string>
): ReadonlyArray<Help.Page> => {
  const found = Help.find(descriptor, words)
  return [found, ...found.subcommands.flatMap(({ path }) => pagesOf(descriptor, path))]
}

const usage = ({ path, options, arguments: positional }: Help.Page): string => {
  const inputs = [...options, ...positional].map(({ label, optional }) => (optional ? `[${label}]` : label))
  return ["signalbox", ...path, ...inputs].join(" ")
}

/** An indented paragraph of a help page holds examples. */
const paragraph = (text: string): string =>
  text.startsWith(" ")
    ? fenced(
        "sh",
        text.split("\n").map((line) => line.trim())
      )
    : sentence(text)

const section = (one: Help.Page): ReadonlyArray<string> => [
  `${one.path.length === 1 ? "##" : "###"} ${one.path.join(" ")}`,
  ...one.description.split("\n\n").map(paragraph),
  one.subcommands.length > 0 && one.options.length + one.arguments.length === 0 ? "" : fenced("text", [usage(one)]),
  table(
    ["Argument", "Meaning"],
    [...one.arguments, ...one.options].map(({ label, description }) => [code(label), prose(description)])
  )
]

export const helpPages = async (): Promise<ReadonlyArray<Help.Page>> => {
  const loaded = await Promise.all(
    Object.entries(declared).map(async ([name, load]) => pagesOf((await load()).descriptor, [name]))
  )
  return [...loaded.flat(), Help.completions]
}

export const commands = async (): Promise<Files> => {
  const pages = await helpPages()
  return {
    "api/commands.md": page("Commands", [
      fenced("text", pages.map(usage).sort()),
      fenced(
        "text",
        Help.environment.map(({ label }) => label)
      )
    ]),
    "docs/reference/commands.md": page("Command reference", [
      "Every command, as `signalbox COMMAND --help` describes it. [The command](command-line.md) has the exit codes and examples.",
      table(
        ["Environment variable", "Meaning"],
        Help.environment.map(({ label, description }) => [code(label), prose(description)])
      ),
      ...pages.flatMap(section)
    ])
  }
}
