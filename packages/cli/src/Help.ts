/**
 * Help pages, from the same declarations that parse the command line. @effect/cli's own pages spend five lines on an
 * option and colour them even into a pipe, so these are laid out here.
 */

import { stripVTControlCharacters } from "node:util"
import type * as CommandDescriptor from "@effect/cli/CommandDescriptor"
import * as HelpDoc from "@effect/cli/HelpDoc"
import { version } from "@signalbox/shared/version"
import * as Option from "effect/Option"

// The fields that we read of @effect/cli's declarations, which it does not export. Its version is pinned.
type Declared =
  | {
      readonly _tag: "Standard"
      readonly name: string
      readonly description: HelpDoc.HelpDoc
      readonly options: Input
      readonly args: Input
    }
  | { readonly _tag: "Map"; readonly command: Declared }
  | { readonly _tag: "Subcommands"; readonly parent: Declared; readonly children: ReadonlyArray<Declared> }

interface Single {
  readonly _tag: "Single"
  readonly name: string
  readonly fullName?: string
  readonly aliases?: ReadonlyArray<string>
  readonly pseudoName: Option.Option<string>
  readonly description: HelpDoc.HelpDoc
  readonly primitiveType: { readonly _tag: string; readonly alternatives?: ReadonlyArray<readonly [string, unknown]> }
}

type Wrapper = {
  readonly _tag: "Both" | "Empty" | "Variadic" | "WithDefault"
  readonly min?: Option.Option<number>
} & {
  readonly [Key in "left" | "right" | "options" | "args" | "argumentOption"]?: Input
}

type Input = Single | Wrapper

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
  readonly subcommands: ReadonlyArray<Page & { readonly name: string }>
}

export const plain = (doc: HelpDoc.HelpDoc): string => stripVTControlCharacters(HelpDoc.toAnsiText(doc)).trim()

type Leaf = Single & { readonly optional: boolean; readonly repeated: boolean }

const leaves = (input: Input | undefined, optional = false, repeated = false): ReadonlyArray<Leaf> => {
  if (input === undefined) return []
  if (input._tag === "Single") return [{ ...input, optional, repeated }]
  const many = input._tag === "Variadic"
  const skippable = input._tag === "WithDefault" || (many && !Option.getOrUndefined(input.min ?? Option.none()))
  const inner = [input.left, input.right, input.options, input.args, input.argumentOption]
  return inner.flatMap((one) => leaves(one, optional || skippable, repeated || many))
}

const argument = (leaf: Leaf): Entry => ({
  label: `${leaf.name.replace(/[<>]/g, "").toUpperCase()}${leaf.repeated ? "..." : ""}`,
  description: plain(leaf.description),
  optional: leaf.optional
})

const option = (leaf: Leaf): Page["options"][number] => {
  const aliases = (leaf.aliases ?? []).map((alias) => (alias.length === 1 ? `-${alias}` : `--${alias}`))
  const flags = [...aliases, leaf.fullName ?? leaf.name]
  const takesValue = leaf.primitiveType._tag !== "Bool"
  const choices = leaf.primitiveType.alternatives?.map(([name]) => name)
  const value = Option.getOrElse(
    leaf.pseudoName,
    () => choices?.join("|") ?? (leaf.primitiveType._tag === "Integer" ? "N" : leaf.name.toUpperCase())
  )
  const label = takesValue ? `${flags.join(", ")} ${value}` : flags.join(", ")
  return {
    label,
    flags,
    takesValue,
    choices,
    description: plain(leaf.description),
    optional: leaf.optional || !takesValue
  }
}

const toPage = (declared: Declared, above: ReadonlyArray<string>): Page & { readonly name: string } => {
  if (declared._tag === "Map") return toPage(declared.command, above)
  if (declared._tag === "Subcommands") {
    const parent = toPage(declared.parent, above)
    return { ...parent, subcommands: declared.children.map((child) => toPage(child, parent.path)) }
  }
  return {
    name: declared.name,
    path: [...above, declared.name],
    description: plain(declared.description),
    arguments: leaves(declared.args).map(argument),
    options: leaves(declared.options).map(option),
    subcommands: []
  }
}

const pageOf = <A>(command: CommandDescriptor.Command<A>) => toPage(command as unknown as Declared, [])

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
  { label: "SIGNALBOX_LOG_LEVEL", description: "debug, info, warn, error or none. Default: info" },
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
