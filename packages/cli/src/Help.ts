/**
 * Help pages, from the same declarations that parse the command line. @effect/cli's own pages spend five lines on an
 * option and colour them even into a pipe, so these are laid out here.
 */

import { stripVTControlCharacters } from "node:util"
import * as CliConfig from "@effect/cli/CliConfig"
import * as CommandDescriptor from "@effect/cli/CommandDescriptor"
import * as HelpDoc from "@effect/cli/HelpDoc"
import type * as Usage from "@effect/cli/Usage"
import { version } from "@signalbox/shared/version"
import * as Arr from "effect/Array"
import * as HashMap from "effect/HashMap"
import * as Option from "effect/Option"

interface Entry {
  readonly label: string
  readonly description: string
  readonly optional: boolean
}

export interface Page {
  /** The words after `signalbox` that name the command. */
  readonly path: ReadonlyArray<string>
  readonly description: string
  readonly arguments: ReadonlyArray<Entry>
  readonly options: ReadonlyArray<
    Entry & {
      readonly flags: ReadonlyArray<string>
      readonly takesValue: boolean
      readonly choices?: ReadonlyArray<string> | undefined
    }
  >
  /** Options that are read, but that no help, completion or reference shows. */
  readonly unlisted?: Page["options"]
  readonly subcommands: ReadonlyArray<Page & { readonly name: string }>
}

export const plain = (doc: HelpDoc.HelpDoc): string => stripVTControlCharacters(HelpDoc.toAnsiText(doc)).trim()

/** An option or an argument, as a command's Usage has it. */
type Input = Usage.Named & { readonly optional: boolean; readonly repeated: boolean }

const inputsOf = (usage: Usage.Usage, optional = false, repeated = false): ReadonlyArray<Input> => {
  switch (usage._tag) {
    case "Named":
      return [{ ...usage, optional, repeated }]
    case "Optional":
      return inputsOf(usage.usage, true, repeated)
    case "Repeated":
      return inputsOf(usage.usage, optional, true)
    case "Concat":
    case "Alternation":
      return [usage.left, usage.right].flatMap((side) => inputsOf(side, optional, repeated))
    default:
      return []
  }
}

const blocksOf = (doc: HelpDoc.HelpDoc): ReadonlyArray<HelpDoc.HelpDoc> =>
  HelpDoc.isSequence(doc) ? [doc.left, doc.right].flatMap(blocksOf) : [doc]

type Definition = HelpDoc.DescriptionList["definitions"][number]

/** The term tells how often an input must be given, as in `<word> 1+`. Our description follows that of its type. */
const toArgument = ({ names, optional, repeated }: Input, [term, about]: Definition): Entry => ({
  label: `${names.join().replace(/[<>]/g, "").toUpperCase()}${repeated ? "..." : ""}`,
  description: plain(blocksOf(about)[1] ?? HelpDoc.empty),
  optional: optional || (repeated && !/ \d+\+$/.test(plain(HelpDoc.p(term))))
})

const toOption = (input: Input, definition: Definition): Page["options"][number] => {
  const entry = { ...toArgument(input, definition), flags: input.names, label: input.names.join(", ") }
  const values = Option.getOrUndefined(input.acceptedValues)?.split(" | ")
  if (values === undefined) return { ...entry, takesValue: false, optional: true }
  const choices = values.length > 1 ? values : undefined
  return { ...entry, label: `${entry.label} ${values.join("|")}`, takesValue: true, choices }
}

/** The description of an option that only Signalbox passes to itself. */
export const UNLISTED = "Unlisted"

const withoutBuiltIns = CliConfig.make({ showBuiltIns: false })

/** A command's Usage gives the shape of its inputs, and its HelpDoc their descriptions: arguments first, then options. */
const pageOf = <A>(
  command: CommandDescriptor.Command<A>,
  above: ReadonlyArray<string> = []
): Page & { readonly name: string } => {
  const [own, ...inputs] = inputsOf(CommandDescriptor.getUsage(command))
  const name = own?.names[0] ?? ""
  const path = [...above, name]
  const blocks = blocksOf(CommandDescriptor.getHelp(command, withoutBuiltIns))
  const definitions = blocks.filter(HelpDoc.isDescriptionList).flatMap((list) => list.definitions)
  const [positional, flags] = Arr.partition(inputs, ({ names }) => names.some((each) => each.startsWith("-")))
  // The map of subcommands has no order, so that comes from their list in the HelpDoc.
  const listed = blocks.filter(HelpDoc.isEnumeration).flatMap((list) => list.elements)
  const children = CommandDescriptor.getSubcommands(command)
  const subcommands = Arr.filterMap(listed, (item) => HashMap.get(children, plain(item).split(" ")[0] ?? ""))
  const options = Arr.zipWith(flags, definitions.slice(positional.length), toOption)
  return {
    name,
    path,
    description: plain(blocks.find(HelpDoc.isParagraph) ?? HelpDoc.empty),
    arguments: Arr.zipWith(positional, definitions, toArgument),
    options: options.filter(({ description }) => description !== UNLISTED),
    unlisted: options.filter(({ description }) => description === UNLISTED),
    subcommands: subcommands.map((child) => pageOf(child, path))
  }
}

export const takesValue = ({ options }: Page, word = ""): boolean =>
  options.some((option) => option.takesValue && option.flags.includes(word))

/** A group that can list does so when it is given no command. */
export const defaultOf = ({ subcommands }: Page): string | undefined =>
  subcommands.find(({ name }) => name === "list")?.name

/** The page of the innermost command that the words name. */
export const find = <A>(command: CommandDescriptor.Command<A>, words: ReadonlyArray<string>): Page =>
  words
    .slice(1)
    .reduce<Page>(
      (page, word, before) =>
        takesValue(page, words[before]) ? page : (page.subcommands.find(({ name }) => name === word) ?? page),
      pageOf(command)
    )

type Row = Pick<Entry, "label" | "description">

/** On a terminal, breaks text between words and starts the further lines at `indent`. Into a pipe it stays whole. */
const wrapped = (text: string, indent = 0): string => {
  const room = (process.stdout.columns || 0) - indent - 1
  if (room < 30) return text
  const lines = text.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, "g")) ?? []
  return lines.join(`\n${" ".repeat(indent)}`)
}

/** Indented lines are examples, to be copied as they are. */
const prose = (text: string): string => text.replace(/^\S.*$/gm, (line) => wrapped(line))

const section = (title: string, rows: ReadonlyArray<Row>): ReadonlyArray<string> => {
  const width = Math.max(...rows.map(({ label }) => label.length))
  const lines = rows.map(({ label, description }) =>
    `  ${label.padEnd(width)}  ${wrapped(description, width + 4)}`.trimEnd()
  )
  return rows.length === 0 ? [] : [[`${title}:`, ...lines].join("\n")]
}

/** A command in a list is described by the first sentence of its page. */
export const sentence = (text: string): string => text.split(/\.\s|\.$|\n/)[0] ?? ""

const summary = ({ path, description }: Page): Row => ({ label: path.at(-1) ?? "", description: sentence(description) })

export const render = (page: Page): string => {
  const usage = [
    "Usage: signalbox",
    ...page.path,
    ...(page.subcommands.length > 0 ? [defaultOf(page) ? "[COMMAND]" : "COMMAND"] : []),
    ...page.options.filter(({ optional }) => !optional).map(({ label }) => label),
    ...(page.options.some(({ optional }) => optional) ? ["[options]"] : []),
    ...page.arguments.map(({ label, optional }) => (optional ? `[${label}]` : label))
  ]
  return [
    usage.join(" "),
    prose(page.description),
    ...section("Commands", page.subcommands.map(summary)),
    ...section("Arguments", page.arguments),
    ...section("Options", page.options)
  ].join("\n\n")
}

/** It describes all the other commands, so it is not declared among them. */
export const completions: Page = {
  path: ["completions"],
  description: "Print the completion script for bash, fish or zsh",
  arguments: [{ label: "SHELL", description: "bash, fish or zsh", optional: false }],
  options: [],
  subcommands: []
}

export const environment: ReadonlyArray<Row> = [
  { label: "SIGNALBOX_HOME", description: "The folder for config.json and state. Default: your data directory" },
  {
    label: "SIGNALBOX_LOG_LEVEL",
    description: "debug, info, warn, error or none. Default: info; warn for call, ask, review and tape verify"
  },
  { label: "SIGNALBOX_LOG_FORMAT", description: "json for one JSON object a line. Default: text" }
]

export const overview = <A>(commands: ReadonlyArray<CommandDescriptor.Command<A>>): string =>
  [
    prose(`Signalbox ${version}: consult other models, reach other MCP servers, and control every message on the way.`),
    "Usage: signalbox COMMAND [options]",
    ...section("Commands", [...commands.map((command) => summary(pageOf(command))), summary(completions)]),
    ...section("Environment", environment),
    "New here? Run 'signalbox init' in your project.\nSee 'signalbox COMMAND --help' for a command's options."
  ].join("\n\n")
