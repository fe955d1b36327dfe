/** Turns the command line into a command's Effect, on @effect/cli, with help and usage errors in plain words. */

import * as CliConfig from "@effect/cli/CliConfig"
import * as CommandDescriptor from "@effect/cli/CommandDescriptor"
import * as ValidationError from "@effect/cli/ValidationError"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as NodePath from "@effect/platform-node/NodePath"
import * as NodeTerminal from "@effect/platform-node/NodeTerminal"
import { UsageError } from "@signalbox/runtime/Failure"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type AnyCommand, commands } from "./commands.js"
import { AfterDashes, ToolHelp } from "./Flags.js"
import * as Help from "./Help.js"
import * as Output from "./Output.js"
import * as Words from "./Words.js"

const platform = Layer.mergeAll(NodeFileSystem.layer, NodePath.layer, NodeTerminal.layer)

const usage = (path: ReadonlyArray<string>, problem: string) =>
  new UsageError({ message: `${problem}\nSee '${["signalbox", ...path].join(" ")} --help'.` })

const isHelp = (word: string): boolean => word === "--help" || word === "-h"

const loadAll = Effect.promise(() => Promise.all(Object.values(commands).map((load) => load())))

const COMPLETIONS_HELP = `Usage: signalbox completions bash|fish|zsh

Print the completion script for a shell.

  source <(signalbox completions bash)    # in ~/.bashrc
  source <(signalbox completions zsh)     # in ~/.zshrc, after compinit
  signalbox completions fish > ~/.config/fish/completions/signalbox.fish`

const completions = Effect.fnUntraced(function* (shell = "") {
  if (isHelp(shell)) return yield* Output.print(COMPLETIONS_HELP)
  const Completions = yield* Effect.promise(() => import("./Completions.js"))
  const pages = (yield* loadAll).map(({ descriptor }) => Help.find(descriptor, []))
  const script = Completions.script(shell, pages)
  yield* script === undefined ? usage(["completions"], "Name a shell: bash, fish or zsh.") : Output.print(script)
})

/** The parser writes an argument as `<id>`, where help has `ID`. */
const inOurWords = ({ error }: ValidationError.ValidationError): string =>
  Help.plain(error).replace(/<([a-z]+)>/g, (_, name: string) => name.toUpperCase())

const run = Effect.fnUntraced(function* (command: AnyCommand, args: ReadonlyArray<string>) {
  const end = args.includes("--") ? args.indexOf("--") : args.length
  const typed = args.slice(0, end).filter((word) => !isHelp(word))
  const [asked, wantsHelp] = [Help.find(command.descriptor, typed), typed.length < end]
  if (wantsHelp && Words.toolIn(asked, typed) === undefined) return yield* Output.print(Help.render(asked))
  const words = Words.subcommandFirst(Help.find(command.descriptor, []), typed)
  const page = Help.find(command.descriptor, words)
  const spelt = yield* Effect.mapError(Words.spellOut(page, words), (problem) => usage(page.path, problem))
  if (args.length === end + 1) return yield* usage(page.path, "Nothing follows '--'.")
  const line = [...spelt, ...args.slice(end)]
  const directive = yield* CommandDescriptor.parse(command.descriptor, line, CliConfig.defaultConfig).pipe(
    Effect.mapError((error) => usage(page.path, inOurWords(error)))
  )
  if (directive._tag === "BuiltIn") return yield* Output.print(Help.render(page))
  if (directive.leftover.length > 0) return yield* usage(page.path, `Unexpected argument '${directive.leftover[0]}'.`)
  const handled = command.handler(directive.value)
  // A group without a handler of its own asks for its help.
  yield* Effect.catchIf(command.transform(handled, directive.value), ValidationError.isValidationError, (error) =>
    ValidationError.isHelpRequested(error)
      ? new UsageError({ message: `Name a command.\n\n${Help.render(page)}` })
      : usage(page.path, inOurWords(error))
  ).pipe(Effect.provideService(AfterDashes, args.slice(end + 1)), Effect.provideService(ToolHelp, wantsHelp))
})

export const dispatch = (args: ReadonlyArray<string>): Effect.Effect<void, unknown> => {
  const [name = "--help", ...rest] = args
  if (name === "--version" || name === "-v") return Output.print(version)
  if (name === "help" && rest.length > 0) return dispatch([...rest, "--help"])
  if (["--help", "-h", "help"].includes(name)) {
    return Effect.flatMap(loadAll, (all) => Output.print(Help.overview(all.map(({ descriptor }) => descriptor))))
  }
  if (name === "completions") return completions(rest[0])
  if (name.startsWith("-"))
    return usage([], `Name the command first: options such as '${name.split("=")[0]}' come after it.`)
  const load = Object.hasOwn(commands, name) ? commands[name] : undefined
  if (load === undefined) return usage([], Words.noSuchCommand([], name, Object.keys(commands)))
  return Effect.flatMap(Effect.promise(load), (command) => Effect.provide(run(command, args), platform))
}
